"""Running independent pieces of work side by side, one to a core.

Splits do not depend on each other, so they can be fitted at once. Each gets one BLAS thread, however many
cores there are, and results come back in the order of the tasks. So the numbers are the same on every
machine. Threads are enough, because numpy and scikit-learn release the interpreter while they compute.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass
from functools import cache
from itertools import islice
from threading import Event
from typing import Generic, TypeVar

import numpy as np

from mdlgui.engine.base.free_memory import core_count, free_memory
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.one_thread import one_thread

T = TypeVar("T")

POLL_SECONDS = 0.04
SHORT_WORK, SHORT_STEP = 0.1, 0.004  # seconds; below them, threads only wait for the interpreter
TASKS_AHEAD = 4  # for each worker, so that one slow task does not leave the others idle


@dataclass(eq=False)
class WorkItem(Generic[T]):
    """One piece of work. Its `share` is its part of the whole, for the progress bar."""

    work: Callable[[Monitor], T]
    share: float
    text: str = ""
    done: float = 0.0

    def report(self, fraction: float, text: str) -> None:
        self.done, self.text = fraction, text


def workers_for(seconds: float, steps: int, peak_bytes: float) -> int:
    """How many of the steps to run at once, given their time in all and the memory that one needs."""
    if seconds < SHORT_WORK or seconds < SHORT_STEP * steps:
        return 1
    room = int(free_memory() // max(peak_bytes, 1))
    return max(1, min(core_count(), steps, room))


@cache
def warm_up_blas() -> None:
    """One large product for each core, at once, so that OpenBLAS has used all of each working buffer.

    Until it has, products of middling size run at a third of their speed on some machines.
    """
    square, cores = np.ones((600, 600)), min(core_count(), 8)
    with one_thread(), ThreadPoolExecutor(cores) as pool:
        list(pool.map(square.dot, [square] * cores))


def side_by_side(
    steps: Iterable[WorkItem[T]],
    monitor: Monitor,
    workers: int,
    while_waiting: Callable[[], None] = lambda: None,
) -> Generator[T, None, None]:
    """The results of the steps, in their order. Only the calling thread reports to `monitor`.

    Closing the generator, or an error in one step, stops the others.
    """
    with one_thread():
        if workers == 1:
            yield from _in_turn(steps, monitor)
        else:
            warm_up_blas()
            yield from _in_pool(steps, monitor, workers, while_waiting)


def _in_turn(steps: Iterable[WorkItem[T]], monitor: Monitor) -> Iterator[T]:
    finished = 0.0
    for step in steps:
        part = monitor.part(finished, finished + step.share, step.text)
        part.advance(0)
        yield step.work(part)
        finished += step.share


def _in_pool(
    steps: Iterable[WorkItem[T]], monitor: Monitor, workers: int, while_waiting: Callable[[], None]
) -> Iterator[T]:
    halt = Event()
    waiting = iter(steps)
    started: deque[tuple[WorkItem[T], Future[T]]] = deque()
    finished = 0.0
    with ThreadPoolExecutor(workers, "split") as pool:
        try:
            while True:
                for step in islice(waiting, workers * TASKS_AHEAD - len(started)):
                    own = Monitor(halt, step.report, text=step.text, give_way=monitor.give_way)
                    # The context holds numpy's error settings.
                    started.append((step, pool.submit(copy_context().run, step.work, own)))
                if not started:
                    return
                first, future = started[0]
                under_way = sum(step.share * step.done for step, _ in started)
                monitor.advance(finished + under_way, first.text)
                if wait([future], POLL_SECONDS).done:
                    started.popleft()
                    finished += first.share
                    yield future.result()
                else:
                    while_waiting()
        finally:
            halt.set()
            pool.shutdown(cancel_futures=True)
