from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_wine

import mdlgui
from mdlgui.engine.analysis.leaderboard import beats_guessing, corrected_score, expected_range
from mdlgui.files.project import load_project

MANY = {"knn": {"k": range(1, 31)}, "tree": {"depth": range(1, 7)}}
NEAR_EQUALS = {"lda": {"shrinkage": [0.01, 0.1, 0.5]}, "qda": {"shrinkage": [0.01, 0.1, 0.5]}}


def answers(make, runs, **options):
    for seed in range(runs):
        x, y = make(np.random.default_rng(seed))
        yield mdlgui.select(x, y, seed=seed, criteria="cv", **{"models": MANY, "cv": 5} | options).to_dict()


def random_labels(random):
    return random.normal(size=(60, 1)), random.permutation(np.arange(60) % 2 == 0)


def test_a_winner_on_random_labels_is_no_discovery_and_its_error_is_corrected():
    found = list(answers(random_labels, 20))
    assert sum("no better than guessing" in one["verdict"] for one in found) >= 18
    assert sum(one["baseline"]["beaten"] for one in found) <= 2
    own = np.mean([one["candidates"][one["selected"]["index"]]["validation"] for one in found])
    expected = np.mean([one["selected"]["expected"] for one in found])
    assert own < 0.43  # the truth is 0.5
    assert abs(expected - 0.5) < abs(own - 0.5) / 2


def test_a_flawless_winner_among_near_equals_is_still_expected_to_make_mistakes():
    found = mdlgui.select(*load_wine(return_X_y=True), models=NEAR_EQUALS, cv=10, criteria="cv").to_dict()
    assert found["candidates"][found["selected"]["index"]]["validation"] == 0
    assert 0.003 < found["selected"]["expected"] < 0.03  # such models miss one or two new rows in a hundred


@pytest.mark.parametrize("cv", ["kfold:5", "holdout:0.5", "loo", "bootstrap:10", "forward:4"])
def test_noise_is_dismissed_and_a_real_pattern_is_found_under_every_scheme(cv):
    def line(slope):
        def make(random):
            x = random.normal(size=(80, 1))
            return x, slope * x[:, 0] + random.normal(size=80)

        return make

    options = {"models": {"polynomial": {"degree": range(6)}}, "cv": cv}
    assert sum(one["baseline"]["beaten"] for one in answers(line(0), 10, **options)) <= 1
    assert all(one["baseline"]["beaten"] for one in answers(line(2), 3, **options))


def test_without_validation_nothing_is_claimed():
    (found,) = answers(random_labels, 1, cv="none")
    assert found["baseline"]["beaten"] is None and found["selected"]["expected"] is None


def test_a_released_project_gets_the_same_judgement():
    samples = sorted(Path(__file__).parents[2].glob("files/project/samples/**/*.mdlproj"))
    runs = [run for path in samples for run in load_project(path).runs if run.chosen_by == "cv"]
    assert runs and all(beats_guessing(run) is not None for run in runs)


def test_a_lead_that_mcnemars_test_confirms_beats_guessing():
    """On 150 held-out rows it mends 27 of the guess's mistakes and adds 9: p = 0.004."""
    x = np.tile(np.repeat([1.0, 1, 0, 0], [27, 9, 26, 88]), 2)[:, None]
    y = np.tile(np.repeat([1, 0, 1, 0], [27, 9, 26, 88]), 2)
    halves = [(np.arange(150), np.arange(150, 300))]
    found = mdlgui.select(x, y, models={"tree": {"depth": range(1, 8)}}, cv=halves, criteria="cv").to_dict()
    assert found["baseline"]["beaten"] and found["selected"]["expected"] == pytest.approx(35 / 150)


def test_the_range_holds_the_true_error_even_with_three_folds():
    covered = []
    for seed in range(60):
        random = np.random.default_rng(seed)
        x = random.normal(size=60)
        y = x + random.normal(size=60)
        slope, intercept = np.polyfit(x, y, 1)
        results = mdlgui.select(x, y, models={"linear": {"l2": 0}}, cv=3, criteria="cv")._results
        low, high = expected_range(results, corrected_score(results))
        covered.append(low < 1 + (slope - 1) ** 2 + intercept**2 < high < 4 * low)
    assert np.mean(covered) >= 0.85


def test_kinds_that_tie_exactly_share_the_wins_however_many_candidates_they_have():
    x = np.repeat([[0.0], [1.0]], 20, axis=0)
    models = {"tree": {"depth": range(1, 6)}, "knn": {"k": 1}}
    found = mdlgui.select(x, 3 * x[:, 0] + 0.5, models=models, task="regression", criteria="cv", as_is=True)
    assert [one["wins"] for one in found.to_dict()["leaderboard"]] == pytest.approx([0.5, 0.5])
