import json
import os
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.summary import summarise
from mdlgui.files import project as project_file
from mdlgui.files.project import load_project, save_project
from tests.files.project.sample import run


@pytest.fixture(scope="module")
def project():
    return run(Experiment(DataRef("builtin:moons"), models=(ModelGrid.of("knn", k="1,3"),), cv="kfold:2"))


@pytest.fixture
def saved(project, tmp_path):
    save_project(project, tmp_path / "a.mdlproj")
    return tmp_path / "a.mdlproj"


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        document, arrays = json.loads(archive.read("project.json")), archive.read("arrays.bin")
    change(document)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("project.json", json.dumps(document))
        archive.writestr("arrays.bin", arrays)


def setting(tag, **values):
    return lambda document: next(e for e in document["entries"] if e.get("type") == tag)["fields"].update(
        values
    )


def first_array(**values):
    return lambda document: next(e for e in document["entries"] if "array" in e).update(values)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda document: document.update(version=99), "newer MDL Lab"),
        (setting("experiment", colour="red"), "newer MDL Lab"),
        (lambda document: document["entries"][-1].update(type="os.system"), "newer MDL Lab"),
        (lambda document: document.update(format="other"), "not an MDL Lab project"),
        (lambda document: document["entries"].pop(), "holds no project"),
        (setting("experiment", seed="0"), "wrong kind of value"),
        (setting("experiment", task="guessing"), "wrong kind of value"),
        (setting("project", results={"ref": 10**6}), "damaged"),
        (setting("project", picked=2), "picked candidate"),
        (setting("records", each=[]), "candidates and their scores"),
        (setting("dataset", classes=["A"]), "targets and the classes"),
        (setting("model-grid", family="unheard-of"), "damaged"),
        (setting("neighbours", classes=5), "damaged"),
        (first_array(shape=[10**12]), "stated size"),
        (first_array(array="object"), "other than numbers"),
    ],
)
def test_a_newer_or_inconsistent_project_is_refused(saved, change, words):
    rewrite(saved, change)
    with pytest.raises(InputError, match=words):
        load_project(saved)


def test_a_flipped_bit_or_a_lost_end_never_gives_other_numbers(project, saved):
    good, expected, refused = saved.read_bytes(), summarise(project.results), 0
    positions = [*range(0, len(good), len(good) // 30), *range(len(good) - 140, len(good), 3)]
    for position in positions:
        for damaged in (
            good[:position],
            good[:position] + bytes([good[position] ^ 4]) + good[position + 1 :],
        ):
            saved.write_bytes(damaged)
            try:
                assert summarise(load_project(saved).results) == expected
            except InputError as error:
                refused += saved.name in str(error)
    assert refused > 1.5 * len(positions)


def test_a_project_past_the_limit_is_neither_opened_nor_saved(project, saved, monkeypatch):
    good = saved.read_bytes()
    monkeypatch.setitem(project_file.MAX_BYTES, "arrays.bin", 1000)
    for attempt in (lambda: load_project(saved), lambda: save_project(project, saved)):
        with pytest.raises(InputError, match="too large"):
            attempt()
    assert saved.read_bytes() == good


def test_a_missing_file_or_a_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="There is no project"):
        load_project(tmp_path / "none.mdlproj")
    with pytest.raises(InputError, match="cannot be opened"):
        load_project(tmp_path)


SLOW_SAVE = """
import sys
from dataclasses import replace
from pathlib import Path
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.project import load_project, save_project

def wait_half_way(fraction, text):
    if fraction > 0.5:
        print("half", flush=True)
        sys.stdin.read()

path = Path(sys.argv[1])
save_project(replace(load_project(path), notes="new"), path, Monitor(report=wait_half_way))
"""


def test_a_kill_during_a_save_leaves_the_last_good_file(saved):
    good = saved.read_bytes()
    command = [sys.executable, "-c", SLOW_SAVE, saved]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as saving:
        assert saving.stdout.readline() == "half\n"
        saving.kill()
    assert saved.read_bytes() == good


@pytest.mark.skipif(os.name == "nt", reason="no limit on the size of a file can be set")
def test_a_disk_that_fills_up_leaves_the_last_good_file(project, saved):
    import resource

    good, limits = saved.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    larger = replace(project, notes=np.random.default_rng(0).bytes(len(good)).hex())
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(good), limits[1]))
    try:
        with pytest.raises(InputError, match="cannot be written"):
            save_project(larger, saved)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert saved.read_bytes() == good
    assert list(saved.parent.iterdir()) == [saved]
