"""How much memory, and how many cores, this process may take. A lab server often allows less than it has.

Containers and systemd set their limits by Linux's control groups. Those have two versions, whose files
differ in name, and the limit of a group also binds the groups inside it.
"""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")
# In each version: the limit, what all the group's processes use, and how memory.stat starts its names.
MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
QUOTA_FILES = (("cpu.max",), ("cpu.cfs_quota_us", "cpu.cfs_period_us"))  # so much time, in each period


def free_memory() -> int:
    """In bytes: the least that the machine, `ulimit` and the process's control groups leave."""
    import psutil

    rooms = [int(psutil.virtual_memory().available)]
    if sys.platform == "linux":
        process = psutil.Process()
        used = process.memory_info()
        for resource, taken in ((psutil.RLIMIT_AS, used.vms), (psutil.RLIMIT_DATA, used.data)):
            limit, _ = process.rlimit(resource)
            if limit != psutil.RLIM_INFINITY:
                rooms.append(limit - taken)
    for group in _groups("memory"):
        for limit_file, usage_file, prefix in MEMORY_FILES:
            with suppress(OSError, ValueError):  # a group with no limit says "max"
                limit, usage, *words = _words_in(group, limit_file, usage_file, "memory.stat")
                parts = dict(zip(words[::2], words[1::2], strict=True))
                # Cached files count as used, but give way when the memory is needed.
                cached = sum(int(parts.get(prefix + kind, 0)) for kind in ("active_file", "inactive_file"))
                rooms.append(int(limit) - int(usage) + cached)
    return max(0, min(rooms))


def core_count() -> int:
    """The cores that this process may run on, or as many as its quota of their time can keep busy."""
    counts = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1]
    for group in _groups("cpu"):
        for files in QUOTA_FILES:
            with suppress(OSError, ValueError):
                quota, period = map(int, _words_in(group, *files))
                if quota > 0:  # no quota is "max", or -1
                    counts.append(math.ceil(quota / period))
    return min(counts)


def _groups(resource: str) -> Iterator[Path]:
    """The folders of this process's groups. Version 1 has a tree for each resource, and 2 one for all."""
    with suppress(OSError):
        for line in OWN_GROUPS.read_text(errors="replace").splitlines():
            _, tree, path = line.split(":", 2)  # as in 4:cpu,cpuacct:/user/app, or 0::/user/app
            if not tree or resource in tree.split(","):
                own = Path(path.lstrip("/"))
                yield from (GROUPS / tree / folder for folder in (own, *own.parents))


def _words_in(folder: Path, *names: str) -> list[str]:
    return [word for name in names for word in (folder / name).read_text().split()]
