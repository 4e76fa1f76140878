"""Saying which rows are meant: by a comparison, by their groups, by their order in time."""
