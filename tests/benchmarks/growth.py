"""How time and memory grow: with the rows, and with the number of categories in a column."""

import warnings
from functools import partial

import numpy as np

import mdlgui
from tests.benchmarks.peers import CASES, best_time, peak_megabytes

TENFOLD = {
    "grid": (100_000, 1_000_000),
    "least-squares-float": (60_000, 600_000),
    "logistic-float": (60_000, 600_000),
    "network-folds": (60_000, 600_000),
    "forest": (1_500, 15_000),
    "boosting": (1_500, 15_000),
}


def run_rows(name, rows):
    case = CASES[name]
    data = (case.data.func if isinstance(case.data, partial) else case.data)(rows)
    return best_time(partial(case.ours, *data))[0], peak_megabytes()


def tenfold(alone, sizes=TENFOLD, most=20):
    for name, (few, many) in sizes.items():
        (small, _), (large, peak) = alone(run_rows, name, few), alone(run_rows, name, many)
        text = (
            f"{name} on {many:,} rows: {large:.3g} s, {peak:.0f} MB; {large / small:.1f}x the time of a tenth"
        )
        yield large / small < most, f"{text} ({most})"


def tenfold_svm(alone):
    """Its time grows at least with the square of the rows, so this takes many minutes."""
    return tenfold(alone, {"svm": (1_500, 15_000)}, most=1000)


def run_categories(model, rows, levels, classes):
    import pandas

    random = np.random.default_rng(0)
    level, number = random.integers(levels, size=rows), random.normal(size=rows)
    x = pandas.DataFrame({"kind": [f"k{one}" for one in level], "size": number})
    score = random.normal(size=levels)[level] + number + random.normal(size=rows)
    y = np.array(list("abcd"))[np.digitize(score, [0] if classes == 2 else [-1, 0, 1])]
    work = partial(mdlgui.select, x, y, models=model, features=["kind", "size"])
    return best_time(work)[0], peak_megabytes()


def categories(alone):
    for model, rows, classes, few, many, most in (
        ("naive-bayes", 20_000, 2, 100, 1_000, 2),
        ("naive-bayes", 20_000, 2, 100, 10_000, 20),
        ("naive-bayes", 200_000, 2, 100, 1_000, 2),
        ("logistic", 2_000, 2, 40, 400, 10),
        ("logistic", 2_000, 4, 40, 400, 10),
        ("logistic", 20_000, 2, 40, 400, 10),
        (None, 2_000, 2, 50, 500, 10),
    ):
        (small, _), (large, peak) = (
            alone(run_categories, model, rows, levels, classes) for levels in (few, many)
        )
        text = f"{model or 'no model given'}, {rows:,} rows, {classes} classes, {many:,} categories"
        text += f": {large:.3g} s, {peak:.0f} MB"
        yield large / small <= most, f"{text}; {large / small:.1f}x the time of {few} ({most})"


def run_l1(ours):
    """One fit to ten classes of digits, whose neighbouring pixels resemble each other, and its objective."""
    from sklearn import datasets, linear_model, metrics, preprocessing

    x, y = datasets.load_digits(return_X_y=True)
    x = preprocessing.scale(x)
    if ours:
        options = {"models": {"logistic": {"l1": 1}}, "cv": "none", "criteria": ["cv"], "as_is": True}
        seconds, fit = best_time(partial(mdlgui.select, x, y, task="classification", scale="none", **options))
        weights = fit._results.fits[0].model.weights
    else:
        saga = linear_model.LogisticRegression(l1_ratio=1, solver="saga", max_iter=10_000, random_state=0)
        with warnings.catch_warnings(action="ignore"):
            seconds, fit = best_time(partial(saga.fit, x, y))
        weights = fit.coef_
    objective = metrics.log_loss(y, fit.predict_proba(x), normalize=False) + np.abs(weights).sum()
    return seconds, peak_megabytes(), objective


def logistic_l1(alone):
    ours, saga = alone(run_l1, True), alone(run_l1, False)
    text = "{:.3g} s, {:.0f} MB, objective {:.2f}"
    yield ours[0] <= saga[0], f"{text.format(*ours)}; saga {text.format(*saga)}"
