"""On generated tables, no two statements about one run disagree."""

import re

import numpy as np
import pytest

import mdlgui
from mdlgui.engine.run import auto

CHEAP_KINDS = ("linear", "logistic", "polynomial", "splines", "lda", "naive-bayes", "tree", "knn")
SCHEMES = (None, "kfold:3", "holdout:0.3", "bootstrap:5")
SCORES = ((None, "mae", "r2"), (None, "accuracy", "balanced-accuracy", "log-loss"))


def generated(seed):
    random = np.random.default_rng(seed)
    rows, classes = int(random.choice([30, 80, 150])), seed % 2
    x = random.normal(size=(rows, random.integers(1, 4))).round(random.choice([0, 3]))
    signal = random.choice([0, 1, 3]) * (x[:, 0] + x[:, -1] ** 2) + random.normal(size=rows)
    y = signal > np.quantile(signal, random.choice([0.5, 0.85])) if classes else np.exp(signal / 6)
    return x, y, {"cv": SCHEMES[seed // 2 % 4], "score": SCORES[classes][random.integers(3 + classes)]}


@pytest.mark.parametrize("seed", range(12))
def test_the_verdict_the_leaderboard_and_the_comparisons_agree(seed, monkeypatch):
    monkeypatch.setattr(auto, "LADDERS", {kind: auto.LADDERS[kind] for kind in CHEAP_KINDS})
    x, y, options = generated(seed)
    found = mdlgui.select(x, y, models="auto", criteria="cv", **options).to_dict()
    said, selected, (first, *rivals) = found["verdict"], found["selected"], found["leaderboard"]
    sign = -1 if found["score"] in ("r2", "accuracy", "balanced-accuracy") else 1
    losses = sign * np.array([one["validation"] for one in found["candidates"]], float)
    own = losses[selected["index"]]

    for text in (said, *found["warnings"], *(one["conclusion"] for one in found["comparisons"])):
        assert not re.search(r"\b(nan|None|inf)\b|left open", text), text
    assert first["index"] == selected["index"]
    assert selected["expected_low"] <= selected["expected"] <= selected["expected_high"]
    assert ("no better than guessing" in said) != found["baseline"]["beaten"]
    assert own <= np.nanmin(losses) + 1e-12 or re.search("are within .* of the best score", said)
    assert sum(one["wins"] for one in found["leaderboard"]) == pytest.approx(1)
    between = {frozenset((one["a"], one["b"])): one for one in found["comparisons"]}
    for rival in rivals:
        test = between[frozenset((first["index"], rival["index"]))]["conclusion"]
        if losses[rival["index"]] <= own:
            assert rival["close"]
        else:
            assert rival["close"] == bool(
                re.search("Chance could explain|could be chance|same mean|score the same", test)
            ), test
    if "clearly ahead" in said:
        assert not all(rival["close"] for rival in rivals)
