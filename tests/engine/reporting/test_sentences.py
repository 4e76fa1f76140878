"""Each claim of the verdict, on results so small that the right sentence is plain."""

from dataclasses import replace

import numpy as np
import pytest

import mdlgui
from mdlgui.engine.analysis.comparison import conclusion, pairs_of
from mdlgui.engine.analysis.leaderboard import leaderboard
from mdlgui.engine.checks.check import Check
from mdlgui.engine.criteria.compression import Compression
from mdlgui.engine.experiment import AutoPlan, ModelGrid
from mdlgui.engine.reporting.reasons import Measured
from mdlgui.engine.reporting.tables import candidates_sheet
from mdlgui.engine.reporting.verdict import verdict_of
from mdlgui.engine.run.candidates import list_candidates
from mdlgui.engine.run.records import Records
from tests.engine.reporting.hand_made import hand_made

DEPTHS = [ModelGrid.of("tree", depth="1,2")]


def reason(results, topic):
    reasons = verdict_of(results, Measured()).reasons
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
    assert "about 10% of new rows wrong (5.5% to 18%); guessing gets 40% wrong." in said


def test_a_mean_squared_error_is_quoted_in_the_targets_units():
    said = verdict_of(hand_made(["linear"], [9.0], score="mse", guess=400.0)).subline
    assert "Expect an RMSE of about 3.0 (" in said and "guessing the mean gives 20." in said


def test_the_plainest_close_rival_is_the_one_called_simpler():
    results = hand_made(["forest", "network", "logistic"], [0.10, 0.105, 0.11], close=[1, 2])
    assert "Logistic regression is simpler, and about as good." in verdict_of(results).subline
    assert "within one standard error is logistic regression" in reason(results, "A simpler choice")


def test_no_harder_rival_is_called_simpler():
    results = hand_made(["logistic", "network"], [0.10, 0.105], close=[1])
    assert "simpler" not in verdict_of(results).subline and not reason(results, "A simpler choice")


@pytest.mark.parametrize("kind", ["leak", "duplicates", "groups", "time-order", "test-overlap"])
def test_nothing_is_promised_about_new_rows_where_the_data_flatters_the_score(kind):
    results = hand_made(["lda"], [0.1], checks=(Check(kind, "x", "It flatters.", brief="'x' tells all"),))
    said = verdict_of(replace(results, luck=replace(results.luck, optimism=0.05))).subline
    assert said.startswith("On held-out rows it gets 10% wrong") and "Expect" not in said
    assert "That says little about new rows, as 'x' tells all." in said
    mended = replace(results, checks=(replace(results.checks[0], mended=True),))
    assert verdict_of(mended).subline.startswith("Expect")


def under_auto(results, bits):
    """As if auto had planned it, and the held-out rows cost each candidate so many bits."""
    plan = AutoPlan("", results.experiment.models, "kfold:5", revision=2)
    return replace(with_bits(results, bits), experiment=replace(results.experiment, auto_plan=plan))


def with_bits(results, bits):
    records = [replace(one, finer_loss=cost) for one, cost in zip(results.records.each, bits, strict=True)]
    return replace(results, records=Records(tuple(records)))


def test_auto_takes_the_best_probabilities_within_two_standard_errors_and_says_so():
    plain = hand_made(["knn", "forest", "lda"], [0.10, 0.135, 0.145], close=[0])
    results = under_auto(plain, [0.6, 0.5, 0.4])
    assert (results.best_score, results.selected, with_bits(plain, [0.6, 0.5, 0.4]).selected) == (0, 1, 0)
    assert verdict_of(results).headline.startswith("A random forest is the best choice for “t”")
    said = reason(results, "How it was chosen")
    assert "2 are within two standard errors of the best score (0.100)" in said and "0.500 a row" in said
    assert "It scores worse than the nearest-neighbour rule (by 0.035)" in reason(results, "What it beat")


def test_a_named_sweep_breaks_only_exact_ties_by_bits_and_a_released_project_does_not():
    results = with_bits(hand_made([ModelGrid.of("tree", depth="1..3")], [0.1, 0.1, 0.101]), [0.6, 0.5, 0.4])
    assert results.selected == 1 and "2 share the best score" in reason(results, "How it was chosen")
    assert replace(results, experiment=replace(results.experiment, ties_by_bits=False)).selected == 0


def test_a_tie_is_called_a_tie():
    results = hand_made(["lda", "knn", "tree"], [0.1, 0.1, 0.1])
    assert verdict_of(results).headline.endswith("best; two other kinds have the same score")
    assert "same score as the nearest-neighbour rule and a decision tree." in reason(results, "What it beat")


