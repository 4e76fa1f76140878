import threading
import time

import pytest

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.side_by_side import WorkItem, side_by_side, workers_for


def until_stopped(monitor):
    while True:
        monitor.check()
        time.sleep(0.001)


def test_steps_overlap_and_come_back_in_order():
    second_done = threading.Event()

    def first(_):
        assert second_done.wait(30)
        return "first"

    steps = [WorkItem(first, 0.5), WorkItem(lambda _: second_done.set() or "second", 0.5)]
    assert list(side_by_side(steps, SILENT, 2)) == ["first", "second"]


@pytest.mark.parametrize("workers", [1, 3])
def test_progress_only_rises_and_comes_from_the_caller(workers):
    seen = []
    monitor = Monitor(report=lambda fraction, _: seen.append((fraction, threading.get_ident())))
    list(side_by_side([WorkItem(lambda own: own.advance(0.5), 0.05) for _ in range(20)], monitor, workers))
    fractions, threads = zip(*seen, strict=True)
    assert [round(value, 9) for value in fractions] == sorted(round(value, 9) for value in fractions)
    assert 0.9 < fractions[-1] <= 1
    assert set(threads) == {threading.get_ident()}


def test_an_error_or_stop_ends_the_other_steps():
    before, stop = threading.active_count(), threading.Event()
    with pytest.raises(ZeroDivisionError):
        list(side_by_side([WorkItem(lambda _: 1 / 0, 0.5), WorkItem(until_stopped, 0.5)], SILENT, 2))
    with pytest.raises(Cancelled):
        list(side_by_side([WorkItem(until_stopped, 0.1) for _ in range(10)], Monitor(stop), 2, stop.set))
    assert threading.active_count() == before


def test_short_or_huge_steps_run_one_at_a_time(monkeypatch):
    monkeypatch.setattr("mdlgui.engine.base.side_by_side.core_count", lambda: 8)
    assert workers_for(10, 5, 1e6) == 5
    assert workers_for(0.01, 5, 1e6) == workers_for(10, 100_000, 1e6) == workers_for(10, 5, 1e15) == 1
