import json
import re
import subprocess
import sys
import zipfile
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import mdlgui
from mdlgui.engine.analysis.held_out import held_out
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.storable import NOT_STORED, STORABLE
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.summary import summarise
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of, with_strings_read
from mdlgui.files.project import Project, load_project, migrations, recipes, save_project
from tests.files.project.sample import SAMPLES, numbers_of, run, sample_project


@pytest.fixture(scope="module")
def sample():
    return sample_project()


def reopened(project, tmp_path):
    save_project(project, tmp_path / "a.mdlproj")
    return load_project(tmp_path / "a.mdlproj")


def entries_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))["entries"]


def assert_same(one, other):
    if is_dataclass(one):
        assert type(one) is type(other)
        for item in fields(one):
            if item.metadata != NOT_STORED:
                assert_same(getattr(one, item.name), getattr(other, item.name))
    elif isinstance(one, tuple | dict):
        assert type(one) is type(other)
        pairs = (one.items(), other.items()) if isinstance(one, dict) else (one, other)
        for pair in zip(*pairs, strict=True):
            assert_same(*pair)
    elif isinstance(one, np.ndarray):
        assert (one.dtype, one.shape, one.tobytes()) == (other.dtype, other.shape, other.tobytes())
    else:
        assert one == other or (one != one and other != other)


def prepared_project():
    """Its runs have the steps and the calibration that the sample's lack."""
    rows = np.arange(40)
    x = {
        "day": np.datetime64("2024-01-01") + rows * 7 % 40,
        "note": [f"{('bad', 'good')[row % 2]} item {row}" for row in rows],
        "town": [f"t{row % 5}" for row in rows],
        "size": np.where(rows % 9, rows % 7, np.nan),
    }
    experiment = Experiment(
        features=tuple(x), forms=(("town", "pooled"),), mark_gaps=("size",), cv="kfold:3", criteria=("cv",)
    )
    first, second = (
        evaluate(prepare(replace(experiment, models=(grid,)), with_strings_read(table_of(x, y))))
        for grid, y in ((ModelGrid.of("linear", l2="1", reach="0"), rows / 3), (ModelGrid("svm"), rows % 2))
    )
    return Project(first.experiment, results=first, pinned=(second,))


def test_every_value_comes_back_bit_for_bit(sample, tmp_path):
    types = set()
    for project in (sample, prepared_project()):
        assert_same(project, reopened(project, tmp_path))
        types |= {entry.get("type") for entry in entries_of(tmp_path / "a.mdlproj")}
    assert types >= set(STORABLE)


def test_every_storable_type_is_registered_before_a_project_is_opened():
    source = "".join(path.read_text("utf-8") for path in Path(mdlgui.__file__).parent.rglob("*.py"))
    code = "import mdlgui.files.project; from mdlgui.engine.base.storable import STORABLE; print(*STORABLE)"
    known = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert set(known.split()) == set(re.findall(r'@storable\("(.+?)"\)', source))


@pytest.mark.parametrize("version", range(1, migrations.current_version() + 1))
def test_the_sample_of_each_version_still_opens(version):
    def flat(value):
        if isinstance(value, dict | list):
            return [x for item in (value.values() if isinstance(value, dict) else value) for x in flat(item)]
        return [np.nan if value is None else value]

    path = SAMPLES / f"version-{version}.mdlproj"
    project = load_project(path)
    assert flat(numbers_of(project)) == pytest.approx(
        flat(json.loads(path.with_suffix(".json").read_text())), rel=1e-4, abs=1e-6, nan_ok=True
    )
    assert all(summarise(results)["verdict"] for results in project.runs)
    assert (project.picked, project.notes) == (1, "Notes: <b>λ</b> & so on\n")


@pytest.mark.usefixtures("new_parameter")
def test_a_new_parameter_needs_no_migration():
    for results in load_project(SAMPLES / "version-1.mdlproj").runs:
        assert {candidate["params"]["novelty"] for candidate in summarise(results)["candidates"]} == {7}


