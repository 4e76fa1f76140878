from threading import Event

import pytest

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import LONG_SIZE, stoppable


def test_stop_does_not_wait_for_a_long_factorisation():
    stop, release, finished = Event(), Event(), Event()

    def work():
        stop.set()
        release.wait(30)
        finished.set()

    with pytest.raises(Cancelled):
        stoppable(work, LONG_SIZE, Monitor(stop))
    assert not finished.is_set()
    release.set()


def test_results_and_errors_come_back():
    assert stoppable(lambda: 7, LONG_SIZE, Monitor(Event())) == 7
    with pytest.raises(ZeroDivisionError):
        stoppable(lambda: 1 / 0, LONG_SIZE, Monitor(Event()))
