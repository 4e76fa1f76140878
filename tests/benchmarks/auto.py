"""How good and how quick `auto` is: python -m tests.benchmarks auto-quality auto-speed

Quality: on each of three 75/25 splits, `auto` chooses from the training rows alone. Its mean test error
(error rate, or mean squared error) is divided by that of the best of four untuned scikit-learn models,
picked in hindsight on those same test rows. Public tables take part if MDLGUI_REAL_DATA names their folder.
"""

import os
import time
import warnings
from pathlib import Path

import numpy as np

from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of
from mdlgui.files.sources import load_tables

AUTO = (ModelGrid("auto"),)
SEEDS = (0, 1, 2)
BUILT_IN = ("iris", "wine", "breast-cancer", "diabetes")
PUBLIC = {
    "Auto.csv": {"target": "mpg", "ignore": ("name",)},
    "Hitters.csv": {"target": "Salary"},
    "prostate.data": {"target": "lpsa", "ignore": ("train",)},
    "winequality-red.csv": {"target": "quality", "task": "regression"},
    "kin8nm-head.arff": {"target": "y"},
    "Default.xlsx": {"target": "default"},
    "titanic-train.csv": {"target": "Survived"},
    "breast-cancer-ljubljana.csv": {},
    "breast.w.arff": {},
    "diabetes.arff": {},
    "vote.arff": {},
    "column_diagnosis.arff": {},
    "heart-disease.csv": {"target": "target"},
}


def tables():
    """By name, the Experiment's fields that say what to predict."""
    found = {name: {"data": DataRef(f"builtin:{name}")} for name in BUILT_IN}
    for name in ("sine", "moons"):
        assert name in GENERATORS
        found[name] = {"data": DataRef(f"builtin:{name}", generator=GeneratorOptions(rows=400))}
    if folder := os.environ.get("MDLGUI_REAL_DATA"):
        found |= {name: {"data": DataRef(str(Path(folder, name))), **roles} for name, roles in PUBLIC.items()}
    return found


def rivals(classes, seed):
    from sklearn import ensemble, linear_model, svm

    if classes:
        return [
            ensemble.RandomForestClassifier(random_state=seed),
            ensemble.HistGradientBoostingClassifier(random_state=seed),
            svm.SVC(),
            linear_model.LogisticRegression(max_iter=1000),
        ]
    return [
        ensemble.RandomForestRegressor(random_state=seed),
        ensemble.HistGradientBoostingRegressor(random_state=seed),
        svm.SVR(),
        linear_model.Ridge(),
    ]


def rival_errors(data, seed):
    from sklearn.compose import make_column_transformer
    from sklearn.impute import SimpleImputer
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    categories = np.array([bool(item.levels) for item in data.inputs])
    prepare_columns = make_column_transformer(
        (OneHotEncoder(handle_unknown="ignore", sparse_output=False), categories),
        (make_pipeline(SimpleImputer(), StandardScaler()), ~categories),
    )
    errors = []
    for model in rivals(data.classes, seed):
        with warnings.catch_warnings(action="ignore"):
            predicted = make_pipeline(prepare_columns, model).fit(data.x, data.y).predict(data.test.x)
        errors.append(np.mean(predicted != data.test.y if data.classes else (predicted - data.test.y) ** 2))
    return errors


def run_auto(fields, seed):
    experiment = Experiment(**fields, models=AUTO, test_share=0.25, seed=seed, criteria=("cv",))
    return evaluate(prepare(experiment, *load_tables(experiment)), validation_only=True)


def error_ratio(fields):
    """The ratio, and the kinds that `auto` chose."""
    runs = [run_auto(fields, seed) for seed in SEEDS]
    ours = np.mean([run.test[run.selected] for run in runs])
    best = np.mean(
        [rival_errors(run.data, seed) for run, seed in zip(runs, SEEDS, strict=True)], axis=0
    ).min()
    # A rival that makes no mistake at all counts as making one, or the ratio would be infinite.
    floor = 1 / (len(SEEDS) * runs[0].data.test.rows) if runs[0].data.classes else 0
    return max(ours, floor) / max(best, floor), [run.candidates[run.selected].family for run in runs]


def quality():
    ratios = []
    for name, fields in tables().items():
        ratio, kinds = error_ratio(fields)
        ratios.append(ratio)
        yield ratio <= 1.2, f"{name}: {ratio:.3f} ({', '.join(kinds)})"
    median, worst = np.median(ratios), max(ratios)
    summary = f"{len(ratios)} tables: median {median:.3f} (at most 1.02), worst {worst:.3f} (at most 1.2)"
    yield median <= 1.02 and worst <= 1.2, summary


def timed(rows, columns, classes):
    """Seconds until the first kind has all its splits, and until the run is done."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, columns))
    y = x[:, 0] + np.sin(2 * x[:, 1]) + x[:, 2] * x[:, 3] + random.normal(0, 0.5, rows)
    table = table_of(x, np.where(y > 0, "yes", "no") if classes else y)
    answers, started = [], time.perf_counter()

    def publish(partial):
        if partial.grids_done != 0:
            answers.append(time.perf_counter() - started)

    evaluate(prepare(Experiment(DataRef("the data"), models=AUTO), table), publish=publish)
    return answers[0], time.perf_counter() - started


def speed(alone):
    lines = []
    for rows in (1000, 100_000):
        for classes in (True, False):
            first, total = alone(timed, rows, 20, classes)
            task = "classes" if classes else "numbers"
            text = f"{rows:,} × 20, {task}: first answer {first:.2f} s, done {total:.1f} s"
            lines.append((rows > 1000 or (first < 1 and total < 10), text))
    return lines
