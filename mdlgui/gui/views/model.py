"""The Model tab: not built yet."""

from mdlgui.gui.views.view import Tab


class ModelTab(Tab):
    title = "Model"