def test_the_simplest_within_one_standard_error_need_not_be_the_best_of_its_kind():
    results = hand_made(
        ["splines", ModelGrid.of("polynomial", degree="1..3")], [1, 2, 1.019, 1.01], score="mse"
    )
    assert "is a polynomial of degree 2 " in reason(results, "A simpler choice")


def test_a_model_far_behind_on_every_split_is_not_close_though_one_wild_split_blinds_the_test():
    results = hand_made(["linear", "polynomial"], [1, 2e5], score="mse", guess=9)
    results = replace(results, records=results.records.changed(1, splits=np.array([2, 2, 2, 2, 1e6 - 8])))
    assert not leaderboard(results)[1].close
    assert "On every split it is ahead of a polynomial" in reason(results, "What it beat")
    assert "ahead on every split" in conclusion(*pairs_of(results)[0])


def test_rivals_with_one_score_get_one_verdict():
    results = hand_made(["lda", "knn", "tree"], [0.1, 0.12, 0.12], close=[1])
    assert [one.close for one in leaderboard(results)] == [True, True, True]
    assert not any("you may conclude that" in conclusion(a, b) for a, b in pairs_of(results))


@pytest.mark.parametrize(
    ("grid", "name"),
    [
        (ModelGrid.of("tree", depth="1,2", rank="anova,forward"), "A decision tree of depth 1"),
        (ModelGrid.of("network", patience="none,3"), "A neural network with no early stopping"),
        (ModelGrid.of("forest", cuts="random,best"), "A forest of extremely randomised trees"),
        (
            ModelGrid.of("svm", kernel="linear,poly", degree="2,3"),
            "A support vector machine with the linear kernel",
        ),
    ],
)
def test_the_winner_is_named_by_the_settings_that_had_an_effect(grid, name):
    results = hand_made([grid], [0.1, 0.2, 0.3, 0.4][: len(list_candidates((grid,)))])
    assert verdict_of(results).headline == f"{name} predicts best"


def test_a_stopped_run_does_not_say_that_it_is_training():
    for score, begins in ((np.nan, "Stopped before"), (0.1, "When stopped")):
        results = hand_made(["lda"], [score], stage="validating")
        assert verdict_of(results, running=False).headline.startswith(begins)


def test_where_every_kind_is_close_the_headline_says_so():
    results = hand_made(["forest", "logistic", "knn"], [0.10, 0.11, 0.12], close=[1, 2])
    assert verdict_of(results).headline.endswith("but all three kinds are too close to call")


@pytest.mark.parametrize(("level", "close"), [(0.0, False), (0.05, True)])
def test_a_kind_that_is_behind_on_every_split_and_in_every_resample_is_not_close(level, close):
    results = hand_made(["forest", "knn"], [0.40, 0.46])
    uneven = results.records[0].splits + np.array([0.01, 0.01, 0.01, 0.07, 0.2])
    luck = replace(results.luck, level_with_winner=np.array([1, level]))
    results = replace(results, records=results.records.changed(1, splits=uneven), luck=luck)
    assert leaderboard(results)[1].close == close


def test_a_setting_with_no_effect_makes_no_tie_and_the_table_quotes_the_sentences_bits():
    x = np.random.default_rng(0).normal(size=(60, 3))
    found = mdlgui.select(x, x[:, 0] > 0, models={"tree": {"depth": [2], "rank": ["anova", "forward"]}})
    said, sheet = found.to_dict()["verdict"], candidates_sheet(found._results)
    assert "cannot separate" not in said and "level with" not in said
    assert f"and {sheet.rows[0][sheet.header.index('MDL (bits)')]:.0f} with this model" in said


@pytest.mark.parametrize(("share", "words"), [(0.3, "The chosen model, a"), (0.85, "is chosen, but")])
def test_a_winner_that_another_outscores_is_not_called_the_best_at_losing_to_a_guess(share, words):
    results = under_auto(hand_made(["knn", "forest"], [0.45, 0.47], close=[0]), [0.6, 0.5])
    headline = verdict_of(replace(results, luck=replace(results.luck, beats_guessing=share))).headline
    assert words in headline and "best" not in headline and "no better than guessing" in headline


@pytest.mark.parametrize("log", ["yes", "no"])
def test_the_bits_of_a_log_target_are_not_all_put_down_to_the_inputs(log):
    models = [ModelGrid.of("linear", log_target=log), "tree"]
    bits = Compression(200, np.array([100]), np.array([900.0]), {0: np.array([800.0]), 1: np.array([700.0])})
    results = hand_made(models, [1.0, 2.0], score="mse", guess=9.0, compression=bits)
    results = replace(results, data=replace(results.data, y=results.data.y + 1))
    said = reason(results, "What the bits say") + reason(results, "How it was chosen")
    for words in ("without any input", "whether the target is on a log scale", "the logarithm of “t”"):
        assert (words in said) == (log == "yes")
