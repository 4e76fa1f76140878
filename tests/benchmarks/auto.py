"""How good and how quick `auto` is: python -m tests.benchmarks auto-quality auto-speed

Quality: on each of five 75/25 splits, `auto` chooses from the training rows alone. Its mean test error
(error rate, or mean squared error) is divided by that of release 1.1's auto on the same rows, which
`release-1.1.json` records. Above 1,000 rows it is also set against the best of four untuned scikit-learn
models, picked in hindsight. Public tables take part if MDLGUI_REAL_DATA names their folder.
"""

import json
import time
import warnings
from pathlib import Path

import numpy as np

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of
from mdlgui.files.sources import load_tables
from tests.benchmarks.peers import peak_megabytes
from tests.benchmarks.quality_tables import tables

AUTO = (ModelGrid("auto"),)
SEEDS = range(5)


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
    experiment = Experiment(**fields, models=AUTO, test_share=0.25, seed=seed, criteria=("cv",), as_is=True)
    return evaluate(prepare(experiment, *load_tables(experiment)), validation_only=True)


def ratio(ours, theirs, data):
    """No mistake at all counts as one, or the ratio would be infinite."""
    floor = 1 / (len(SEEDS) * data.test.rows) if data.classes else 0
    return max(ours, floor) / max(theirs, floor)


def quality():
    released, ratios = json.loads(Path(__file__).with_name("release-1.1.json").read_text()), []
    for name, fields in tables().items():
        runs = [run_auto(fields, seed) for seed in SEEDS]
        ours, data = np.mean([run.records[run.selected].test for run in runs]), runs[0].data
        ratios.append(ratio(ours, released[name], data))
        text, to_peer = f"{name}: {ratios[-1]:.3f} of release 1.1's", 0
        if data.rows + data.test.rows > 1000:
            peers = np.mean([rival_errors(run.data, seed) for seed, run in enumerate(runs)], axis=0)
            to_peer = ratio(ours, peers.min(), data)
            text += f", {to_peer:.3f} of scikit-learn's best (at most 1.2)"
        yield to_peer <= 1.2, text
    mean = np.exp(np.log(ratios).mean())
    yield mean <= 0.98, f"{len(ratios)} tables: geometric mean {mean:.3f} (at most 0.98)"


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
    return answers[0], time.perf_counter() - started, peak_megabytes()


def mnist():
    started, experiment = time.perf_counter(), Experiment(DataRef("builtin:mnist"), models=AUTO)
    results = evaluate(prepare(experiment, *load_tables(experiment)))
    return results.records[results.selected].test, time.perf_counter() - started, peak_megabytes()


def speed(alone):
    lines = []
    for rows in (1000, 30_000, 100_000):
        for classes in (True, False):
            first, total, peak = alone(timed, rows, 20, classes)
            task = "classes" if classes else "numbers"
            text = f"{rows:,} × 20, {task}: first answer {first:.2f} s, done {total:.1f} s, {peak:.0f} MB"
            lines.append((rows > 1000 or (first < 1 and total < 10), text))
    wrong, total, peak = alone(mnist)
    return [*lines, (wrong <= 0.007, f"MNIST: {wrong:.2%} wrong, {total:.1f} s, {peak:.0f} MB")]
