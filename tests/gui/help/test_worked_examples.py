"""The tutorial's numbers, and the instructors' pages, against the engine and against sums done here."""

import re
import runpy
from fractions import Fraction
from math import log, log2, pi

import numpy as np
import pytest
from scipy.integrate import quad
from sklearn.datasets import load_iris
from sklearn.neighbors import NearestCentroid

import mdlgui
from mdlgui.engine.analysis.messages import own_bits
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.base.storable import STORABLE
from mdlgui.engine.demonstrations.facts import candidate_with, facts_of
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.reporting.summary import summarise
from mdlgui.files.lessons.labs import start_of
from mdlgui.files.lessons.lesson import parse_lesson
from mdlgui.files.lessons.live_numbers import holds
from mdlgui.gui.help.pages import read_pages
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.session import OPENING
from mdlgui.gui.views import TABS

PAGES = read_pages()


def not_in_tutorial(*phrases):
    text = " ".join(PAGES["tutorial.md"].split()).replace("**", "").replace("−", "-")
    return [phrase for phrase in phrases if phrase not in text]


def results_of(window, experiment):
    window.session.start(experiment)
    return window.settle()


def test_the_numbers_of_the_opening_sample(window):
    results = results_of(window, OPENING)
    summary = summarise(results)
    candidates = summary["candidates"]
    for code in ("mdl", "prequential"):
        for candidate, bits in zip(candidates, sum(own_bits(results, code).values()), strict=True):
            candidate[f"{code} on screen"] = bits
    rows = [
        f"| {title} | " + " | ".join(f"{candidates[degree][key]:.{digits}f}" for degree in (1, 3, 9))
        for title, key, digits in (
            ("Training MSE", "train", 3),
            ("Validation MSE", "validation", 3),
            ("AIC", "aic", 1),
            ("AICc", "aicc", 1),
            ("BIC", "bic", 1),
            ("Two-part code, bits", "mdl on screen", 0),
            ("Prequential code, bits", "prequential on screen", 0),
            ("ln evidence", "log_evidence", 1),
        )
    ]
    *folds, last = (f"{score:.3f}" for score in candidates[3]["splits"])
    x, t = results.data.x[:, 0], results.data.y
    mse = np.mean((np.polyval(np.polyfit(x, t, 3), x) - t) ** 2)
    misfit, correction = 30 * (log(2 * pi * mse) + 1), 2 * 5 * 6 / 24
    by_hand = [misfit + 8, misfit + 8 + correction, misfit + 4 * log(30)]
    assert by_hand == pytest.approx([candidates[3][key] for key in ("aic", "aicc", "bic")])
    assert {
        summary["choice"][name] for name in ("cv", "aic", "aicc", "bic", "mdl", "prequential", "evidence")
    } == {3}
    assert not not_in_tutorial(
        *rows,
        f"{', '.join(folds)} and {last}. Their mean, {np.mean(candidates[3]['splits']):.3f},",
        f"but scores {candidates[9]['validation']:.3f}",
        f"an MSE of {mse:.5f}",
        f"+ 1) = {misfit:.2f}",
        f"2k = 8 | {by_hand[0]:.2f}",
        f"= {correction} | {by_hand[1]:.2f}",
        f"= {4 * log(30):.1f} | {by_hand[2]:.2f}",
    )


def test_the_numbers_of_the_coin():
    flips = "HHHTHHHHHHHTHHHH"
    chances = [Fraction(flips[:at].count(flip) + 1, at + 2) for at, flip in enumerate(flips)]
    bits = [-log2(chance) for chance in chances]
    best = (7 / 8) ** 14 * (1 / 8) ** 2
    evidence, _ = quad(lambda p: p**14 * (1 - p) ** 2, 0, 1)
    assert not not_in_tutorial(
        f"14 × {-log2(7 / 8):.3f} + 2 × 3 = {3 - log2(best):.1f} bits",
        "{}, {}, {} and {},".format(*chances),
        "cost {:.0f}, {:.2f}, {:.2f} and {:.2f} bits".format(*bits),
        f"All 16 flips take {sum(bits):.1f} bits",
        f"probability 1/{2**16:,}",
        f"gives them 1/{1 / best:.0f}.",
        f"it gives 1/{1 / evidence:,.0f},",
        f"The fall to {evidence / best:.2f} of",
        f"still {evidence * 2**16:.0f} times",
        f"= {-log2(evidence):.1f}: a high evidence",
    )


