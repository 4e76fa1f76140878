"""Each claim of the verdict, on results so small that the right sentence is plain."""

import pytest

from mdlgui.engine.checks.check import Check
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.reporting.reasons import Measured
from mdlgui.engine.reporting.verdict import verdict_of
from tests.engine.reporting.hand_made import hand_made

DEPTHS = [ModelGrid.of("tree", depth="1,2")]


def reason(results, topic, no_model_bits=None):
    reasons = verdict_of(results, Measured(no_model_bits=no_model_bits)).reasons
    return next((one.text for one in reasons if one.topic == topic), "")


def test_a_close_kind_is_put_down_to_chance_and_a_distant_one_is_clearly_behind():
    results = hand_made(["forest", "knn", "lda"], [0.10, 0.11, 0.30], close=[1])
    said = reason(results, "What it beat")
    assert "Chance could explain its lead over the nearest-neighbour rule (by 0.010)." in said
    assert "It is clearly ahead of linear discriminant analysis (by 0.20)." in said
    assert verdict_of(results).headline == "A random forest predicts “t” best, with one close rival"


@pytest.mark.parametrize(("close", "ending"), [([0], "chance could explain"), ([], "is more than chance")])
def test_the_lead_over_the_runner_up(close, ending):
    said = reason(hand_made(DEPTHS, [0.2, 0.1], close), "What it beat")
    assert f"It leads the next best, depth 1, by 0.10, which {ending}." in said


@pytest.mark.parametrize(("score", "own", "guess"), [("error", 0.1, 0.4), ("accuracy", 0.9, 0.6)])
def test_the_share_wrong_is_the_same_by_either_score(score, own, guess):
    said = verdict_of(hand_made(["lda"], [own], score=score, guess=guess)).subline
    assert "about 10% of new rows wrong; guessing the commonest class gets 40% wrong." in said


def test_a_mean_squared_error_is_quoted_in_the_targets_units():
    said = verdict_of(hand_made(["linear"], [9.0], score="mse", guess=400.0)).subline
    assert "about 3.0;" in said and "guessing the mean is off by 20." in said


def test_the_plainest_close_rival_is_the_one_called_simpler():
    results = hand_made(["forest", "network", "logistic"], [0.10, 0.105, 0.11], close=[1, 2])
    assert "Logistic regression is simpler, and about as good." in verdict_of(results).subline
    assert "within one standard error is logistic regression" in reason(results, "A simpler choice")


def test_no_harder_rival_is_called_simpler():
    results = hand_made(["logistic", "network"], [0.10, 0.105], close=[1])
    assert "simpler" not in verdict_of(results).subline and not reason(results, "A simpler choice")


def test_the_models_bits_and_the_datas_bits_keep_their_places():
    code = Assessment(70.0, {"model": 20.0, "data": 50.0})
    said = reason(hand_made(["tree"], [0.1], assessments={"mdl": (code,)}), "What the bits say", 100.0)
    assert "100 bits with no model, and 70 with this model: 20 for the model and 50 for what it gets" in said


@pytest.mark.parametrize("kind", ["leak", "duplicates", "groups", "time-order", "test-overlap"])
def test_nothing_is_promised_about_new_rows_where_the_data_flatters_the_score(kind):
    results = hand_made(["lda"], [0.1], checks=(Check(kind, "x", "It flatters."),))
    said = verdict_of(results).subline
    assert said.startswith("On held-out rows it gets 10% wrong") and "new rows" not in said
