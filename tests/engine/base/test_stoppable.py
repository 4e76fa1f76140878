import os
import sys
from threading import Event, current_thread

import pytest

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import LONG_SIZE, detached, stoppable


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


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ranks single threads")
def test_work_that_stop_leaves_behind_yields_the_cores():
    stop, release, threads = Event(), Event(), []

    def work():
        threads.append(current_thread())
        stop.set()
        release.wait(10)

    own = os.getpriority(os.PRIO_PROCESS, 0)
    with pytest.raises(Cancelled):
        detached(work, Monitor(stop))
    left_behind = os.getpriority(os.PRIO_PROCESS, threads[0].native_id)
    release.set()
    threads[0].join()
    assert left_behind >= 10
    assert os.getpriority(os.PRIO_PROCESS, 0) == own
