"""The version of MDL Lab."""

__version__ = "1.2.0"
