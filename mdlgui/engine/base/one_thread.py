"""Holding BLAS to one thread, for small matrices and where rounding must not depend on the cores.

It has no effect on Apple's Accelerate, numpy's BLAS from macOS 14 on, which threadpoolctl cannot reach.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock

import numpy  # noqa: F401  (loads the BLAS that is to be found)
from threadpoolctl import ThreadpoolController

_lock, _limits, _holders = Lock(), ExitStack(), 0


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so workers that overlap share it and the last one lifts it."""
    global _holders
    with _lock:
        if not _holders:
            _limits.enter_context(_libraries().limit(limits=1))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if not _holders:
                _limits.close()
