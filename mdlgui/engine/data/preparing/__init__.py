"""Preparing a table: new columns from formulas, a filter on the rows, and how each column is used."""
