"""Keeping Stop prompt while LAPACK factors a large matrix, which cannot be interrupted."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import TypeVar

from mdlgui.engine.monitor import Monitor

T = TypeVar("T")

LONG_SIZE = 600  # from this many columns on, one SVD takes over a tenth of a second


def stoppable(work: Callable[[], T], size: int, monitor: Monitor) -> T:
    """The result of `work`, which must check `monitor` between its own steps.

    Large work runs on a thread of its own. After Stop nobody waits for it, and it ends at its next check.
    """
    if size < LONG_SIZE or monitor.cancel is None:
        return work()
    pool = ThreadPoolExecutor(1)
    running = pool.submit(copy_context().run, work)  # the context holds numpy's error settings
    pool.shutdown(wait=False)
    while not wait([running], 0.05).done:
        monitor.check()
    return running.result()
