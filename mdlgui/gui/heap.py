"""Handing freed memory back to the system."""

import ctypes
import sys


def trim_heap() -> None:
    """glibc keeps freed arrays of up to 32 MB for each thread's reuse, so a process that is left open
    grows by a hundred megabytes or more, which the check for free memory would count as taken."""
    if sys.platform == "linux":
        ctypes.CDLL(None).malloc_trim(0)
