"""The Notes tab: not built yet."""

from mdlgui.gui.views.view import Tab


class NotesTab(Tab):
    title = "Notes"
