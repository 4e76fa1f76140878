"""Runs an exported script: here, or in the Python that MDLGUI_COURSE_PYTHON names."""

import io
import json
import os
import runpy
import subprocess
import warnings
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path


def printed(call):
    with redirect_stdout(io.StringIO()) as out:
        call()
    return out.getvalue()


@cache
def course_python():
    command = [os.environ["MDLGUI_COURSE_PYTHON"], "-I", Path(__file__).with_name("course_python.py")]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def output_of(path):
    """Using what a library has deprecated is an error."""
    if "MDLGUI_COURSE_PYTHON" not in os.environ:
        with warnings.catch_warnings():
            warnings.simplefilter("error", FutureWarning)
            warnings.filterwarnings("error", category=DeprecationWarning, module="<run_path>")
            return printed(lambda: runpy.run_path(str(path)))
    print(path, file=course_python().stdin, flush=True)
    output = json.loads(course_python().stdout.readline())
    assert "Traceback" not in output, output
    return output
