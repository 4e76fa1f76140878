"""Saving unsaved work in the background, and offering it again after a crash."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.project import Project, load_project
from mdlgui.gui.project.document import Document
from mdlgui.gui.project.slot import Slot
from mdlgui.gui.project.snapshot import snapshot, with_all_tables
from mdlgui.gui.shell import Shell
from mdlgui.gui.widgets.notice import Notice

DELAY_MS = 2000
REST = 10  # times as long as the last autosave took, so that a large project costs a tenth of a core


class Autosave(Notice):
    """As a widget it is the offer."""

    def __init__(self, shell: Shell, document: Document, folder: Path) -> None:
        super().__init__({"Recover": self._recover, "Delete it": self._delete, "Later": lambda: self.hide()})
        self.document, self.session, self.runner = document, shell.session, shell.session.runner
        self.folder, self.slot = folder, Slot(folder)
        self.offered: Slot | None = None
        self._holding = self._warned = False
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self.timer.timeout.connect(self._write)
        document.changed.connect(self._changed)
        shell.closing.connect(self._leave)
        self._look(None)

    def _quietly(self, lane: str, work: Callable[[], object]) -> None:
        self.runner.submit(lane, lambda _: work(), lambda _: None, stoppable=False, interrupt=False)

    def _changed(self) -> None:
        if not self.document.modified:
            self._clear()
        elif not self.timer.isActive():
            self.timer.start()

    def _clear(self) -> None:
        self.timer.stop()
        if self._holding:
            self.runner.cancel("autosave")
            self._quietly(f"discard {self.slot.path.name}", self.slot.discard)
            self.slot, self._holding = Slot(self.folder), False

    def _write(self) -> None:
        if self.session.dragging:
            self.timer.start()
            return
        slot, project, title = self.slot, snapshot(self.session), self.document.name

        def work(monitor: Monitor) -> float:
            started = time.perf_counter()
            slot.write(with_all_tables(project, monitor), title, monitor)
            return time.perf_counter() - started

        def done(seconds: float) -> None:
            self.timer.setInterval(max(DELAY_MS, round(1000 * REST * seconds)))

        self._holding = True
        self.runner.submit("autosave", work, done, self._failed, stoppable=False, interrupt=False)

    def _failed(self, error: InputError) -> None:
        if not self._warned:
            self._warned = True
            self.document.say(f"There is no autosave, so save your work yourself. {error}")

    def _look(self, unwanted: Slot | None) -> None:
        def work(_: Monitor) -> Slot | None:
            if unwanted is not None:
                unwanted.discard()
            return Slot.abandoned(self.folder)

        self._offer(None)
        self.runner.submit("recovery", work, self._offer, stoppable=False, interrupt=False)

    def _offer(self, slot: Slot | None) -> None:
        self.offered = slot
        if slot is not None:
            self.text.say(f"MDL Lab ended before your work was saved: {slot.description}.")
        self.setVisible(slot is not None)

    def _delete(self) -> None:
        self._look(self.offered)

    def _recover(self) -> None:
        if (slot := self.offered) is not None:
            loading, done = partial(load_project, slot.path), partial(self._recovered, slot)
            self.document.replace_work(loading, done, "Recovering")

    def _recovered(self, slot: Slot, project: Project) -> None:
        """The work is untitled, and stays in its slot until it is saved."""
        self.document.adopt(project, None, unsaved=True)
        self._clear()
        self.slot, self._holding = slot, True
        self._look(None)

    def _leave(self) -> None:
        self._clear()
        if self.offered is not None:
            self._quietly("release", self.offered.release)
