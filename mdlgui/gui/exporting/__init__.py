"""Figures, tables, the report, the script and predictions, as files and on the clipboard."""
