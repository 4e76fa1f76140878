"""Makes the stored sample of the current project format: python -m tests.files.project.sample

Run it when the format's version rises. The sample of a released version never changes again.
"""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check
from mdlgui.engine.experiment import (
    AutoPlan,
    DataRef,
    Experiment,
    GeneratorOptions,
    ListedSplits,
    ModelGrid,
    PointEdit,
)
from mdlgui.engine.fitting.calibration import Calibration
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.reporting.summary import strict
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.records import Records
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of
from mdlgui.files.project import Project, save_project
from mdlgui.files.project.migrations import current_version
from mdlgui.files.sources import load_tables

SAMPLES = Path(__file__).with_name("samples")
SMALL = {
    "polynomial": {"degree": "1,3", "log_target": "no"},
    "naive-bayes": {"keep": "2"},
    "network": {"hidden": "3", "epochs": "2"},
    "adaboost": {"rounds": "1,3"},
    "perceptron": {"epochs": "2"},
    "logistic": {"l2": "1"},
    "tree": {"depth": "1,2"},
    "knn": {"k": "3,1000"},
    "lda": {"components": "2"},
}


def run(experiment, table=None):
    tables = (table, None) if table else load_tables(experiment)
    return Project(experiment, Project.tables_of(experiment, *tables), evaluate(prepare(experiment, *tables)))


def every_family(task):
    return tuple(ModelGrid.of(f.name, **SMALL.get(f.name, {})) for f in FAMILIES.values() if task in f.tasks)


def sample_project():
    """It holds a value of every storable type."""
    numbers = Experiment(
        DataRef("builtin:sine", generator=GeneratorOptions(rows=24)),
        edits=(PointEdit(0, (("t", 0.5),)),),
        models=every_family("regression"),
        cv="kfold:2",
        auto_plan=AutoPlan("another problem", (ModelGrid("linear"),), "loo"),
        nested=2,
    )
    classes = Experiment(
        DataRef("builtin:iris"), models=every_family("classification"), cv="stratified:2", test_share=0.6
    )
    network = ModelGrid.of("network", view="strokes", **SMALL["network"])
    pixels = np.random.RandomState(0).randint(256, size=(8, 4, 4)).astype(np.uint8)
    halves = ListedSplits("halves", 8, np.array([0, 1, 2, 3, 4, 5, 6, 7]), np.array([4, 8]))
    images = run(
        Experiment(DataRef("images"), models=(network,), cv="given", splits=halves),
        table_of(pixels, [0, 1] * 4),
    )
    pinned = run(classes)
    check = Check("sorted", "species", "The rows are sorted.", (Mend("Shuffle", {"shuffle": True}),))
    cells = "kind,size,price\n" + "".join(f"{'ab'[n % 2]},{n},{n * n + 1}\n" for n in range(12))
    logged = (ModelGrid.of("linear", log_target="no,yes", reach="0"),)
    prices = run(
        Experiment(
            DataRef("prices", pasted=cells), models=logged, cv="kfold:2", subsample=11, mark_gaps=("size",)
        )
    )
    first, *others = pinned.results.records.each
    records = Records((replace(first, calibration=Calibration(0.01)), *others))
    project = run(numbers)
    tables = project.tables + pinned.tables + images.tables + prices.tables
    return replace(
        project,
        tables=tables,
        picked=1,
        pinned=(replace(pinned.results, checks=(check,), records=records), images.results, prices.results),
        notes="Notes: <b>λ</b> & so on\n",
    )


def numbers_of(project):
    """What must come out the same whenever the project is opened: its scores, and its models' outputs."""
    return strict(
        [
            {
                "validation": results.scores.validation,
                "criteria": {name: results.totals(name) for name in results.assessments},
                "outputs": [
                    fit and results.outputs(at, results.data.x[:2]) for at, fit in enumerate(results.fits)
                ],
            }
            for results in project.runs
        ]
    )


if __name__ == "__main__":
    made, path = sample_project(), SAMPLES / f"version-{current_version()}.mdlproj"
    SAMPLES.mkdir(exist_ok=True)
    save_project(made, path)
    path.with_suffix(".json").write_text(json.dumps(numbers_of(made)) + "\n")
