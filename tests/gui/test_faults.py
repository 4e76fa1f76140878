import importlib
import inspect
import pkgutil
import sys

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QApplication, QWidget

import mdlgui.gui
from mdlgui.gui.faults import FaultHandler
from mdlgui.gui.overrides import called_by_qt


def overrides():
    for found in pkgutil.walk_packages(mdlgui.gui.__path__, "mdlgui.gui."):
        for cls in vars(importlib.import_module(found.name)).values():
            if inspect.isclass(cls) and cls.__module__ == found.name:
                bases = [base for base in cls.__mro__ if base.__module__.startswith("PySide6")]
                for name, method in vars(cls).items():
                    inherited = any(hasattr(base, name) for base in bases)
                    if inherited and inspect.isfunction(method) and not name.startswith("_"):
                        yield method


def test_every_override_of_a_qt_method_is_guarded():
    not_virtual = {"show", "open", "close", "start", "stop", "clear", "text", "value", "scene", "update"}
    methods = [method for method in overrides() if method.__name__ not in not_virtual]
    assert len(methods) > 50
    assert [method.__qualname__ for method in methods if not hasattr(method, "__wrapped__")] == []


def test_a_fault_that_returns_with_every_repaint_is_reported_once(window, tmp_path, monkeypatch):
    class Broken(QWidget):
        @called_by_qt
        def sizeHint(self) -> QSize:
            raise OverflowError

    handler = FaultHandler(window, tmp_path / "errors.log")
    monkeypatch.setattr(sys, "excepthook", handler)
    broken = Broken(window)
    assert broken.sizeHint() == QSize()
    QApplication.processEvents()
    first = handler.dialog
    assert first.isVisible()
    handler.dialog = None
    first.close()
    broken.adjustSize()
    QApplication.processEvents()
    assert handler.dialog is None
    assert (tmp_path / "errors.log").read_text().count("Traceback") == 1
