"""On random tables, steps, models and schemes, a script does what its header and its comments say.

To try more runs than the suite does, set MDLGUI_SCRIPT_SEEDS, as in 100..400.
"""

import os
import re
from itertools import cycle, islice

import numpy as np
import pandas as pd
import pytest

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.script import grids_of, write_script
from mdlgui.files.sources import load_tables
from tests.files.script.running import output_of

FIRST, LAST = map(int, os.environ.get("MDLGUI_SCRIPT_SEEDS", "0..37").split(".."))
MODELS = {
    "linear": "l2=0,1",
    "polynomial": "degree=2 l2=1",
    "splines": "knots=3 l2=1",
    "gaussian-basis": "bases=3 l2=1",
    "sigmoid-basis": "bases=3 l2=1",
    "fourier-basis": "bases=2 l2=1",
    "least-squares": "l2=1",
    "perceptron": "epochs=3",
    "logistic": "l2=1",
    "tree": "depth=0,2",
    "adaboost": "rounds=3",
    "network": "hidden=3 epochs=3",
    "knn": "k=3",
    "naive-bayes": "",
    "lda": "shrinkage=0,0.5",
    "qda": "shrinkage=0.3",
    "forest": "trees=3",
    "boosting": "rounds=2",
    "svm": "c=1",
}
SCHEMES = ("kfold:2", "holdout", "bootstrap:2", "forward:2", "leave-out:2", "none", "stratified:2")
RANKINGS = ("anova", "mutual-information", "forward", "backward", "exhaustive")
WORDS = ("red", "tall", "old", "dry", "new", "flat")


def random_table(random, classes):
    rows = random.integers(30, 70)
    a, b, noise = random.normal(size=(3, rows))
    signal = a + b**2 / 2 + noise / 2
    table = pd.DataFrame(
        {
            "a": a.round(4),
            "b": (50 * b).round(3),
            "whole": random.integers(4, size=rows),
            "gappy": np.where(random.random(rows) < 0.2, np.nan, (a + noise).round(3)),
            "coded": np.where(random.random(rows) < 0.2, -999, (b + 9).round(3)),
            "colour": random.choice(["red", "green", "blue", None], rows, p=[0.45, 0.35, 0.1, 0.1]),
            "day": np.datetime64("2020-01-01") + random.integers(90, size=rows).astype("timedelta64[D]"),
            "note": [" ".join(random.choice(WORDS, random.integers(1, 4))) for _ in range(rows)],
            "town": [f"t{number}" for number in random.geometric(0.2, rows)],
            "who": random.integers(9, size=rows),
            "size": random.choice(["S", "M", "L"], rows),
            "cases": random.integers(1, 4, rows),
            "y": np.exp(signal / 2).round(4),
        }
    )
    if classes:
        cuts = np.quantile(signal, [[0.5], [0.3, 0.6], [0.5, 0.93]][random.integers(3)])
        table["y"] = np.array(["low", "mid", "high"])[np.digitize(signal, cuts)]
    copies = table.iloc[: random.choice([0, 0, 12])]  # a check will find them
    return pd.concat([table, copies])


