import os

import pytest
from PySide6.QtWidgets import QFileDialog

from mdlgui.engine.experiment import Experiment
from mdlgui.gui.project import autosave
from mdlgui.gui.window import Window


@pytest.fixture(autouse=True)
def one_quick_sweep(monkeypatch):
    """These tests are about files, and need not wait for `auto` at every one that they open."""
    monkeypatch.setattr("mdlgui.gui.session.models_for_new", lambda ref: None)


@pytest.fixture
def data(tmp_path):
    path = tmp_path / "R&D <b>.csv" if os.name != "nt" else tmp_path / "R&D.csv"
    path.write_text("x,t\n" + "".join(f"{x},{x * x % 17}.5\n" for x in range(24)))
    return path


@pytest.fixture
def choose(monkeypatch):
    """Answer the next file dialogs."""

    def answer(*paths):
        names = iter(paths)
        for dialog in ("getSaveFileName", "getOpenFileName"):
            monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(next(names)), ""))

    return answer


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch):
    """Opens windows that share a home folder."""
    monkeypatch.setattr(autosave, "DELAY_MS", 0)
    monkeypatch.setattr(autosave, "REST", 0)
    opened = []

    def start(home=tmp_path / "home"):
        window = Window(home)
        opened.append(window)
        window.settle = lambda: qtbot.waitUntil(
            lambda: window.session.runner.idle and not window.project.autosave.timer.isActive(),
            timeout=60_000,
        )
        window.project.document.begin(Experiment(criteria=("cv",)))
        window.show()
        window.settle()
        return window

    yield start
    for window in opened:
        window.shell.close_guards.clear()
        window.close()
        window.deleteLater()
