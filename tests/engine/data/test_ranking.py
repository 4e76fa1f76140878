"""Feature ranking against scikit-learn and brute force, and the proof that it leaks nothing."""

import numpy as np
import pytest
from scipy import stats
from sklearn import feature_selection as peer
from sklearn.datasets import load_diabetes, load_wine
from sklearn.model_selection import KFold, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

import mdlgui
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.data.mutual_information import mutual_information
from mdlgui.engine.data.ranking import rank_inputs
from mdlgui.engine.fitting.family import Training

METHODS = ["anova", "mutual-information", "forward"]
WINE, DIABETES = load_wine(return_X_y=True), load_diabetes(return_X_y=True)
both_tasks = pytest.mark.parametrize(("x", "y"), [WINE, DIABETES], ids=["classes", "numbers"])


def ranked(x, y, method, count=None, levels=()):
    """Each of `levels` is a category, put after the numbers."""
    parts = [*x.T[:, :, None], *(np.eye(level.max() + 1)[level] for level in levels)]
    source = np.arange(len(parts)).repeat([part.shape[1] for part in parts])
    spans = [tuple(source.searchsorted([at, at + 1])) for at in range(x.shape[1], len(parts))]
    classes = y.max() + 1 if y.dtype.kind == "i" else 0
    training = Training(np.hstack(parts), y, classes, one_hot=tuple(spans))
    return rank_inputs(training, source, method, count or len(parts)).tolist()


@both_tasks
def test_anova_ranks_as_the_f_statistic_does(x, y):
    scores = (peer.f_classif if y.dtype.kind == "i" else peer.f_regression)(x, y)[0]
    assert ranked(x, y, "anova") == np.argsort(-scores).tolist()


def test_equal_inputs_are_kept_as_select_k_best_keeps_them():
    x = WINE[0][:, [6, 6, 2, 6]]
    assert sorted(ranked(x, WINE[1], "anova", 2)) == list(
        peer.SelectKBest(k=2).fit(x, WINE[1]).get_support(True)
    )


def test_p_values_too_small_to_tell_apart_still_rank():
    random = np.random.default_rng(0)
    y = random.normal(size=3000)
    assert ranked(y[:, None] + random.normal(size=(3000, 3)) * [0.2, 0.1, 0.3], y, "anova") == [1, 0, 2]


@both_tasks
def test_anova_ranks_categories_among_numbers_by_p_value(x, y):
    x, y, random = x[::4], y[::4], np.random.default_rng(0)
    levels = [np.digitize(x[:, at], np.quantile(x[:, at], [0.3, 0.7])) for at in range(2, 6)]
    levels.append(random.permutation(len(y)) % 15)
    if y.dtype.kind == "i":
        tables = [stats.contingency.crosstab(level, y).count for level in levels]
        p = [*peer.f_classif(x, y)[1], *(stats.chi2_contingency(table).pvalue for table in tables)]
    else:
        groups = [[y[level == value] for value in set(level)] for level in levels]
        p = [*peer.f_regression(x, y)[1], *(stats.f_oneway(*group).pvalue for group in groups)]
    assert ranked(x, y, "anova", levels=levels) == np.argsort(p).tolist()


@both_tasks
@pytest.mark.parametrize("seed", [0, 7])
def test_mutual_information_is_scikit_learns_for_the_same_seed(x, y, seed):
    x = np.column_stack([x[:, :6], x[:, 0] > np.median(x[:, 0]), np.arange(len(y)) % 3])
    discrete, classes = np.arange(8) >= 6, y.dtype.kind == "i"
    estimate = peer.mutual_info_classif if classes else peer.mutual_info_regression
    expected = estimate(x, y, discrete_features=discrete, random_state=seed)
    np.testing.assert_allclose(mutual_information(x, discrete, y, classes, seed, SILENT), expected, atol=1e-9)


def test_mutual_information_sees_what_a_straight_line_cannot():
    random = np.random.default_rng(0)
    x = random.uniform(-1, 1, (300, 3))
    y = np.cos(6 * x[:, 1]) + 0.5 * x[:, 2]
    assert (ranked(x, y, "anova", 1), ranked(x, y, "mutual-information", 1)) == ([2], [1])


@both_tasks
@pytest.mark.parametrize("padding", [0, 300])
def test_forward_adds_the_input_that_most_lowers_the_squared_error(x, y, padding):
    targets = np.eye(3)[y] if y.dtype.kind == "i" else y

    def error(columns):
        design = np.column_stack([np.ones(len(y)), x[:, columns]])
        return np.square(targets - design @ np.linalg.lstsq(design, targets)[0]).sum()

    chosen = []
    for _ in range(6):
        chosen.append(min(set(range(x.shape[1])) - set(chosen), key=lambda at: error([*chosen, at])))
    assert ranked(np.column_stack([x, np.ones((len(y), padding))]), y, "forward", 6) == chosen


def test_forward_passes_over_a_copy_and_takes_a_category_whole():
    random = np.random.default_rng(0)
    x, level = random.normal(size=(200, 3)), random.integers(0, 3, 200)
    x[:, 1] = 2 * x[:, 0]
    y = 5 * x[:, 0] + np.array([0, 3, -3])[level] + 0.5 * x[:, 2]
    assert ranked(x, y, "forward", levels=[level]) == [0, 3, 2, 1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "y", [[0], [1, 1, 1], [0, 2], [0, 1, 0, 1], [2.0], [2.0, 2.0, 2.0], [1.0, 2.0, 4.0, 8.0]]
)
def test_every_input_is_ranked_once_however_few_the_rows(method, y):
    x = np.column_stack([np.random.default_rng(0).normal(size=(len(y), 5)), np.full(len(y), 0.1)])
    levels = [np.zeros(len(y), int), np.arange(len(y))]
    assert sorted(ranked(x, np.array(y), method, levels=levels)) == list(range(8))


def test_selection_inside_the_splits_matches_a_pipeline():
    found = mdlgui.select(
        *WINE, models={"naive-bayes": {"keep": [1, 3, 8]}}, cv="kfold:5", scale="none", criteria="cv"
    )
    for candidate in found.to_dict()["candidates"]:
        pipeline = make_pipeline(peer.SelectKBest(k=candidate["params"]["keep"]), GaussianNB())
        accuracy = cross_val_score(pipeline, *WINE, cv=KFold(5, shuffle=True, random_state=0))
        np.testing.assert_allclose(candidate["splits"], 1 - accuracy, atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_selecting_from_pure_noise_scores_near_chance(method):
    x, y = np.random.default_rng(0).normal(size=(60, 2000)), np.arange(60) % 2

    def error(x, **selection):
        found = mdlgui.select(x, y, models={"naive-bayes": selection}, cv="stratified:3", criteria="cv")
        return found.to_dict()["candidates"][0]["validation"]

    assert 0.35 <= error(x, keep=10, rank=method) <= 0.65
    if method == "anova":  # what a leak would look like: the inputs chosen beforehand, on all the rows
        assert error(x[:, ranked(x, y, method, 10)]) < 0.3
