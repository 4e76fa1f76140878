"""The self-test notices a lost module, and no reader blames the user's file for a fault of ours."""

import sys
from pathlib import Path

import pytest

from mdlgui.cli.selftest import engine_faults
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.builtin import resource
from mdlgui.files.project import load_project
from mdlgui.files.reading import read_table

SAMPLES = resource("selftest", "formats")
PROJECT = Path(__file__).parents[1] / "files/project/samples/release-1.1.mdlproj"


def test_every_format_model_and_step_passes_and_a_lost_module_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy.io", None)
    passed = []
    [fault] = engine_faults(passed.append)
    assert fault.startswith("read-matlab.mat: ModuleNotFoundError") and "scipy.io" in fault
    assert {"read-book.ods", "models-regression", "steps"} <= {line.split(":")[0] for line in passed}


@pytest.mark.parametrize(
    ("name", "function"),
    [
        ("matlab.mat", "arrays._variables"),
        ("book.ods", "merged_cells._in_ods"),
        ("packed.zip", "archive.partial"),
    ],
)
def test_a_bug_is_not_called_damage_and_damage_is(name, function, monkeypatch, tmp_path):
    assert read_table(SAMPLES / name, ReadOptions()).rows == 3
    (cut := tmp_path / name).write_bytes((SAMPLES / name).read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged"):
        read_table(cut, ReadOptions())
    monkeypatch.setattr(f"mdlgui.files.reading.formats.{function}", None)
    with pytest.raises(TypeError):
        read_table(SAMPLES / name, ReadOptions())


def test_a_project_is_not_blamed_for_a_bug(monkeypatch):
    monkeypatch.setattr("mdlgui.files.project.check_project", None)
    with pytest.raises(InputError, match=r"TypeError.*or this is a fault of MDL Lab"):
        load_project(PROJECT)
    monkeypatch.setattr("mdlgui.files.project.check_project", lambda *_: __import__("a_lost_module"))
    with pytest.raises(ImportError):
        load_project(PROJECT)
