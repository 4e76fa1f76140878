"""Figures, tables and the report, as files and on the clipboard."""
