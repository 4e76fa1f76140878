import threading
import time
from types import SimpleNamespace

from mdlgui.gui.running import right_of_way
from mdlgui.gui.running import runner as runners
from mdlgui.gui.running.heap import trim_heap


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


def test_a_worker_stands_back_while_the_window_is_behind(qtbot, monkeypatch):
    now, ended = [0.0], []
    checking, napping = threading.Event(), threading.Event()
    clock = SimpleNamespace(perf_counter=lambda: now[0], sleep=lambda _: (napping.set(), time.sleep(0.001)))
    monkeypatch.setattr(right_of_way, "time", clock)
    runner = runners.Runner()
    runner.submit("work", lambda monitor: (checking.wait(10), monitor.quiet().check()), ended.append)
    now[0] = 2 * right_of_way.OVERDUE
    checking.set()
    assert napping.wait(10)  # no event is handled meanwhile
    qtbot.waitUntil(lambda: bool(ended))


def test_a_worker_goes_on_if_the_window_stays_away(qtbot, monkeypatch):
    now, checking, checked = [0.0], threading.Event(), threading.Event()
    monkeypatch.setattr(right_of_way, "time", SimpleNamespace(perf_counter=lambda: now[0], sleep=time.sleep))
    runner = runners.Runner()
    runner.submit("work", lambda monitor: (checking.wait(10), monitor.check(), checked.set()), len)
    now[0] = 2 * right_of_way.GIVEN_UP
    checking.set()
    assert checked.wait(10)
    qtbot.waitUntil(lambda: runner.idle)


def test_a_worker_that_does_not_answer_holds_up_neither_its_lane_nor_closing(qtbot, monkeypatch):
    monkeypatch.setattr(runners, "STOP_PATIENCE", 0.01)
    runner, release, ended = runners.Runner(), threading.Event(), []
    runner.submit("run", lambda _: release.wait(60), ended.append)
    runner.stop()
    qtbot.waitUntil(lambda: runner.idle)
    runner.submit("run", lambda _: "next", ended.append)
    qtbot.waitUntil(lambda: ended == ["next"])
    runner.submit("run", lambda _: release.wait(60), ended.append)
    runner.close()
    assert sum(thread.name == "mdlgui run" for thread in threading.enumerate()) == 2
    release.set()
