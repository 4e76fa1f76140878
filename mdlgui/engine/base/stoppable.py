"""Keeping Stop prompt during calls that cannot be interrupted, as when LAPACK factors a large matrix."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from contextvars import copy_context
from threading import Thread
from threading import enumerate as all_threads
from typing import TypeVar

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.one_thread import one_thread

T = TypeVar("T")

THREAD_NAME = "detached"
POLL_SECONDS = 0.05
LEFT_BEHIND_NICENESS = 10  # about a tenth of an ordinary thread's share
LONG_SIZE = 600  # from this many columns on, one SVD takes over a tenth of a second
SMALL_SIZE = 250  # below this many, waking a second core costs more than it saves


def stoppable(work: Callable[[], T], size: int, monitor: Monitor) -> T:
    """The result of `work`, which must check `monitor` between its own steps.

    Large work runs on a thread of its own. After Stop nobody waits for it, and it ends at its next check.
    Small work keeps to one core.
    """
    if size < SMALL_SIZE:
        with one_thread():
            return work()
    return work() if size < LONG_SIZE else detached(work, monitor)


def detached(work: Callable[[], T], monitor: Monitor) -> T:
    """The result of `work`, which releases the interpreter and which Stop does not wait for."""
    if monitor.cancel is None:
        return work()
    running: Future[T] = Future()

    def run() -> None:
        try:
            running.set_result(work())
        except Cancelled:  # without its traceback, which would keep the work's arrays until a collection
            running.set_exception(Cancelled())
        except BaseException as error:
            running.set_exception(error)

    # The context holds numpy's error settings. A pool's thread would keep the program from quitting.
    thread = Thread(target=copy_context().run, args=(run,), name=THREAD_NAME, daemon=True)
    thread.start()
    try:
        while not wait([running], POLL_SECONDS).done:
            monitor.check()
    except Cancelled:
        _demote(thread)
        raise
    return running.result()


def _demote(thread: Thread) -> None:
    """Work that nobody waits for yields the cores to the next run. Only Linux ranks threads this way."""
    if sys.platform == "linux" and thread.native_id and thread.is_alive():
        with suppress(OSError):  # it may just have ended
            os.setpriority(os.PRIO_PROCESS, thread.native_id, LEFT_BEHIND_NICENESS)


def any_left_running() -> bool:
    """Whether work that nobody waits for is still under way."""
    return any(thread.name.startswith((THREAD_NAME, "mdlgui ")) for thread in all_threads())