def random_experiment(seed, path):
    """Each kind of model has its turn. All else is drawn."""
    random = np.random.default_rng(seed)

    def one_of(*choices):
        return choices[random.integers(len(choices))]

    def sometimes(value, chance=0.25, otherwise=None):
        return value if random.random() < chance else otherwise

    family = next(islice(cycle(FAMILIES.values()), seed, None))
    task = one_of(*family.tasks)
    random_table(random, task == "classification").to_csv(path, index=False)
    optional = ("b", "whole", "gappy", "coded", "colour", "day", "note", "town", "size", "ratio")
    features = ("a", *(name for name in optional if random.random() < 0.3))
    settings = dict(pair.split("=") for pair in MODELS[family.name].split())
    settings |= sometimes({"keep": "1,2", "rank": one_of(*RANKINGS)}, 0.4, {})
    settings |= sometimes({"components": "2"}, 0.25, {})
    if task == "regression":
        settings |= sometimes({"log_target": "yes"}, 0.3, {}) | sometimes({"reach": "0"}, 0.3, {})
    cv = one_of(*SCHEMES[: None if task == "classification" else -1])
    scores = ("mse", "mae", "r2") if task == "regression" else ("error", "macro-f", "balanced-accuracy")
    return Experiment(
        DataRef(str(path)),
        columns=(("ratio", "a / (1 + b ** 2)"),),
        where=sometimes("a < 1.5"),
        target="y",
        task=task,
        features=features,
        forms=tuple(p for p in [("day", "date"), ("note", "text"), ("town", "pooled")] if p[0] in features),
        scale=one_of("standard", "standard", "minmax", "none"),
        missing=sometimes("drop", 0.2, "impute"),
        missing_codes=(("coded", -999.0),) if "coded" in features else (),
        mark_gaps=tuple(name for name in ("gappy", "colour") if name in features and random.random() < 0.5),
        without_rows=sometimes(("3", "7"), otherwise=()),
        levels=sometimes((("size", ("S", "M", "L")),), 0.5, ()),
        counts=sometimes("cases", 0.15),
        groups=sometimes("who"),
        order_by=sometimes("day", 0.5 * cv.startswith("forward")),
        test_share=sometimes(0.2, otherwise=0.0),
        models=(ModelGrid.of(family.name, **settings),),
        cv=cv,
        sample_splits=3 if cv == "leave-out:2" else None,
        nested=sometimes(2, 0.15),
        seed=int(random.integers(100)),
        score=sometimes(
            "log-loss", 0.6 * (task == "classification" and family.probabilistic), one_of(*scores)
        ),
        criteria=("cv",),
    )


def assert_true_to_its_header(results, path):
    """Returns how many scores agree."""
    write_script(results, results.selected, path)
    lines = output_of(path).splitlines()[1:]
    remarks = {at: remark for grid in grids_of(results) for at, (_, remark) in grid.variants.items()}
    ours = results.scores.validation if results.study.plan.count else results.scores.train
    wanted = [(line, ours[at], remarks[at]) for at, line in enumerate(lines[: len(ours)])]
    for line in lines[len(ours) :]:
        if line.startswith("Test "):
            wanted.append((line, results.records.test[results.selected], remarks[results.selected]))
        elif line.startswith("Nested "):
            wanted.append((line, results.nested.score, len(ours) > 1 or remarks[0]))
    agreeing = 0
    for at, (line, expected, remark) in enumerate(wanted):
        if "left out; see the comment" in line:
            assert remark, line
        elif "left out" in line:
            assert re.search(REFUSALS, line), line
        elif at >= len(ours) or not results.records.stopped_after[at]:
            found = re.fullmatch(r".*: ([-+.e\d]+|inf)(?: \(MDL Lab has (.*)\))?", line)
            assert found, line
            assert float(found[2] or found[1]) == pytest.approx(expected, rel=2e-5, abs=1e-14), line
            assert remark or not found[2], line
            agreeing += not found[2]
    return agreeing


# Rows that MDL Lab copes with, and that scikit-learn's own estimators refuse.
REFUSALS = "least 2 classes|(one|1) class"


def test_every_kind_of_model_is_tried():
    assert MODELS.keys() == FAMILIES.keys()


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore::RuntimeWarning")
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_a_random_run(seed, tmp_path):
    for attempt in range(20):  # MDL Lab refuses some of the settings that are drawn
        experiment = random_experiment(seed + attempt * 1000 * len(FAMILIES), tmp_path / "table.csv")
        try:
            results = evaluate(prepare(experiment, *load_tables(experiment)))
        except InputError:
            continue
        print(experiment)
        assert_true_to_its_header(results, tmp_path / "s.py")
        return
    pytest.fail("no run was accepted")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1, 40))
def test_auto_with_its_mends_and_calibration(seed, tmp_path):
    table = random_table(np.random.default_rng(seed), classes=seed // 40 % 2 == 0)
    table[["a", "b", "coded", "y"]].to_csv(tmp_path / "t.csv", index=False)
    auto = ModelGrid.of("auto", effort="quick")
    experiment = Experiment(
        DataRef(str(tmp_path / "t.csv")), target="y", models=(auto,), cv="kfold:2", criteria=("cv",)
    )
    results = evaluate(prepare(experiment, *load_tables(experiment)))
    assert any(check.mended for check in results.checks)
    assert any(record.calibration for record in results.records.each) == bool(results.data.classes)
    assert assert_true_to_its_header(results, tmp_path / "s.py") > len(results.candidates) / 3
