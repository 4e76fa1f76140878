"""Keeping Stop prompt during calls that cannot be interrupted, as when LAPACK factors a large matrix."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.one_thread import one_thread

T = TypeVar("T")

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
    pool = ThreadPoolExecutor(1)
    running = pool.submit(copy_context().run, work)  # the context holds numpy's error settings
    pool.shutdown(wait=False)
    while not wait([running], 0.05).done:
        monitor.check()
    return running.result()
