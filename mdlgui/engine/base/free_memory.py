"""How much more memory this process may take. A shared lab server often allows less than it has free."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

OWN_GROUPS, GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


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
        rooms += [limit - used.rss for limit in _group_limits()]
    return max(0, min(rooms))


def _group_limits() -> Iterator[int]:
    """Containers and systemd set these. The limit of a group also binds the groups inside it."""
    with suppress(OSError):
        group = Path(OWN_GROUPS.read_text().rpartition("::/")[2].strip())
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # a group with no limit says "max"
                yield int((GROUPS / folder / "memory.max").read_text())
