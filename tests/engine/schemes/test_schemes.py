import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import model_selection as peer
from sklearn.utils import resample

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.schemes import SCHEMES, plan_splits
from mdlgui.engine.schemes.scheme import Rows

seeds = st.integers(0, 2**32 - 1)


@st.composite
def labels(draw):
    sizes = draw(st.lists(st.integers(6, 30), min_size=2, max_size=5))
    return np.random.default_rng(draw(seeds)).permutation(np.repeat(np.arange(len(sizes)), sizes))


def plan(y, cv, **options):
    return plan_splits(Experiment(cv=cv, **options), Rows(y, tuple("abcde"[: y.max() + 1])))


def listed(splits):
    return [(train.tolist(), held.tolist()) for train, held in splits]


@given(labels(), st.integers(2, 6), st.integers(1, 3), seeds)
def test_repeated_folds_hold_scikit_learns_rows(y, folds, repeats, seed):
    for name, theirs in (("kfold", peer.RepeatedKFold), ("stratified", peer.RepeatedStratifiedKFold)):
        expected = theirs(n_splits=folds, n_repeats=repeats, random_state=seed).split(y, y)
        assert listed(plan(y, f"{name}:{folds}", seed=seed, repeats=repeats)) == listed(expected)


@given(labels(), st.integers(2, 6), seeds, st.booleans())
def test_folds_hold_scikit_learns_rows(y, folds, seed, shuffle):
    for name, theirs in (("kfold", peer.KFold), ("stratified", peer.StratifiedKFold)):
        expected = theirs(folds, shuffle=shuffle, random_state=seed if shuffle else None).split(y, y)
        assert listed(plan(y, f"{name}:{folds}", seed=seed, shuffle=shuffle)) == listed(expected)


@given(labels(), st.sampled_from([0.2, 0.25, 0.3, 1 / 3, 0.5, 0.7]), seeds, st.booleans())
def test_holdouts_hold_train_test_splits_rows(y, share, seed, stratified):
    rows = np.arange(len(y))
    expected = peer.train_test_split(
        rows, test_size=share, random_state=seed, stratify=y if stratified else None
    )
    assert listed(plan(y, f"{'stratified-' * stratified}holdout:{share}", seed=seed)) == listed([expected])


@pytest.mark.parametrize("share", [0.1, 0.3, 0.5])
def test_repeated_holdouts_are_shuffle_splits(share):
    y = np.arange(47) % 3
    for name, theirs in (("holdout", peer.ShuffleSplit), ("stratified-holdout", peer.StratifiedShuffleSplit)):
        expected = theirs(4, test_size=share, random_state=5).split(y, y)
        assert listed(plan(y, f"{name}:{share}", seed=5, repeats=4)) == listed(expected)


@pytest.mark.parametrize(("cv", "held"), [("loo", 1), ("leave-out:2", 2), ("complete:3", 3)])
def test_exhaustive_schemes_list_every_subset(cv, held):
    y = np.arange(9) % 2
    assert listed(plan(y, cv)) == listed(peer.LeavePOut(held).split(y))
    assert plan(y, cv).count == math.comb(9, held)


@pytest.mark.parametrize("name", SCHEMES)
def test_every_scheme_counts_its_splits_and_keeps_them_disjoint(name):
    y = np.arange(20) % 2
    ours = plan(y, name, sample_splits=50)
    splits = listed(ours)
    assert len(splits) == ours.count
    assert splits == listed(ours)
    assert len({tuple(held) for _, held in splits}) == len(splits)
    for train, held in splits:
        assert not set(train) & set(held)
        assert not ours.scheme.complementary or sorted(train + held) == list(range(20))
        assert 0 < len(held) <= (len(y) if name == "bootstrap" else ours.held_out)


@pytest.mark.parametrize(
    ("cv", "words"),
    [
        ("kfold:500", "more folds"),
        ("kfold:1", "at least 2 folds"),
        ("kfold:2.5", "will not do"),
        ("stratified:60", "Every class has fewer than 60 rows"),
        ("leave-out:8", "random sample"),
        ("complete:2", "random sample"),
        ("holdout:30", "between 0 and 1"),
        ("jackknife", "not a validation scheme"),
    ],
)
def test_an_impossible_scheme_names_its_cause(cv, words):
    with pytest.raises(InputError, match=words):
        plan(np.repeat([0, 1, 2], [50, 50, 4]), cv)


@given(labels(), st.integers(2, 4), seeds, st.booleans())
def test_groups_hold_scikit_learns_rows(y, folds, seed, shuffle):
    groups = np.random.default_rng(seed).permutation(np.arange(len(y)) % 9 * (np.arange(len(y)) % 5 > 0))
    mixing = {"shuffle": shuffle, "random_state": seed if shuffle else None}
    splitters = {
        f"kfold:{folds}": peer.GroupKFold(folds, **mixing),
        f"stratified:{folds}": peer.StratifiedGroupKFold(folds, **mixing),
        "loo": peer.LeaveOneGroupOut(),
    }
    if shuffle:
        splitters["holdout:0.3"] = peer.GroupShuffleSplit(1, test_size=0.3, random_state=seed)
    for cv, splitter in splitters.items():
        ours = plan_splits(Experiment(cv=cv, seed=seed, shuffle=shuffle), Rows(y, tuple("abcde"), groups))
        theirs = listed(splitter.split(y, y, groups))
        if all(held for _, held in theirs):  # it may leave a fold empty, and we never do
            assert listed(ours) == theirs


@given(labels(), st.integers(2, 8), seeds)
def test_forward_splits_and_resamples_are_scikit_learns(y, count, seed):
    assert listed(plan(y, f"forward:{count}")) == listed(peer.TimeSeriesSplit(count).split(y))
    drawn, left_out = next(iter(plan(y, f"bootstrap:{count}", seed=seed)))
    assert drawn.tolist() == resample(list(range(len(y))), random_state=seed)
    assert set(left_out) == set(range(len(y))) - set(drawn)


@pytest.mark.filterwarnings("ignore:The least populated class")
def test_a_class_smaller_than_the_folds_warns_and_runs():
    y = np.repeat([0, 1], [20, 3])
    ours = plan(y, "stratified:5")
    assert "only 3 rows" in ours.warnings[0]
    assert listed(ours) == listed(peer.StratifiedKFold(5, shuffle=True, random_state=0).split(y, y))
