"""The Data tab: not built yet."""

from mdlgui.gui.views.view import Tab


class DataTab(Tab):
    title = "Data"
