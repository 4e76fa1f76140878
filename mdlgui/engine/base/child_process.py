"""Calling a function in a child process, which Stop can kill. A thread in compiled code cannot be ended.

The child is this same program, started with the word CHILD_COMMAND. Arguments and results cross the pipes as
JSON and plain arrays. A child stays for a few seconds after its work, since starting one takes a second.
"""

import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from pathlib import Path
from threading import Lock, Thread, Timer, current_thread
from typing import IO, Any, NoReturn, TypeAlias, cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.stoppable import detached

CHILD_COMMAND = "--child-process"
PARENT = "MDLGUI_PARENT"  # the environment variable that names the parent's process
IDLE_SECONDS, WATCH_SECONDS = 4.0, 0.3
DIED = "The solver ended unexpectedly, probably for lack of memory. Use fewer rows, or close other programs."

Message: TypeAlias = tuple[Any, list[Array]]  # anything that JSON holds, and arrays

_lock = Lock()
_idle: dict["subprocess.Popen[bytes]", Timer] = {}


def call_in_child(request: Message, monitor: Monitor) -> Message:
    """The reply of the function that the child `serve`s. On Stop, no child is left."""
    child = _idle_child() or _new_child()
    assert child.stdin is not None and child.stdout is not None
    requests, replies = child.stdin, child.stdout

    def exchange() -> Message:
        _send(requests, request)
        return _receive(replies)

    try:
        reply = detached(exchange, monitor)
    except BaseException as error:
        for each in (child, *iter(_idle_child, None)):
            _end(each)
        if isinstance(error, OSError | EOFError):
            raise InputError(DIED, "models") from error
        raise
    timer = Timer(IDLE_SECONDS, _end_if_idle, [child])
    timer.daemon = True
    with _lock:
        _idle[child] = timer
        timer.start()
    return reply


def serve(work: Callable[[Message], Message]) -> NoReturn:
    """The child's side. It ends when its parent does, even one that was killed."""
    import psutil

    def watch_parent() -> None:
        # Not by reading the pipe: on Windows, a waiting read there blocks the loading of libraries.
        with suppress(psutil.Error):
            parent = psutil.Process(int(os.environ[PARENT]))
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(WATCH_SECONDS)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to handle
    Thread(target=watch_parent, daemon=True).start()
    try:
        with open(0, "rb") as requests, open(1, "wb") as replies:
            while True:  # until the pipe closes
                _send(replies, work(_receive(requests)))
    finally:
        os._exit(0)


def _new_child() -> "subprocess.Popen[bytes]":
    # An installer's executable is MDL Lab itself. Python must be told which module to run, and from where.
    installed = Path(sys.executable).stem.lower() in ("mdlgui", "mdl lab")
    command = [sys.executable, *([] if installed else ["-P", "-m", "mdlgui"]), CHILD_COMMAND]
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | {PARENT: str(os.getpid()), "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _idle_child() -> "subprocess.Popen[bytes] | None":
    with _lock:
        if not _idle:
            return None
        child, timer = _idle.popitem()
    timer.cancel()
    return child


def _end_if_idle(child: "subprocess.Popen[bytes]") -> None:
    with _lock:
        if _idle.get(child) is current_thread():
            del _idle[child]
            _end(child)


def _end(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    child.wait()
    for pipe in filter(None, (child.stdin, child.stdout)):
        with suppress(OSError):
            pipe.close()


def _send(pipe: IO[bytes], message: Message) -> None:
    """A line of JSON, which also gives the arrays' types and shapes, and then their bytes."""
    plain, arrays = message
    pipe.write(json.dumps([plain, [(array.dtype.str, array.shape) for array in arrays]]).encode() + b"\n")
    for array in arrays:
        pipe.write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Message:
    line = pipe.readline()
    if not line.endswith(b"\n"):
        raise EOFError
    plain, layouts = json.loads(line)
    arrays = [np.empty(shape, dtype) for dtype, shape in layouts]
    for array in arrays:
        if cast(BufferedReader, pipe).readinto(array.reshape(-1).view(np.uint8).data) != array.nbytes:
            raise EOFError
    return plain, arrays
