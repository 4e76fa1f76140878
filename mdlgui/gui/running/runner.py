"""Work on other threads, with its progress, results and errors delivered on the GUI thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot

from mdlgui.engine.base.errors import Cancelled, InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.gui.running.heap import trim_heap
from mdlgui.gui.running.right_of_way import RightOfWay

T = TypeVar("T")

OUT_OF_MEMORY = "There is not enough memory for this. Use fewer rows or a smaller model."
REST_MS = 2000  # after this long with no work, freed memory is handed back
# Seconds without a sign of life, after which nobody waits for a worker: one that was stopped, and a save.
STOP_PATIENCE, SAVE_PATIENCE = 0.7, 5.0


@dataclass(eq=False)
class Task:
    """`fraction` and `text` are written by the worker and read by whoever shows progress."""

    work: Callable[[Monitor], Any]
    done: Callable[[Any], object]
    failed: Callable[[InputError], None]
    title: str
    stoppable: bool
    cancel: threading.Event = field(default_factory=threading.Event)
    thread: threading.Thread | None = None
    started: float = 0.0
    last_check: float = 0.0
    fraction: float = 0.0
    text: str = ""

    def report(self, fraction: float, text: str) -> None:
        self.fraction, self.text = fraction, text


class Runner(QObject):
    """Each named lane runs one task at a time, and there the newest request wins.

    Nothing from a cancelled task is ever delivered, so a stale result cannot reach the screen.
    """

    busy_changed = Signal()
    refused = Signal(object)  # an InputError from a task with no `failed` of its own
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: dict[str, Task] = {}
        self._waiting: dict[str, Task] = {}
        self._closed = False
        self._right_of_way = RightOfWay(self)
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(trim_heap)
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def tasks(self) -> list[Task]:
        """The running tasks that Stop would end, oldest first."""
        return [task for task in self._running.values() if task.stoppable]

    @property
    def lanes(self) -> set[str]:
        """Those that have work running."""
        return set(self._running)

    @property
    def busy(self) -> bool:
        return bool(self.tasks)

    @property
    def idle(self) -> bool:
        """Nothing runs at all, not even in the background."""
        return not self._running

    def active(self, lane: str) -> bool:
        """Whether this lane has work whose result is still wanted."""
        task = self._waiting.get(lane) or self._running.get(lane)
        return task is not None and not task.cancel.is_set()

    def submit(
        self,
        lane: str,
        work: Callable[[Monitor], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], None] | None = None,
        *,
        title: str = "",
        interrupt: bool = True,
        stoppable: bool = True,
    ) -> None:
        """Run `work(monitor)`, which must touch no Qt object, and then `done` or `failed` here.

        Without `interrupt` a running task may finish first, so that a drag shows steps on its way.
        A task that is not `stoppable` shows no progress, and closing the window waits for it.
        """
        if self._closed:
            return
        task = Task(work, done, failed or self.refused.emit, title, stoppable)
        if lane not in self._running:
            self._start(lane, task)
            self.busy_changed.emit()
            return
        if interrupt:
            self.cancel(lane)
        self._waiting[lane] = task

    def post(self, monitor: Monitor, call: Callable[..., None], *arguments: Any) -> None:
        """From a worker: have `call(*arguments)` run on the GUI thread, unless cancelled by then."""
        self._posted.emit((monitor.cancel, partial(call, *arguments)))

    def cancel(self, lane: str) -> None:
        self._waiting.pop(lane, None)
        if (task := self._running.get(lane)) is not None and not task.cancel.is_set():
            task.cancel.set()
            if task.stoppable:
                QTimer.singleShot(
                    round(1000 * STOP_PATIENCE), self, partial(self._give_up, lane, task.cancel)
                )

    def _give_up(self, lane: str, cancel: threading.Event) -> None:
        """A worker that does not answer must not hold its lane. Whatever it finds is dropped."""
        if not self._closed and (task := self._running.get(lane)) and task.cancel is cancel:
            self._free(lane)
            self.busy_changed.emit()

    def stop(self) -> None:
        for lane in [lane for lane, task in self._running.items() if task.stoppable]:
            self.cancel(lane)

    def close(self) -> None:
        """Stop, wait for the threads that still answer, and deliver nothing more."""
        self._closed = True
        self._right_of_way.rest()
        self.stop()
        stopped = time.perf_counter()
        for task in self._running.values():
            assert task.thread is not None
            while task.thread.is_alive() and time.perf_counter() < _deadline(task, stopped):
                task.thread.join(0.02)
        self._running.clear()
        self._waiting.clear()

    def _start(self, lane: str, task: Task) -> None:
        self._rest.stop()
        self._right_of_way.watch()
        self._running[lane] = task
        task.started = task.last_check = time.perf_counter()
        task.thread = threading.Thread(
            target=self._work, args=(lane, task), name=f"mdlgui {lane}", daemon=True
        )
        task.thread.start()

    def _work(self, lane: str, task: Task) -> None:
        ending: Callable[[], object] | None

        def checked() -> None:
            task.last_check = time.perf_counter()
            self._right_of_way.give_way()

        try:
            monitor = Monitor(task.cancel, task.report, give_way=checked)
            ending = partial(task.done, task.work(monitor))
        except Cancelled:
            ending = None
        except InputError as error:
            # A traceback would keep the run's arrays alive for as long as the message is shown.
            ending = partial(task.failed, error.with_traceback(None))
        except MemoryError:
            ending = partial(task.failed, InputError(OUT_OF_MEMORY, "models"))
        except Exception as error:
            ending = partial(_raise, error)
        if not self._closed:
            self._posted.emit((None, partial(self._finish, lane, task, ending)))

    @Slot(object)
    def _deliver(self, message: tuple[threading.Event | None, Callable[[], object]]) -> None:
        cancel, call = message
        if not self._closed and not (cancel and cancel.is_set()):
            call()

    def _finish(self, lane: str, task: Task, ending: Callable[[], object] | None) -> None:
        assert task.thread is not None
        task.thread.join()
        if self._running.get(lane) is not task:  # it was given up
            return
        self._free(lane)
        try:
            if ending is not None and not task.cancel.is_set():
                ending()
        finally:
            self.busy_changed.emit()

    def _free(self, lane: str) -> None:
        del self._running[lane]
        if lane in self._waiting:
            self._start(lane, self._waiting.pop(lane))
        if self.idle:
            self._right_of_way.rest()
            self._rest.start()


def _deadline(task: Task, stopped: float) -> float:
    return stopped + STOP_PATIENCE if task.stoppable else task.last_check + SAVE_PATIENCE


def _raise(error: Exception) -> None:
    """A bug on a worker surfaces on the GUI thread, where the application's handler logs it."""
    raise error
