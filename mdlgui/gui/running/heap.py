"""Handing freed memory back to the system.

glibc keeps freed arrays of up to 32 MB for reuse. A window that is left open would grow by a hundred
megabytes or more, which the check for free memory would count as taken.
"""

import ctypes
import sys

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call this before any worker starts: trimming misses the end of a heap that a thread has to itself."""
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)


def trim_heap() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
