"""The Learning curve tab: not built yet."""

from mdlgui.gui.views.view import Tab


class LearningTab(Tab):
    title = "Learning curve"
