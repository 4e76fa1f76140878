"""Every step through every family. A new step joins by being in the registry."""

from dataclasses import replace

import numpy as np
import pytest

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.fitting.cross_validation import PlainCrossValidator
from mdlgui.engine.fitting.pipeline import fit_grid, outputs_of
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.engine.steps import INPUT_STEPS, REDUCING_STEPS, TARGET_STEPS
from mdlgui.files.memory import table_of
from mdlgui.files.project import Project, load_project, save_project

STEPS = {kind.__name__: kind for kind in (*INPUT_STEPS, *REDUCING_STEPS, *TARGET_STEPS)}
QUICK = {
    "l2": "1",
    "epochs": "3",
    "rounds": "4",
    "trees": "4",
    "hidden": "4",
    "shrinkage": "0.2",
    "bases": "3",
}
CASES = [
    (step, family.name, task)
    for step, kind in STEPS.items()
    for family in FAMILIES.values()
    for task in family.tasks
    if task == "regression" or kind not in TARGET_STEPS
]


def table_for(step, task):
    """It has gaps or a category only where that is the step, so that the shortcuts are tried too."""
    random = np.random.default_rng(0)
    x = {name: random.normal(5, size, 48) for name, size in (("a", 1), ("b", 10), ("c", 0.1))}
    y = np.exp(x["a"] + random.normal(0, 0.3, 48))
    if step in ("Impute", "MarkGaps"):
        x["b"][::5] = np.nan
    if step == "OneHotEncoding":
        x["kind"] = np.array(["p", "q", "r"])[np.arange(48) % 3]
    if step == "DateParts":
        x["made"] = np.datetime64("2024-01-22") + random.integers(0, 20, 48)
    if step == "Pooling":
        x["made"] = np.array([f"town {row if row % 4 == 3 else row % 4}" for row in range(48)])
    if step == "Words":
        x["made"] = np.array([" ".join(random.choice(["so", "bad", "good", "fine"], 3)) for _ in range(48)])
    return table_of(x, y if task == "regression" else np.where(y > np.median(y), "high", "low"))


def setting_of(kind):
    """A value of its parameter that switches the step on."""
    if kind in TARGET_STEPS:
        return {kind.parameter.name: kind.parameter.choices[-1]}
    return {p.name: p.choices[-1] if p.choices else str(p.parse(p.suggest)[1]) for p in kind.parameters[:1]}


@pytest.mark.parametrize(("step", "name", "task"), CASES)
def test_the_score_is_that_of_the_model_delivered_and_stored(tmp_path, step, name, task):
    family, table = FAMILIES[name], table_for(step, task)
    quick = {p.name: QUICK[p.name] for p in family.parameters if p.name in QUICK}
    grid = ModelGrid.of(name, **quick, **setting_of(STEPS[step]))
    experiment = Experiment(
        DataRef("made"), models=(grid,), cv="kfold:3", criteria=("cv",), screen_inputs=False
    )
    experiment = replace(experiment, mark_gaps=("b",)) if step == "MarkGaps" else experiment
    if form := getattr(STEPS[step], "form", None):
        experiment = replace(experiment, features=tuple(table.by_name())[:-1], forms=(("made", form),))
    results = evaluate(prepare(experiment, table))
    data, job = results.data, results.study.job([0])
    assert STEPS[step] in results.fits[0].step_kinds

    def loss(rows, outputs):
        return np.mean(outputs.argmax(axis=1) != rows.y if data.classes else np.square(outputs - rows.y))

    by_hand = []
    for split in job.plan:
        (fit,) = fit_grid(family, job.grid, data.take(split.train), job.scale)
        held = data.take(split.validation)
        by_hand.append(loss(held, outputs_of(family, fit, held.x, len(data.classes))))
    assert results.records[0].splits == pytest.approx(by_hand, rel=1e-6)

    delivered, (plain,) = results.outputs(0, data.x), PlainCrossValidator(job).refit(SILENT)
    one_by_one = plain.to_file_units(plain.model.outputs(plain.preparation.transform(data.x)))
    np.testing.assert_allclose(delivered, one_by_one, rtol=1e-5, atol=1e-6)

    save_project(Project(experiment, results=replace(results, luck=None)), tmp_path / "a.mdlproj")
    np.testing.assert_array_equal(load_project(tmp_path / "a.mdlproj").results.outputs(0, data.x), delivered)
