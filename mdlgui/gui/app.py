"""Starting Qt."""

import gc
import sys

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from mdlgui.files.builtin import resource
from mdlgui.gui.running.heap import share_one_heap
from mdlgui.gui.theme import system_theme, use_theme
from mdlgui.version import __version__

_collectors: list[GarbageCollector] = []


def hold_collection(held: bool) -> None:
    """While a file is read. Going through its millions of cells would stop the window for a long moment."""
    for collector in _collectors:
        collector.timer.blockSignals(held)


def application() -> QApplication:
    """The process's QApplication, set up for a window with numpy working behind it."""
    share_one_heap()
    app = QApplication.instance() or QApplication(["mdlgui"])
    assert isinstance(app, QApplication)
    if not _collectors:
        # Python's own collector could run on a worker and destroy Qt objects there, which crashes.
        _collectors.append(GarbageCollector(interval=1.0))
        gc.freeze()  # going through the modules' objects would cost each full collection 100 ms
        # The GUI thread waits this long for the interpreter each time that it needs it back.
        sys.setswitchinterval(0.0002)
        app.setApplicationName("MDL Lab")
        app.setApplicationVersion(__version__)
        app.setDesktopFileName("mdlgui")
        app.setWindowIcon(QIcon(str(resource("icon.svg"))))
        app.setStyle("Fusion")
        use_theme(system_theme(), magnified=1)
    return app
