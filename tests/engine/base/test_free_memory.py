"""Made-up control groups of both versions, with the limit on an enclosing group."""

import pytest

from mdlgui.engine.base import free_memory as limits
from mdlgui.engine.base.side_by_side import workers_for

VERSION_2 = {
    "own": "0::/user/app",
    "user/app/memory.max": "max",
    "user/app/cpu.max": "max 100000",
    "user/memory.max": "90000",
    "user/memory.current": "70000",
    "user/memory.stat": "anon 65000\nactive_file 1000\ninactive_file 4000",
    "user/cpu.max": "250000 100000",
}
VERSION_1 = {
    "own": "5:pids:/\n4:memory:/user/app\n2:cpu,cpuacct:/user/app\n0::/",
    "memory/user/memory.limit_in_bytes": "90000",
    "memory/user/memory.usage_in_bytes": "70000",
    "memory/user/memory.stat": "inactive_file 0\ntotal_active_file 1000\ntotal_inactive_file 4000",
    "cpu,cpuacct/user/app/cpu.cfs_quota_us": "-1",
    "cpu,cpuacct/user/app/cpu.cfs_period_us": "100000",
    "cpu,cpuacct/cpu.cfs_quota_us": "250000",
    "cpu,cpuacct/cpu.cfs_period_us": "100000",
}


@pytest.mark.parametrize("files", [VERSION_1, VERSION_2])
def test_what_others_use_and_the_quota_count(files, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "GROUPS", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(64), raising=False)
    assert limits.core_count() == 64 and limits.free_memory() > 90_000
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert limits.free_memory() == 90_000 - 70_000 + 5000
    assert workers_for(100, 10, peak_bytes=1) == 3
