"""The Threshold tab: not built yet."""

from mdlgui.gui.views.view import Tab


class ThresholdTab(Tab):
    title = "Threshold"
