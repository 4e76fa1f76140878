"""The Compare tab: not built yet."""

from mdlgui.gui.views.view import Tab


class CompareTab(Tab):
    title = "Compare"
