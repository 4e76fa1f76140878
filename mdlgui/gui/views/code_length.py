"""The Code length tab: not built yet."""

from mdlgui.gui.views.view import Tab


class CodeLengthTab(Tab):
    title = "Code length"
