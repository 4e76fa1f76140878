"""Solving penalised least squares, for a whole path of penalties at once."""
