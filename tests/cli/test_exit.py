"""How the program ends."""

import subprocess
import sys

import pytest

PROGRAM = """
import atexit, sys, threading
from contextlib import suppress
from mdlgui.cli import run_and_exit
from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import detached

atexit.register(print, "libraries unloaded")
if sys.argv.pop() == "stopped":
    (stop := threading.Event()).set()
    with suppress(Cancelled):
        detached(threading.Event().wait, Monitor(stop))
run_and_exit()
"""


@pytest.mark.parametrize(("data", "status"), [("builtin:iris", 0), ("absent.csv", 2)])
@pytest.mark.parametrize("solver", ["stopped", "none"])
def test_libraries_are_not_unloaded_under_a_solver_that_stop_left_running(data, status, solver):
    command = [sys.executable, "-c", PROGRAM, "inspect", data, solver]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, check=False)
    assert done.returncode == status
    assert ("species" in done.stdout) == (status == 0)
    assert ("libraries unloaded" in done.stdout) == (solver == "none")
