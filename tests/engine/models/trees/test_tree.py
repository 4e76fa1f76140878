"""Decision trees against scikit-learn, scipy's tests and exhaustive search."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.datasets import make_classification, make_friedman1
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.models.trees import columns, impurity, pruning
from mdlgui.engine.models.trees import sklearn_ties as drawn_ties
from mdlgui.engine.run.candidates import list_candidates
from tests.engine.models.fitted_paths import fit, fit_path

X, Y = make_classification(2500, 6, n_informative=5, n_redundant=0, n_classes=4, flip_y=0.1, random_state=0)
FRIEDMAN = make_friedman1(1500, 6, noise=1, random_state=0)


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_classes_match_scikit_learn_at_every_depth(criterion):
    grid = [{"depth": depth, "min_leaf": 60, "impurity": criterion} for depth in (1, 2, 3, 5, None)]
    trees = fit_path("tree", X[:2000], Y[:2000], grid)
    for params, tree in zip(grid, trees, strict=True):
        peer = DecisionTreeClassifier(
            criterion=criterion, max_depth=params["depth"], min_samples_leaf=60, random_state=0
        )
        peer.fit(X[:2000], Y[:2000])
        np.testing.assert_allclose(tree.outputs(X), peer.predict_proba(X))
        np.testing.assert_allclose(
            np.sort(tree.nodes.impurity[tree.kept()]), np.sort(peer.tree_.impurity), atol=1e-12
        )
        assert tree.nodes is trees[0].nodes


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("seed", [0, 42])
def test_drawn_ties_give_scikit_learns_very_tree(criterion, seed):
    x = np.column_stack([X[:, :4].round(), np.ones(len(X)), X[:, 0] > 0, X[:, 1].round()])
    settings = [(2, 1, 0), (5, 1, 0), (None, 1, 0), (None, 3, 0), (6, 1, 0.00713)]
    common = {"impurity": criterion, "ties": "scikit-learn"}
    grid = [dict(zip(("depth", "min_leaf", "ccp_alpha"), row, strict=True)) | common for row in settings]
    trees = fit_path("tree", x[:200], Y[:200], grid, seed=seed)
    for (depth, leaf, alpha), tree in zip(settings, trees, strict=True):
        options = {"max_depth": depth, "min_samples_leaf": leaf, "ccp_alpha": alpha, "random_state": seed}
        peer = DecisionTreeClassifier(criterion=criterion, **options).fit(x[:200], Y[:200])
        np.testing.assert_allclose(tree.outputs(x), peer.predict_proba(x))


def test_one_grown_tree_serves_every_min_split():
    x, y = FRIEDMAN[0][:400], FRIEDMAN[1][:400]
    trees = fit_path("tree", x, y, [{"min_split": rows} for rows in (2, 30, 31, 400, 401)])
    for rows, tree in zip((2, 30, 31, 400, 401), trees, strict=True):
        peer = DecisionTreeRegressor(min_samples_split=rows, random_state=0).fit(x, y)
        np.testing.assert_allclose(tree.outputs(x), peer.predict(x))
        assert tree.nodes is trees[0].nodes


def test_drawn_ties_are_refused_where_they_cannot_be_followed(monkeypatch):
    grid = [{"ties": "scikit-learn"}, {"depth": 1}]
    assert "rounding" in fit_path("tree", *FRIEDMAN, grid)[0].reason
    monkeypatch.setattr(drawn_ties, "MOST_VALUES", 1000)
    refused, stump = fit_path("tree", X, Y, grid)
    assert "up to 1,000" in refused.reason and stump.leaves.sum() == 2


def test_numbers_match_scikit_learn_thresholds_and_all():
    x, y = FRIEDMAN
    tree = fit("tree", x[:1000], y[:1000], min_leaf=10)
    peer = DecisionTreeRegressor(min_samples_leaf=10, random_state=0).fit(x[:1000], y[:1000])
    np.testing.assert_allclose(tree.outputs(x), peer.predict(x))
    ours, theirs = tree.nodes.threshold[tree.nodes.left >= 0], peer.tree_.threshold[peer.tree_.feature >= 0]
    assert sorted(ours) == sorted(theirs)


def test_inputs_are_rounded_to_float32_as_in_scikit_learn():
    x = np.array([[0.0], [1e-8], [0.1], [0.3], [1.0], [1.0 + 1e-9], [2**24], [2**24 + 1], [2**24 + 2]])
    y = np.arange(9.0) ** 2
    queries = np.vstack([x, (x[1:] + x[:-1]) / 2, np.nextafter((x[1:] + x[:-1]) / 2, np.inf)])
    np.testing.assert_allclose(
        fit("tree", x, y).outputs(queries), DecisionTreeRegressor().fit(x, y).predict(queries)
    )


def spread(y, criterion):
    if criterion == "variance":
        return y.var() * len(y)
    shares = np.bincount(y) / len(y)
    return len(y) * (stats.entropy(shares, base=2) if criterion == "entropy" else 1 - shares @ shares)


@given(st.integers(0, 10**6), st.sampled_from(["gini", "entropy", "variance"]), st.integers(1, 3))
def test_every_split_is_the_best_by_exhaustive_search(seed, criterion, min_leaf):
    random = np.random.default_rng(seed)
    x, y = random.integers(-2, 3, (20, 3)).astype(float), random.integers(0, 3, 20)
    y = y.astype(float) if criterion == "variance" else y
    nodes = fit(
        "tree", x, y, min_leaf=min_leaf, impurity="entropy" if criterion == "entropy" else "gini"
    ).nodes
    members = {0: np.arange(20)}
    for node, left in enumerate(nodes.left):
        rows, options = members[node], {}
        assert nodes.rows[node] == len(rows)
        for column, values in enumerate(x[rows].T):
            for low, high in itertools.pairwise(np.unique(values)):
                sides = rows[values <= low], rows[values > low]
                if min(map(len, sides)) >= min_leaf:
                    options[column, (low + high) / 2] = (
                        round(sum(spread(y[s], criterion) for s in sides), 9),
                        sides,
                    )
        assert (left >= 0) == (bool(options) and np.ptp(y[rows]) > 0)
        if left >= 0:
            best = min(options, key=lambda split: options[split][0])  # the first of equals
            assert (nodes.column[node], nodes.threshold[node]) == best
            members[left], members[left + 1] = options[best][1]


def test_the_size_of_the_blocks_changes_nothing(monkeypatch):
    x = X[:300].round(1)
    whole = fit("tree", x, Y[:300]).nodes
    monkeypatch.setattr(columns, "BLOCK_ENTRIES", 100)
    monkeypatch.setattr(impurity, "HISTOGRAM_CELLS", 50)
    pieces = fit("tree", x, Y[:300]).nodes
    np.testing.assert_array_equal(whole.column, pieces.column)
    np.testing.assert_array_equal(whole.threshold, pieces.threshold)


@pytest.mark.parametrize(("factor", "offset"), [(1e-30, 0), (1e90, 0), (1, 1e9)])
def test_the_targets_unit_does_not_change_the_splits(factor, offset):
    x, y = FRIEDMAN[0][:200], FRIEDMAN[1][:200].round()
    plain, moved = (fit("tree", x, target, min_leaf=5).nodes for target in (y, y * factor + offset))
    np.testing.assert_array_equal(plain.threshold, moved.threshold)


def test_inputs_beyond_float32_get_a_reason():
    assert "Scale the inputs" in fit("tree", [[0], [1e60]], np.array([0, 1])).reason
    assert not isinstance(fit("tree", [[-3e38], [3e38]], np.array([0, 1])), Failure)


@pytest.mark.parametrize(
    ("kind", "data"), [(DecisionTreeClassifier, (X, Y)), (DecisionTreeRegressor, FRIEDMAN)]
)
def test_cost_complexity_matches_scikit_learn_at_its_own_critical_strengths(kind, data):
    x, y = data[0][:600], data[1][:600]
    alphas = kind(min_samples_leaf=20, random_state=0).cost_complexity_pruning_path(x, y).ccp_alphas
    alphas = [*alphas, *(alphas[-4:] * 0.999)]
    trees = fit_path("tree", x, y, [{"min_leaf": 20, "ccp_alpha": alpha} for alpha in alphas])
    for alpha, tree in zip(alphas, trees, strict=True):
        peer = kind(min_samples_leaf=20, ccp_alpha=alpha, random_state=0).fit(x, y)
        assert tree.leaves.sum() == peer.get_n_leaves()
        np.testing.assert_allclose(tree.outputs(x), getattr(peer, "predict_proba", peer.predict)(x))


def test_a_strength_that_spoils_a_comparison_of_prunings_is_pointed_out():
    grid = [{"prune": prune, "ccp_alpha": 0.01} for prune in ("none", "cost-complexity")]
    assert [bool(tree.caution) for tree in fit_path("tree", X[:50], Y[:50], grid)] == [True, False]


def test_p_values_are_those_of_the_chi_square_and_t_tests():
    nodes = fit("tree", X[:200], Y[:200], depth=4).nodes
    found = pruning.p_values(nodes)
    for fork in np.concatenate(nodes.forks):
        table = nodes.value[nodes.left[fork] + np.arange(2)][:, nodes.value[fork] > 0]
        assert found[fork] == pytest.approx(stats.chi2_contingency(table, correction=False).pvalue)
    x, y = FRIEDMAN[0][:30], FRIEDMAN[1][:30]
    stump = fit("tree", x, y, depth=1).nodes
    left = stump.tips(x) == 1
    assert pruning.p_values(stump)[0] == pytest.approx(stats.ttest_ind(y[left], y[~left]).pvalue)


def test_growth_stops_at_the_first_split_that_is_not_significant():
    tree = fit("tree", X[:300], Y[:300], significance=0.001)
    p = pruning.p_values(tree.nodes)
    assert (p[tree.kept() & ~tree.leaves] <= 0.001).all()
    assert (p[tree.leaves & (tree.nodes.left >= 0)] > 0.001).all()
    assert 1 < tree.leaves.sum() < (tree.nodes.left < 0).sum()


def subtrees(nodes, node=0):
    """Every way of pruning, as (leaves, forks)."""
    yield [node], []
    if (left := nodes.left[node]) >= 0:
        for a, b in itertools.product(subtrees(nodes, left), subtrees(nodes, left + 1)):
            yield a[0] + b[0], [node, *a[1], *b[1]]


def test_reduced_error_gives_the_smallest_of_the_subtrees_that_err_least():
    nodes = fit("tree", X[:100], Y[:100], depth=4).nodes
    x, y = X[100:160], Y[100:160]

    def mistakes(leaves):
        reached = nodes.tips(x)
        while not (arrived := np.isin(reached, leaves)).all():
            reached = np.where(arrived, reached, nodes.parent[reached])
        return (nodes.value[reached].argmax(axis=1) != y).sum(), len(leaves)

    found = pruning.cheapest(nodes, nodes.left < 0, pruning.held_out_losses(nodes, x, y))
    assert sorted(min((leaves for leaves, _ in subtrees(nodes)), key=mistakes)) == list(np.flatnonzero(found))


def test_reduced_error_grows_on_two_thirds_of_each_class():
    y = np.repeat([0, 1, 2], [30, 60, 9])
    assert fit("tree", X[:99], y, prune="reduced-error").nodes.value[0].tolist() == [20, 40, 6]


def test_mdl_gives_the_subtree_with_the_shortest_description():
    tree = fit("tree", X[:400], Y[:400], depth=4, prune="mdl")
    nodes = tree.nodes

    def leaf_bits(leaf):  # the classes sent one by one, each by the counts so far plus a half
        sent = [seen + 0.5 for count in nodes.value[leaf] for seen in range(count)]
        return 1 + sum(math.log2((position + 2) / share) for position, share in enumerate(sent))

    as_leaf = [leaf_bits(node) for node in range(len(nodes.left))]
    best, _ = min(
        subtrees(nodes),
        key=lambda s: (
            sum(as_leaf[n] for n in s[0]) + sum(1 + math.log2(6 * (nodes.rows[n] - 1)) for n in s[1])
        ),
    )
    assert sorted(best) == list(np.flatnonzero(tree.leaves))
    assert 2 < len(best) < 16


@pytest.mark.parametrize("prune", ["reduced-error", "cost-complexity", "mdl"])
@pytest.mark.parametrize("task", ["regression", "classification"])
def test_pruning_finds_the_structure_under_the_noise(prune, task):
    random = np.random.default_rng(1)
    x = random.uniform(size=(3000, 4))
    truth = (x[:, 0] > 0.4) & (x[:, 1] > 0.3)
    y = (
        truth + random.normal(0, 0.4, 3000)
        if task == "regression"
        else (truth ^ (random.random(3000) < 0.15)) * 1
    )
    full, pruned = fit_path("tree", x[:400], y[:400], [{}, {"prune": prune}])

    def error(tree):
        outputs = tree.outputs(x[400:])
        return np.mean(np.square((outputs if task == "regression" else outputs.argmax(axis=1)) - truth[400:]))

    assert 3 <= pruned.leaves.sum() < full.leaves.sum() / 4
    assert error(pruned) < error(full) / 2


def test_an_unpruned_tree_counts_as_the_most_complex():
    candidates = list_candidates((ModelGrid.of("tree", prune="none,mdl,reduced-error"),))
    assert [candidate.complexity for candidate in candidates] == [2, 0, 1]


def test_a_tree_of_depth_zero_answers_with_the_whole_sample():
    np.testing.assert_allclose(fit("tree", X, Y, depth=0).outputs(X[:1])[0], np.bincount(Y) / len(Y))