def test_migrations_run_in_order_from_the_version_of_the_file(tmp_path, monkeypatch):
    def appending(text):
        def step(entries):
            entries[-1]["fields"]["notes"] += text
            return entries

        return step

    monkeypatch.setattr(migrations, "STEPS", [appending("a")])
    save_project(Project(Experiment()), tmp_path / "two.mdlproj")
    migrations.STEPS.extend([appending("b"), appending("c")])
    assert load_project(tmp_path / "two.mdlproj").notes == "bc"


def test_what_was_shared_is_shared_again(tmp_path):
    models = (ModelGrid.of("knn", k="1,3"), ModelGrid.of("adaboost", rounds="2,3"))
    project = run(Experiment(DataRef("builtin:iris"), models=models, criteria=("cv",)))
    again = reopened(replace(project, pinned=(project.results,)), tmp_path)
    one, three, early, late = again.results.fits
    assert again.pinned[0] is again.results
    assert one.preparation is three.preparation and one.model.x is three.model.x
    assert early.model.trees is late.model.trees


def test_images_are_stored_once(tmp_path):
    random = np.random.default_rng(0)
    table = table_of(random.integers(0, 256, (300, 28, 28), dtype=np.uint8), np.arange(300) % 3)
    experiment = Experiment(DataRef("images"), models=(ModelGrid.of("knn"),), cv="holdout", test_share=0.2)
    results = evaluate(prepare(replace(experiment, criteria=("cv",)), table))
    project = Project(experiment, Project.tables_of(experiment, table, None), results)
    again = reopened(project, tmp_path)
    assert_same(project, again)
    assert (tmp_path / "a.mdlproj").stat().st_size < 1.2 * table.pixels.nbytes
    [(_, loaded)] = again.tables
    assert np.shares_memory(loaded.columns[5].values, loaded.pixels)


def test_mnist_is_stored_by_name_even_in_a_pinned_run(tmp_path):
    models = (ModelGrid.of("least-squares", l2="1"),)
    mnist = run(Experiment(DataRef("builtin:mnist"), subsample=200, models=models, cv="holdout", criteria=()))
    again = reopened(Project(Experiment(), pinned=(mnist.results,)), tmp_path)
    assert (tmp_path / "a.mdlproj").stat().st_size < 1_000_000
    assert_same(mnist.results, again.pinned[0])


def test_other_built_in_data_is_noticed(tmp_path):
    project = run(Experiment(DataRef("builtin:iris"), models=(ModelGrid.of("knn"),)))
    [(ref, table)] = project.tables
    first, *rest = table.columns
    other = replace(table, columns=(replace(first, values=first.values + 1), *rest))
    with pytest.raises(InputError, match="other built-in data"):
        reopened(replace(project, tables=((ref, other),)), tmp_path)


def test_outputs_that_are_left_out_are_found_again(tmp_path, monkeypatch):
    monkeypatch.setattr(recipes, "KEPT_OUTPUT_BYTES", 0)
    project = run(
        Experiment(DataRef("builtin:iris"), models=(ModelGrid.of("knn", k="1..4"),), test_share=0.2)
    )
    before, after = project.results, reopened(project, tmp_path).results
    assert [at for at, record in enumerate(after.records.each) if record.held_out is not None] == [
        before.selected
    ]
    assert summarise(after) == summarise(before)
    for index in range(4):
        assert_same(held_out(before, index), held_out(after, index))
        assert_same(before.test_outputs_of(index), after.test_outputs_of(index))


def test_a_project_of_release_1_1_predicts_as_it_did_with_its_new_kinds_of_model():
    results = load_project(SAMPLES / "release-1.1.mdlproj").results
    test = results.data.test
    assert {"forest", "boosting", "svm", "qda"} <= {candidate.family for candidate in results.candidates}
    for index, record in enumerate(results.records.each):
        np.testing.assert_allclose(results.outputs(index, test.x), record.test_outputs, atol=1e-9)
