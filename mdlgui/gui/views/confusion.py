"""The Confusion tab: not built yet."""

from mdlgui.gui.views.view import Tab


class ConfusionTab(Tab):
    title = "Confusion"
