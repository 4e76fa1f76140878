"""The heading under which a note stands, in the window's Review and in the report."""

from mdlgui.engine.base.notes import Note
from mdlgui.engine.checks.check import Check

DOUBTS, DONE, REMARKS = HEADINGS = ("In doubt", "What was done to the data", "Notes")


def heading_of(note: Note) -> str:
    if isinstance(note, Check):
        return DONE if note.mended else DOUBTS
    return DONE if note.kind in ("prepared", "gaps", "rows") else REMARKS
