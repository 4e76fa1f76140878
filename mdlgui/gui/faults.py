"""An unexpected error goes to a log file and a calm dialog, and the window and its work stay."""

import logging
import sys
import traceback
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMessageBox, QWidget
from shiboken6 import isValid

from mdlgui.gui.dialogs import tell
from mdlgui.version import __version__


class FaultHandler:
    def __init__(self, window: QWidget, log: Path) -> None:
        self.window, self.log = window, log
        self.dialog: QMessageBox | None = None
        self._seen: set[object] = set()

    def install(self) -> None:
        sys.excepthook = self

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if issubclass(kind, KeyboardInterrupt):
            self.window.close()
            return
        # A fault in painting comes back with every repaint, also the one that closing the dialog causes.
        positions = [(frame.f_code, line) for frame, line in traceback.walk_tb(trace)]
        if (fault := (kind, *positions[-1:])) in self._seen:
            return
        self._seen.add(fault)
        record = logging.makeLogRecord({"msg": f"MDL Lab {__version__}", "exc_info": (kind, error, trace)})
        entry = logging.Formatter("%(asctime)s %(message)s").format(record)
        try:
            self.log.parent.mkdir(parents=True, exist_ok=True)
            with self.log.open("a", encoding="utf-8") as log:
                print(entry, file=log)
            where = f"The details are in {self.log}."
        except OSError:
            where = f"The cause: {kind.__name__}: {error}"
        if sys.stderr is not None:
            print(entry, file=sys.stderr)
        QTimer.singleShot(0, self.window, partial(self._show, where))  # not in the middle of painting

    def _show(self, where: str) -> None:
        if self.dialog is None or not isValid(self.dialog):
            self.dialog = tell(
                self.window,
                "MDL Lab",
                "That step failed because of a fault in MDL Lab, not in anything you did. Your work is still "
                f"here: you can save it, or undo the last change.\n\n{where}",
            )
