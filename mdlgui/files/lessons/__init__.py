"""Lessons and labs: their Markdown format, and handing them out and marking them. See docs/lessons.md."""
