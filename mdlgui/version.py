"""The version of MDL Lab."""

__version__ = "1.1.0"
