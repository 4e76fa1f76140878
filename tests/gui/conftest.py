"""The real window for tests, with checks that nothing leaks and that no painting fails unseen."""

import gc
import threading
import warnings

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from mdlgui.engine.experiment import Experiment
from mdlgui.gui.app import application
from mdlgui.gui.theme import LIGHT, use_theme
from mdlgui.gui.window import Window


@pytest.fixture(scope="session")
def qapp():
    return application()


@pytest.fixture(autouse=True)
def tidy(qapp):
    """pyqtgraph turns an exception while painting into a warning, which would let a test pass."""
    use_theme(LIGHT)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        yield
    assert [str(w.message) for w in caught if "Ignored exception" in str(w.message)] == []
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    for thread in threading.enumerate():
        if thread.name.startswith("mdlgui"):  # closing gives a stopped worker only a moment
            thread.join(10)
    gc.collect(1)
    assert [thread.name for thread in threading.enumerate() if thread.name.startswith("mdlgui")] == []
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == []


@pytest.fixture
def window(qtbot, tidy):
    """A shown window with the opening example solved. `window.settle()` waits until all work is done."""
    window = Window()

    def settle():
        QApplication.processEvents()
        qtbot.waitUntil(lambda: window.session.runner.idle, timeout=120_000)
        for _ in range(3):  # a change of layout climbs one level of widgets a turn
            QApplication.processEvents()
        return window.session.results

    window.settle = settle
    window.session.begin(Experiment())
    window.show()
    window.activateWindow()
    settle()
    yield window
    window.shell.close_guards.clear()
    window.close()
    window.deleteLater()
