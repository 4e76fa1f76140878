"""A seeded, impatient user, who works whatever control or command happens to be within reach."""

import gc
import random
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPoint, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QSlider,
    QWidget,
)

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.reporting.verdict import verdict_of
from mdlgui.files.project import Project
from mdlgui.gui.lessons.figure import LessonFigure
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.running.runner import REST_MS
from mdlgui.gui.selftest import settle
from mdlgui.gui.views.base.view import View

TEXTS = ("1", "2", "0", "3", "1..4", "0.5", "1,7", "0.01..10:3", "", "-1", "abc", "<b>&", "1e400", "40")
CONTROLS = (QComboBox, QAbstractSpinBox, QLineEdit, QSlider, QAbstractButton, QAbstractItemView, Plot)
LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
PATIENCE = 400  # milliseconds before this user presses Stop


def wait(milliseconds):
    """QTest.qWait would hold the interpreter lock, and the workers would barely run."""
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


class Walker(ExitStack):
    def __init__(self, window, folder, seed):
        super().__init__()
        self.window, self.folder, self.random = window, folder, random.Random(seed)
        self.log = []
        rows = np.random.default_rng(seed).normal(size=(40, 3)).round(2)
        lines = (f"{a},{b if a < 1.5 else '?'},{'<u>' if c > 0 else 'R&D'},{a + c:.2f}\n" for a, b, c in rows)
        (folder / "mixed.csv").write_text("a<b,b,kind,t\n" + "".join(lines))
        (folder / "two.csv").write_text("x;y\n1;a\n2;b\n")
        (folder / "empty.csv").touch()

    def __enter__(self):
        def some_file(*_):
            return str(self.random.choice(sorted(self.folder.glob("*.*")))), ""

        def new_file(parent, title, name="", kinds="", *_):
            return str(self.folder / f"out {Path(name).name}"), kinds.split(";;")[0]

        for name, answer in (
            ("getOpenFileName", some_file),
            ("getSaveFileName", new_file),
            ("getExistingDirectory", lambda *_: str(self.folder)),
        ):
            self.enter_context(patch.object(QFileDialog, name, answer))
        # A dialog that blocks is answered from inside its own event loop.
        timer = QTimer(interval=50)
        timer.timeout.connect(self._dismiss)
        timer.start()
        self.callback(self._leave)
        self.callback(timer.stop)
        return self

    def _dismiss(self):
        for widget in QApplication.topLevelWidgets():
            if widget.isVisible() and (
                isinstance(widget, QMenu) or (isinstance(widget, QDialog) and widget.isModal())
            ):
                widget.close()

    def _leave(self):
        self.window.run.trigger()
        self.window.shell.close_guards.clear()
        for widget in QApplication.topLevelWidgets():
            widget.close()

    def walk(self, steps):
        for _ in range(steps):
            self.step()
            wait(self.random.choice((0, 0, 1, 5, 20)))
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            if self.random.random() < 0.15:
                self.check()

    def step(self):
        window, luck = self.window, self.random.random()
        if luck < 0.12:
            action = self.random.choice([window.undo, window.undo, window.redo, window.run, window.stop])
        elif luck < 0.2:
            self.log.append(f"tab {(position := self.random.randrange(window.tabs.count()))}")
            return window.tabs.isTabEnabled(position) and window.tabs.setCurrentIndex(position)
        elif luck < 0.32:
            action = self.random.choice(
                [a for a in window.findChildren(QAction) if a.objectName() not in ("", "quit")]
            )
        else:
            return self.poke(self.random.choice(self.controls()))
        self.log.append(action.objectName())
        return action.trigger()

    def controls(self):
        tops = [top for top in QApplication.topLevelWidgets() if top.isVisible()]
        widgets = [
            widget for top in sorted(tops, key=QWidget.windowTitle) for widget in top.findChildren(QWidget)
        ]
        return [w for w in widgets if isinstance(w, CONTROLS) and w.isVisible() and w.isEnabled()]

    def poke(self, widget):
        choice = self.random.choice
        self.log.append(f"{type(widget).__name__} {widget.accessibleName() or widget.toolTip()[:50]}")
        if isinstance(widget, QComboBox):
            widget.setCurrentIndex(self.random.randrange(max(widget.count(), 1)))
        elif isinstance(widget, QAbstractSpinBox):
            widget.stepBy(choice((-10, -1, 1, 3)))
        elif isinstance(widget, QLineEdit):
            widget.selectAll()
            QTest.keyClick(widget, Qt.Key.Key_Delete)
            QTest.keyClicks(widget, choice(TEXTS))
            QTest.keyClick(widget, Qt.Key.Key_Return)
        elif isinstance(widget, QSlider):
            widget.setSliderDown(True)
            for _ in range(3):
                widget.setValue(self.random.randint(widget.minimum(), widget.maximum()))
                wait(choice((0, 10)))
            widget.setSliderDown(False)
        elif isinstance(widget, QAbstractButton):
            widget.click()
        else:
            surface = widget.viewport()
            start, end = (
                QPoint(*(self.random.randint(1, max(n, 1)) for n in surface.size().toTuple())) for _ in "ab"
            )
            if self.random.random() < 0.3:
                QTest.mouseDClick(surface, LEFT, NO_KEYS, start)
            QTest.mousePress(surface, LEFT, NO_KEYS, start)
            QTest.mouseMove(surface, end := choice((start, end)))
            QTest.mouseRelease(surface, LEFT, NO_KEYS, end)

    def check(self):
        """Once the work is done, what is on screen is what the present results give, or is marked."""
        window, session = self.window, self.window.session
        for _ in range(PATIENCE // 10):
            if session.runner.idle:
                break
            wait(10)
        else:
            window.stop.trigger()
        settle(window)
        results = session.results
        if results is None or results.stage != "done" or session.outdated:
            assert session.running or window.verdict.state.text(), self.log[-8:]
            return
        assert results.experiment == session.setup.resolved, self.log[-8:]
        assert window.verdict.headline.text() == verdict_of(results).headline, self.log[-8:]
        for view in window.findChildren(View):
            if isinstance(view, LessonFigure):  # it keeps what it had when it was stopped
                continue
            if view.isVisible() and (view.page.charts or view.page.sheets) and results.data.rows < 1000:
                fresh = view.plan(results, session.selected)(SILENT)
                assert [c.title for c in fresh.charts] == [c.title for c in view.page.charts], self.log[-8:]
                assert [s.texts() for s in fresh.sheets] == [s.texts() for s in view.page.sheets], self.log[
                    -8:
                ]

    def resting_size(self, process):
        """Bytes in use with the opening example alone."""
        self.window.session.restore(Project(Experiment(DataRef())))
        for position in (*range(self.window.tabs.count()), 1):
            self.window.tabs.setCurrentIndex(position)
            settle(self.window)
        gc.collect()
        wait(REST_MS + 500)
        return process.memory_info().rss
