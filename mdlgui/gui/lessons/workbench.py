"""The parts of the window that a lesson works with."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QSplitter, QWidget

from mdlgui.gui.project.document import Document
from mdlgui.gui.shell import Shell
from mdlgui.gui.tabs import Tabs


@dataclass(frozen=True)
class Workbench:
    """`panels` is the first widget of the `splitter`, whose place a lesson's text shares."""

    shell: Shell
    document: Document
    tabs: Tabs
    splitter: QSplitter
    panels: QWidget
    verdict: QWidget
    show_help: Callable[[str], None]
