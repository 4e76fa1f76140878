"""Logistic regression and its two solvers."""
