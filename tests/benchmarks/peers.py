"""The same work done by `mdlgui.select` and by scikit-learn, with the data already in memory."""

import sys
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import psutil

import mdlgui
from mdlgui.engine.experiment import DataRef
from mdlgui.files.sources import load_table

DEGREES, PENALTIES = range(1, 16), np.logspace(-8, 2, 30)
MNIST_PENALTIES, LASSO_PENALTIES = np.logspace(-2, 5, 20), np.logspace(0, 4, 100)
SIZES, COSTS, WIDTHS = list(range(25, 201, 25)), np.logspace(-2, 4, 7), np.logspace(-4, 0, 5)


def peak_megabytes():
    if sys.platform == "linux":
        with open("/proc/self/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1000
    memory = psutil.Process().memory_info()
    return getattr(memory, "peak_wset", memory.rss) / 1e6


def sine(rows):
    random = np.random.default_rng(0)
    x = random.uniform(size=(rows, 1))
    return x, np.sin(2 * np.pi * x[:, 0]) + 0.3 * random.standard_normal(rows)


def sparse():
    random = np.random.default_rng(0)
    x = random.standard_normal((5000, 100))
    return x, x[:, :15] @ random.standard_normal(15) + 2 * random.standard_normal(5000)


def two_classes(rows=1500):
    random = np.random.default_rng(0)
    x = random.standard_normal((rows, 20))
    score = x[:, :5].sum(axis=1) + 2 * x[:, 5] * x[:, 6] + random.standard_normal(rows)
    return x, (score > 0).astype(int)


def mnist(rows=60_000):
    table = load_table(DataRef("builtin:mnist"))
    y, test_y = (part.column(part.target).values.astype(int) for part in (table, table.test))
    x = np.resize(table.pixels, (rows, 784))  # beyond 60,000 rows, the images repeat
    return x, np.resize(y, rows), table.test.pixels, test_y


def notebook_mnist(rows=60_000):
    """As notebooks hold it."""
    x, y, *_ = mnist(rows)
    return x / np.float32(255), y


def validated(models, cv, x, y, *_, criteria=("cv",), **options):
    found = mdlgui.select(x, y, models=models, cv=cv, criteria=criteria, **options)
    return lambda: [candidate["validation"] for candidate in found.to_dict()["candidates"]]


def tested(models, x, y, test_x, test_y):
    found = mdlgui.select(x, y, models=models, cv="none", criteria=["cv"], test=(test_x, test_y))
    return lambda: [1 - candidate["test"] for candidate in found.to_dict()["candidates"]]


def folds(count):
    from sklearn.model_selection import KFold

    return KFold(count, shuffle=True, random_state=0)


def grid_search(x, y):
    from sklearn import linear_model, model_selection, pipeline, preprocessing

    steps = preprocessing.StandardScaler(), preprocessing.PolynomialFeatures(include_bias=False)
    grid = {"polynomialfeatures__degree": DEGREES, "ridge__alpha": PENALTIES}
    model = pipeline.make_pipeline(*steps, linear_model.Ridge())
    search = model_selection.GridSearchCV(model, grid, cv=folds(10), scoring="neg_mean_squared_error")
    return -search.fit(x, y).cv_results_["mean_test_score"]


def ridge_per_degree(x, y):
    from sklearn.linear_model import RidgeCV

    powers = ((x - x.mean()) / x.std()) ** np.arange(1, 16)
    searches = (RidgeCV(PENALTIES, store_cv_results=True).fit(powers[:, :d], y) for d in DEGREES)
    return np.concatenate([search.cv_results_.mean(axis=0) for search in searches])


def ridge_classifier(x, y, *_):
    from sklearn.linear_model import RidgeClassifierCV

    return 1 - RidgeClassifierCV(MNIST_PENALTIES, cv=5).fit(x, y).best_score_


def logistic(x, y, test_x, test_y):
    from sklearn.linear_model import LogisticRegression

    return LogisticRegression().fit(x, y).score(test_x, test_y)


def network(x, y, test_x, test_y):
    from sklearn.neural_network import MLPClassifier

    return MLPClassifier((256,), max_iter=10, random_state=0).fit(x, y).score(test_x, test_y)


def two_folds_and_refit(model, x, y, *_):
    from sklearn import linear_model, model_selection, neural_network

    estimator = {
        "logistic": linear_model.LogisticRegression(),
        "network": neural_network.MLPClassifier((256,), max_iter=10, random_state=0),
    }[model]
    error = 1 - model_selection.cross_val_score(estimator, x, y, cv=folds(2)).mean()
    estimator.fit(x, y)
    return error


def no_worse(ours, theirs):
    return ours[0] <= theirs + 0.002, f"error {ours[0]:.4f} against {theirs:.4f}"


def neighbours(x, y, test_x, test_y):
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(5).fit(x, y).score(test_x, test_y)


def trees(x, y, *_):
    from sklearn.model_selection import GridSearchCV
    from sklearn.tree import DecisionTreeClassifier

    search = GridSearchCV(DecisionTreeClassifier(random_state=0), {"max_depth": range(1, 21)}, cv=folds(5))
    return 1 - search.fit(x, y).cv_results_["mean_test_score"]


def searched(estimator, grid, x, y):
    from sklearn import ensemble, model_selection, svm

    model = getattr(svm if estimator == "SVC" else ensemble, estimator)(random_state=0)
    search = model_selection.GridSearchCV(model, grid, cv=folds(5))
    return 1 - search.fit(x, y).cv_results_["mean_test_score"]


def against_grid_search(models, estimator, grid, target):
    ours = partial(validated, models, "kfold:5", scale="none")
    agree = near(np.array, 1e-3, "least error")
    return Case(two_classes, ours, partial(searched, estimator, grid), agree, target)


def lasso(x, y, tol=1e-4):
    from sklearn.linear_model import LassoCV

    # Its alpha is λ / (2 · training rows), and it lists the largest first.
    return (
        LassoCV(alphas=LASSO_PENALTIES / (2 * 4500), cv=folds(10), tol=tol)
        .fit(x, y)
        .mse_path_.mean(axis=1)[::-1]
    )


def within(share):
    def agree(ours, theirs):
        gap = np.max(np.abs(np.divide(ours, theirs) - 1))
        return gap <= share, f"scores differ by at most {gap:.1e} of themselves"

    return agree


def near(pick, gap, what):
    def agree(ours, theirs):
        found = np.max(np.abs(pick(ours) - theirs))
        return found <= gap, f"{what} {np.min(pick(ours)):.4f} against {np.min(theirs):.4f}"

    return agree


def reaches(accuracy):
    return lambda ours, theirs: (ours[0] >= accuracy, f"accuracy {ours[0]:.4f} against {theirs:.4f}")


@dataclass(frozen=True)
class Case:
    data: Callable
    ours: Callable
    peer: Callable
    agree: Callable
    target: float
    exact: Callable | None = None  # untimed, where the peer's defaults stop short of the answer


GRID = {"polynomial": {"degree": DEGREES, "l2": PENALTIES}}
LEAST_SQUARES = {"least-squares": {"l2": MNIST_PENALTIES}}
NETWORK = {"network": {"hidden": 256, "epochs": 10}}
CASES = {
    "grid": Case(partial(sine, 1000), partial(validated, GRID, 10), grid_search, within(1e-5), 700),
    "grid-criteria": Case(
        partial(sine, 1000), partial(validated, GRID, 10, criteria=None), grid_search, within(1e-5), 50
    ),
    "leave-one-out": Case(
        partial(sine, 100_000), partial(validated, GRID, "loo"), ridge_per_degree, within(1e-5), 6
    ),
    "least-squares": Case(
        mnist,
        partial(validated, LEAST_SQUARES, "stratified:5", shuffle=False),
        ridge_classifier,
        near(min, 2e-4, "least error"),
        35,
    ),
    "least-squares-float": Case(
        notebook_mnist,
        partial(validated, LEAST_SQUARES, "stratified:5", shuffle=False, scale="none"),
        ridge_classifier,
        near(min, 2e-4, "least error"),
        1,
    ),
    "logistic": Case(mnist, partial(tested, "logistic"), logistic, reaches(0.925), 10),
    "logistic-folds": Case(
        mnist,
        partial(validated, "logistic", "kfold:2"),
        partial(two_folds_and_refit, "logistic"),
        no_worse,
        15,
    ),
    "logistic-float": Case(
        notebook_mnist,
        partial(validated, "logistic", "kfold:2", scale="none"),
        partial(two_folds_and_refit, "logistic"),
        no_worse,
        1,
    ),
    "network": Case(mnist, partial(tested, NETWORK), network, reaches(0.98), 1.5),
    "network-folds": Case(
        mnist, partial(validated, NETWORK, "kfold:2"), partial(two_folds_and_refit, "network"), no_worse, 1
    ),
    "neighbours": Case(
        mnist,
        partial(tested, {"knn": {"k": range(1, 16)}}),
        neighbours,
        near(lambda ours: ours[4], 2e-4, "accuracy at k = 5"),
        1.4,
    ),
    # scikit-learn breaks ties between pixels at random, so deep trees agree only as two of its seeds do.
    "trees": Case(
        partial(mnist, 10_000),
        partial(validated, {"tree": {"depth": range(1, 21)}}, "kfold:5"),
        trees,
        near(np.array, 0.01, "least error"),
        10,
    ),
    "lasso": Case(
        sparse,
        partial(validated, {"linear": {"l1": LASSO_PENALTIES}}, 10, scale="none"),
        lasso,
        within(1e-9),
        1,
        partial(lasso, tol=1e-12),
    ),
    "forest": against_grid_search(
        {"forest": {"trees": SIZES}}, "RandomForestClassifier", {"n_estimators": SIZES}, 3
    ),
    "boosting": against_grid_search(
        {"boosting": {"rounds": SIZES}}, "GradientBoostingClassifier", {"n_estimators": SIZES}, 3.5
    ),
    "svm": against_grid_search(
        {"svm": {"c": COSTS, "gamma": WIDTHS}}, "SVC", {"C": COSTS, "gamma": WIDTHS}, 2
    ),
}


def best_time(work):
    """Short work is repeated for about three seconds, which also leaves out what it imports."""
    times = []
    while sum(times) < 3:
        started = time.perf_counter()
        answer = work()
        times.append(time.perf_counter() - started)
    return min(times), answer


def run_ours(name):
    case = CASES[name]
    seconds, answer = best_time(partial(case.ours, *case.data()))
    return seconds, peak_megabytes(), answer()


def run_peer(name):
    from sklearn import linear_model, model_selection, neighbors, neural_network, tree  # noqa: F401

    warnings.simplefilter("ignore")
    case = CASES[name]
    # float32 pixels are the peer's fastest honest input.
    data = [part / np.float32(255) if part.dtype == np.uint8 else part for part in case.data()]
    seconds, answer = best_time(partial(case.peer, *data))
    return seconds, peak_megabytes(), case.exact(*data) if case.exact else answer


def race(name, alone):
    (ours, our_peak, answer), (theirs, their_peak, expected) = alone(run_ours, name), alone(run_peer, name)
    agreed, words = CASES[name].agree(answer, expected)
    target, ratio = CASES[name].target, theirs / ours
    yield (
        ratio >= target,
        (
            f"{ratio:,.1f}x (target {target}x): {ours:.3g} s, {our_peak:.0f} MB; "
            f"peer {theirs:.3g} s, {their_peak:.0f} MB"
        ),
    )
    yield bool(agreed), words
