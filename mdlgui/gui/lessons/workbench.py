"""The parts of the window that a lesson works with."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QStackedWidget, QWidget

from mdlgui.gui.frame.check_strip import CheckStrip
from mdlgui.gui.frame.side_pane import SidePane
from mdlgui.gui.project.document import Document
from mdlgui.gui.shell import Shell
from mdlgui.gui.tabs import Tabs


@dataclass(frozen=True)
class Workbench:
    """The first page of the `stage` holds the `panels`, the verdict, the `checks` and the `tabs`."""

    shell: Shell
    document: Document
    tabs: Tabs
    checks: CheckStrip
    stage: QStackedWidget
    panels: QWidget
    side_pane: SidePane
    show_help: Callable[[str], None]
