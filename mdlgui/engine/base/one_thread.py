"""Holding BLAS to one thread, for small matrices and where rounding must not depend on the cores.

It has no effect on Apple's Accelerate, numpy's BLAS from macOS 14 on, which threadpoolctl cannot reach.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Any

import numpy  # noqa: F401  (loads the BLAS that is to be found)
from threadpoolctl import ThreadpoolController

_lock, _holders = Lock(), 0
_limited: dict[str, tuple[Any, int]] = {}  # by its file: a library, and the threads that it had before


@cache
def _libraries(with_scipy: bool) -> list[Any]:
    """Looking takes milliseconds, so it is done only once more, when SciPy has loaded its own BLAS."""
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def _set_threads(library: Any, count: int) -> None:
    """From 3.8 on, threadpoolctl obeys only the thread that set the last limit. Here the lock keeps order."""
    disown = getattr(library, "clear_controlling_thread", lambda force: None)
    disown(force=True)
    library.set_num_threads(count)
    disown(force=True)


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so workers that overlap share it and the last one lifts it."""
    global _holders
    with _lock:
        for library in _libraries("scipy.linalg.cython_blas" in sys.modules):
            if library.filepath not in _limited:
                _limited[library.filepath] = library, library.num_threads
                _set_threads(library, 1)
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            while _limited and not _holders:
                _set_threads(*_limited.popitem()[1])
