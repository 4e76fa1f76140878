"""Least squares on targets of ±1."""
