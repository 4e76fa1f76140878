"""Paired tests against scipy, and which runs may be paired."""

import json

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_breast_cancer

import mdlgui
from mdlgui.cli import main
from mdlgui.engine.analysis.comparison import compare, conclusion
from mdlgui.engine.analysis.contenders import Contender, baseline_of, line_up, same_splits

X, Y = (part[::3] for part in load_breast_cancer(return_X_y=True))
X = X[:, :5]


def select(models=("knn", "naive-bayes"), x=X, y=Y, **options):
    return mdlgui.select(x, y, models=models, **{"cv": "stratified:5", "criteria": ["cv"]} | options)


def first(**options):
    return Contender(select(**options)._results, 0, "first")


@pytest.mark.parametrize(
    ("options", "side", "overlap"),
    [
        ({"score": "accuracy"}, "greater", 1 / 4),
        ({"repeats": 3}, "less", 1 / 4),
        ({"cv": "holdout:0.2", "repeats": 6, "score": "log-loss"}, "less", 38 / 152),
        ({"cv": "loo", "x": X[:60], "y": Y[:60], "score": "log-loss"}, "less", 1 / 59),
    ],
)
def test_p_values_equal_scipys(options, side, overlap):
    found = select([("knn", {"k": [1, 9]}), "naive-bayes", ("tree", {"depth": 1})], **options).to_dict()
    assert [(pair["a"] < 2, pair["b"]) for pair in found["comparisons"]] == [(True, 2), (True, 3), (False, 3)]
    for pair in found["comparisons"]:
        a, b = (np.array(found["candidates"][pair[key]]["splits"]) for key in "ab")
        t = (a - b).mean() / np.sqrt((a - b).var(ddof=1) * (1 / len(a) + overlap))
        assert (pair["t"], pair["p"]) == pytest.approx(tuple(stats.ttest_rel(a, b)))
        assert pair["p_a_better"] == pytest.approx(stats.ttest_rel(a, b, alternative=side).pvalue)
        assert pair["p_corrected"] == pytest.approx(2 * stats.t.sf(abs(t), len(a) - 1))


def test_the_heart_disease_figures(real_data, capsys):
    command = ["select", str(real_data / "heart-disease.csv"), "--model", "knn", "--model", "naive-bayes"]
    main(
        [
            *command,
            "--cv",
            "stratified:5",
            "--scale",
            "none",
            "--score",
            "accuracy",
            "--criteria",
            "cv",
            "--json",
        ]
    )
    found = json.loads(capsys.readouterr().out)
    figures = [*(one["validation"] for one in found["candidates"]), found["comparisons"][0]["p_a_better"]]
    assert figures == pytest.approx([0.65377, 0.83503, 0.99870], abs=5e-6)


def test_the_terminal_shows_the_tests(capsys):
    command = [
        "select",
        "builtin:wine",
        "--model",
        "tree",
        "depth=1",
        "--model",
        "naive-bayes",
        "--criteria",
        "cv",
    ]
    main([*command, "--json"])
    pair = json.loads(capsys.readouterr().out)["comparisons"][0]
    main(command)
    text = " ".join(capsys.readouterr().out.split())
    assert f"{pair['p_corrected']:#.5g}" in text and "Naive Bayes leads Decision tree (depth 1)" in text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cv": "holdout:0.3"}, "One split"),
        ({"models": ["knn", "knn"]}, "same on every split"),
        ({"cv": "loo", "score": "macro-f", "x": X[:40], "y": Y[:40]}, "too small"),
    ],
)
def test_without_a_test_the_json_holds_nulls_and_the_reason(options, words):
    (pair,) = select(**options).to_dict()["comparisons"]
    assert (pair["p"], pair["p_a_better"], pair["p_corrected"]) == (None, None, None)
    assert words in pair["conclusion"]


@pytest.mark.parametrize(
    "options",
    [
        {"scale": "none"},
        {"features": [1, 2]},
        {"seed": 1},
        {"cv": "kfold:5"},
        {"shuffle": False},
        {"repeats": 2},
        {"subsample": 100},
    ],
)
def test_runs_are_paired_exactly_when_their_splits_hold_the_same_rows(options):
    a, b = first(), first(models="naive-bayes", **options)
    rows = [[run.data.source_rows[s.validation].tolist() for s in run.study.plan] for run in (a.run, b.run)]
    assert same_splits(a.run, b.run) == (rows[0] == rows[1]) != isinstance(compare(a, b), str)


def test_the_conclusion_follows_the_corrected_test():
    results = select([("knn", {"k": [7, 9]}), "naive-bayes"])._results
    best, bayes = Contender(results, results.best_of(0), "Neighbours"), Contender(results, 2, "Bayes")
    clear = conclusion(baseline_of(results), best)
    assert (
        clear.startswith("Neighbours leads Baseline")
        and "you may conclude that" in clear
        and "flatters" in clear
    )
    assert compare(best, bayes).paired.p > 0.05 and "Chance could explain" in conclusion(best, bayes)


def test_the_ranking_takes_in_the_pinned_runs_of_the_same_problem():
    now, unscaled, other = (
        select("knn", **o)._results for o in ({}, {"scale": "none"}, {"score": "log-loss"})
    )
    field = line_up(now, 0, (unscaled, other, now), many=False)
    assert {one.label for one in field} == {
        "Nearest neighbours [standardised]",
        "Nearest neighbours [pin 1: unscaled]",
        "Baseline (commonest class)",
    }
    assert [one.validation for one in field] == sorted(one.validation for one in field)


@pytest.mark.parametrize(
    ("first", "second", "labels"),
    [
        ({"l2": 1000}, {}, ["Logistic regression (L2 λ = 1000)", "Logistic regression (L2 λ = 0)"]),
        (
            {"l2": [1, 2]},
            {"l1": [1, 2]},
            ["Logistic regression (L2 λ = 1)", "Logistic regression (L1 λ = 2)"],
        ),
        (
            {"l2": [1, 2]},
            {"l2": [3, 1]},
            ["Logistic regression (L2 λ = 1) #1", "Logistic regression (L2 λ = 1) #2"],
        ),
    ],
)
def test_two_grids_of_one_model_are_told_apart(first, second, labels):
    results = select([("logistic", first), ("logistic", second)])._results
    assert [results.label(0), results.label(-1)] == labels
