"""How good and how quick `auto` is: python -m tests.benchmarks auto-quality auto-speed auto-reuse

Quality: on each of five 75/25 splits, `auto` chooses from the training rows alone. Its mean test error
(error rate, or mean squared error) is divided by that of release 1.1's auto on the same rows. Above 1,000
rows it is also set against the best of four untuned scikit-learn models, picked in hindsight. Public tables
take part if MDLGUI_REAL_DATA names their folder, and on those MDL's pick is scored too.

Speed: the whole command, on a file. `release-1.1.json` has that release's errors, and its seconds on the
machine that docs/performance.md describes.
"""

import json
import subprocess
import sys
import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.compressing import compress
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of
from mdlgui.files.sources import load_tables
from tests.benchmarks.peers import peak_megabytes
from tests.benchmarks.quality_tables import PUBLIC, tables

AUTO = (ModelGrid("auto"),)
SEEDS = range(5)
RELEASED = json.loads(Path(__file__).with_name("release-1.1.json").read_text())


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


def mdl_picks(runs, ours):
    """Where MDL picks no model, the winner stands in."""
    picks = [compress(run, SILENT, lambda _: None).compression.pick for run in runs]
    agreed = sum(pick == run.selected for pick, run in zip(picks, runs, strict=True))
    errors = [
        run.records[run.selected if pick is None else pick].test
        for pick, run in zip(picks, runs, strict=True)
    ]
    return f"; MDL agrees on {agreed} splits, and its picks have {np.mean(errors):.4g} against {ours:.4g}"


def quality():
    ratios = []
    for name, fields in tables().items():
        runs = [run_auto(fields, seed) for seed in SEEDS]
        ours, data = np.mean([run.records[run.selected].test for run in runs]), runs[0].data
        ratios.append(ratio(ours, RELEASED["errors"][name], data))
        text, to_peer = f"{name}: {ratios[-1]:.3f} of release 1.1's", 0
        if data.rows + data.test.rows > 1000:
            peers = np.mean([rival_errors(run.data, seed) for seed, run in enumerate(runs)], axis=0)
            to_peer = ratio(ours, peers.min(), data)
            text += f", {to_peer:.3f} of scikit-learn's best (at most 1.2)"
        yield to_peer <= 1.2, text + (mdl_picks(runs, ours) if name in PUBLIC else "")
    mean = np.exp(np.log(ratios).mean())
    yield mean <= 0.98, f"{len(ratios)} tables: geometric mean {mean:.3f} (at most 0.98)"


def generated(rows, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows + 20_000, 20))
    y = x[:, 0] + np.sin(2 * x[:, 1]) + x[:, 2] * x[:, 3] + random.normal(0, 0.5, len(x))
    return x[:rows], (y[:rows] > 0).astype(int)


def command(*arguments):
    """Its seconds, its peak memory, and the winner's line of the leaderboard."""
    import resource

    started = time.perf_counter()
    printed = subprocess.check_output([sys.executable, "-m", "mdlgui", "select", *arguments], text=True)
    seconds, peak = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    winner = printed.split("standing\n")[1].splitlines()[0]
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1024), " ".join(winner.split())


def written(path, rows, seed=0):
    header = ",".join([*(f"x{column}" for column in range(20)), "y"])
    np.savetxt(path, np.column_stack(generated(rows, seed)), "%.5g", ",", header=header, comments="")
    return str(path)


def first_answer():
    """Seconds until the first kind has all its splits."""
    answers, table, started = [], table_of(*generated(1000)), time.perf_counter()

    def publish(partial):
        if partial.grids_done != 0:
            answers.append(time.perf_counter() - started)

    evaluate(prepare(Experiment(DataRef("the data"), models=AUTO), table), publish=publish)
    return answers[0]


def speed(alone):
    first = alone(first_answer)
    yield first < 1, f"1,000 × 20: a first answer after {first:.2f} s (1)"
    with tempfile.TemporaryDirectory() as folder:
        test = ["--test", written(Path(folder, "test.csv"), 20_000, seed=1)]
        for name, goal in {"1000": 1, "30000": 3, "100000": 3, "mnist": 1.5}.items():
            source = "builtin:mnist" if name == "mnist" else written(Path(folder, "table.csv"), int(name))
            seconds, peak, winner = alone(command, source, *(test if name in ("30000", "100000") else []))
            gain = RELEASED["seconds"][name] / seconds
            yield (
                gain >= goal,
                f"{name}: {seconds:.1f} s, {peak:.0f} MB, {gain:.1f}x release 1.1 ({goal}); {winner}",
            )


def reuse():
    """After a run of `auto`, an edit should take a small part of its time."""
    table, first = (
        table_of(*generated(1000)),
        Experiment(DataRef("the data"), models=AUTO, criteria=("cv",)),
    )

    def timed(experiment, *earlier):
        started = time.perf_counter()
        return evaluate(prepare(experiment, table), earlier=earlier), time.perf_counter() - started

    results, whole = timed(first)
    edits = {
        "adding a model": replace(first, models=(*AUTO, ModelGrid("perceptron"))),
        "changing the score": replace(first, score="macro-f"),
    }
    times = {name: timed(edited, results)[1] for name, edited in edits.items()}
    return [
        (
            seconds < whole / 3,
            f"{name}: {seconds:.2f} s after a run of {whole:.1f} s, {peak_megabytes():.0f} MB",
        )
        for name, seconds in times.items()
    ]
