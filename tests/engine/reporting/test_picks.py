"""A criterion speaks only of what it scored and could tell apart, and a standard error of what is known."""

import numpy as np
import pytest
from sklearn.datasets import load_diabetes, load_iris

import mdlgui
from mdlgui.engine.reporting.picks import in_sentences, pick_of, second_opinions

RANDOM = np.random.default_rng(0)
X = RANDOM.uniform(-1, 1, 60)
T = (4 * X**3 - 3 * X + RANDOM.normal(0, 0.1, 60)).round(3)


def test_a_criterion_that_scored_one_candidate_has_no_opinion():
    selection = mdlgui.select(*load_iris(return_X_y=True), models={"knn": {"k": [1, 99]}, "naive-bayes": {}})
    pick = pick_of(selection._results, "mdl")
    assert (pick.index, pick.status, pick.brief) == (None, "partial", "scored 1 of 3")
    assert selection.to_dict()["scored"]["mdl"] == 1
    assert "Two-part code agrees" not in selection.to_dict()["verdict"]


def test_nor_does_it_choose_without_validation():
    found = mdlgui.select(X, T, models={"knn": {"k": 3}, "linear": {"l2": 0}}, cv="none").to_dict()
    assert found["selected"] | {"by": "prequential", "index": 0} == found["selected"]


def test_a_criterion_that_skipped_the_winner_neither_agrees_nor_disagrees():
    selection = mdlgui.select(X, T, models={"knn": {"k": 3}, "polynomial": {"degree": [0, 1]}})
    pick = pick_of(selection._results, "bic")
    assert pick.status == "partial" and "scored 2 of 3 candidates, and not the winner" in pick.sentence


def test_equal_values_are_reported_as_ties():
    selection = mdlgui.select(*load_diabetes(return_X_y=True), models={"linear": {"l2": [1e-6, 1e-4, 1e4]}})
    found = selection.to_dict()
    assert (found["choice"]["mdl"], found["ties"]["mdl"], found["ties"]["evidence"]) == (1, [0], [])
    assert pick_of(selection._results, "mdl").sentence.startswith("MDL cannot separate")


def test_criteria_that_say_the_same_share_a_sentence():
    results = mdlgui.select(X, T, models={"polynomial": {"degree": [1, 3]}})._results
    assert in_sentences(second_opinions(results)) == ["MDL, the evidence, AIC, AICc and BIC agree."]


@pytest.mark.parametrize("asked", [None, ["aic", "textbook"]])
def test_a_cautioned_criterion_is_quoted_only_on_request(asked):
    selection = mdlgui.select(X, T, models={"network": {"hidden": [1, 2], "epochs": 3}}, cv=2, criteria=asked)
    quoted = {pick.name for pick in second_opinions(selection._results)}
    assert quoted & {"aic", "bic", "textbook"} == set(asked or ())
    assert {"aic", "textbook"} <= selection.to_dict()["cautions"].keys()


@pytest.mark.parametrize(
    ("options", "worth"),
    [
        ({"cv": "kfold:7"}, 7),
        ({"cv": "kfold:7", "repeats": 20}, 6 * 140 / 139),
        ({"cv": "holdout:0.25", "repeats": 3}, 3),
        ({"cv": "holdout:0.25", "repeats": 30}, 3 * 30 / 29),
        ({"cv": "leave-out:2", "sample_splits": 200}, 29 * 200 / 199),
    ],
)
def test_splits_count_until_every_row_has_been_held_out(options, worth):
    (found,) = mdlgui.select(X, T, models={"linear": {"l2": 0}}, **options).to_dict()["candidates"]
    assert found["standard_error"] == pytest.approx(np.std(found["splits"], ddof=1) / np.sqrt(worth))


def test_nested_cross_validation_has_a_standard_error():
    nested = mdlgui.select(X, T, models={"polynomial": {"degree": [1, 3]}}, nested=4).to_dict()["nested"]
    assert nested["standard_error"] == pytest.approx(np.std(nested["splits"], ddof=1) / 2)


def test_the_headline_does_not_claim_what_the_test_rows_deny():
    selection = mdlgui.select(X, T, models={"polynomial": {"degree": 3}}, test=(X, -T))
    assert "beats guessing in validation, but not on the test rows" in selection.to_dict()["verdict"]


@pytest.mark.parametrize("seed", range(3))
def test_the_prequential_code_does_not_trust_the_luck_of_a_search(seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=(60, 30))
    y = (x[:, :3].sum(axis=1) + random.normal(size=60)).round(3)
    models = {"linear": {"keep": [1, 3, 8], "rank": "forward"}}
    found = mdlgui.select(x, y, models=models, cv="none", criteria=["prequential"]).to_dict()
    assert found["choice"]["prequential"] == 1
