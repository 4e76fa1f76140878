import threading

from mdlgui.gui import runner as runners
from mdlgui.gui.heap import trim_heap


def test_memory_is_handed_back_only_when_all_work_has_ended(qtbot, monkeypatch):
    idle_at_trim, ended, release = [], [], threading.Event()
    monkeypatch.setattr(runners, "REST_MS", 0)
    monkeypatch.setattr(runners, "trim_heap", lambda: (trim_heap(), idle_at_trim.append(runner.idle)))
    runner = runners.Runner()
    runner.submit("long", lambda _: release.wait(10), ended.append)
    runner.submit("short", lambda _: "short", ended.append)
    qtbot.waitUntil(lambda: ended == ["short"])
    qtbot.wait(20)
    release.set()
    qtbot.waitUntil(lambda: bool(idle_at_trim))
    assert idle_at_trim == [True]