def test_every_screen_that_the_manual_names_exists():
    screens = {
        (tab.title, part.title.split()[0]) for tab in TABS for part in getattr(tab.kind(), "parts", ())
    }
    named = re.findall(
        rf"({'|'.join(tab.title for tab in TABS)}) [>→] (\w+)", " ".join(" ".join(PAGES.values()).split())
    )
    assert len(named) > 20 and set(named) <= screens


def test_every_lesson_has_its_topic():
    numbers = [text.heading.partition(".")[0] for text in lesson_texts().values()]
    assert re.findall(r"\| (\d+[ab]?) \|", PAGES["instructors.md"]) == numbers


def test_the_example_lesson_holds_and_has_the_live_numbers_that_are_listed(window):
    page = PAGES["lessons.md"]
    source = re.search(r"(?s)```markdown\n(.*?)```", page)[1]
    lesson = parse_lesson(source)
    assert [question.kind for question in lesson.questions if question.judged] == ["choice", "number"]
    results = results_of(window, start_of(source, Experiment()))
    facts = facts_of(results, candidate_with(results, "degree:12"), ["message"], SILENT)
    claims = lesson.steps[0].stages[-1].claims
    assert len(claims) == 2 and all(holds(claim, facts) for claim in claims)
    assert lesson.questions[1].is_right(str(facts["weights"] + 1))

    results = results_of(window, start_of("Set: data=iris model=knn cv=3 nested=2", Experiment()))
    facts |= facts_of(results, 0, ["accuracy"], SILENT)
    assert set(re.findall(r"`([\w.-]+\w)`", page.partition("## Live numbers")[2])) <= facts.keys()


def test_the_model_that_the_code_map_adds_is_scikit_learns_nearest_centroid(tmp_path, monkeypatch):
    source = tmp_path / "centroids.py"
    source.write_text(re.search(r"(?s)```python\n(.*?)```", PAGES["code-map.md"])[1], "utf-8")
    monkeypatch.setitem(FAMILIES, "centroids", runpy.run_path(source)["Centroids"]())
    del STORABLE["centroids"]
    x, y = load_iris(return_X_y=True)
    found = mdlgui.select(x, y, models={"centroids": {"width": [1, 10]}}, scale="none", criteria="cv")
    np.testing.assert_array_equal(found.predict(x), NearestCentroid().fit(x, y).predict(x))


def test_every_formula_that_the_manual_shows_can_be_computed():
    cells = re.findall(r"(?m)\| `+ ?([^|]+?) ?`+ \|$", PAGES["formulas.md"])
    table = {
        "Lot Area": np.arange(12) * 500,
        "Sex": ["male", "female"] * 6,
        "Pclass": [1, 2, 3] * 4,
        "Title": ["Mr", "Miss", "Mrs"] * 4,
        "Name": ["Braund, Mr. Owen", "Laina, Miss. Eva"] * 6,
        "Age": [None, *range(5, 82, 7)],
        "Fare": np.arange(1, 13),
        "Date": [f"2024-01-{day:02}" for day in range(1, 13)],
    }
    columns = {f"new {at}": formula for at, formula in enumerate(cells)}
    found = mdlgui.select(
        table, np.arange(12) / 7, columns=columns, features=list(columns), models="tree", cv=2, criteria="cv"
    )
    assert len(columns) > 5 and found.to_dict()["features"] == list(columns)
