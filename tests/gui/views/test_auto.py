"""A dropped table gets every kind of model: the leaderboard, the reasons and the ways on from there."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.auto import LADDERS
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import Study
from mdlgui.gui.plotting.chart import Texts
from mdlgui.gui.session import OPENING
from mdlgui.gui.views.choose.tab import SelectionTab

LEFT = Qt.MouseButton.LeftButton
QUICK_KINDS = ("linear", "polynomial", "knn", "tree")


@pytest.fixture(autouse=True)
def quick_kinds_only(window, monkeypatch):
    window.resize(1280, 720)
    monkeypatch.setattr("mdlgui.engine.run.auto.LADDERS", {name: LADDERS[name] for name in QUICK_KINDS})


@pytest.fixture
def table(tmp_path):
    def write(inputs, rows=60):
        rng = np.random.default_rng(0)
        x = rng.uniform(-2, 2, (rows, inputs))
        price = x[:, 0] ** 2 + rng.normal(0, 0.2, rows)
        header = ",".join([*["size", "age", "floor"][:inputs], "price"])
        np.savetxt(path := tmp_path / "houses.csv", np.c_[x, price], "%.3f", ",", header=header, comments="")
        return path

    return write


@pytest.fixture
def trees_may_grow(monkeypatch):
    """No tree is fitted until this is set."""
    family, allowed = FAMILIES["tree"], threading.Event()
    fit_path = family.fit_path

    def held_up(training, grid):
        while not allowed.wait(0.005):
            training.monitor.check()
        return fit_path(training, grid)

    monkeypatch.setattr(family, "fit_path", held_up)
    monkeypatch.setattr("mdlgui.engine.run.validating.PUBLISH_EVERY", 0)
    return allowed


def kinds(tab):
    return [name for _, name in tab.leaderboard.page.charts[0].y.ticks]


def written(tab):
    marks = [mark for chart in tab.leaderboard.page.charts for mark in chart.marks]
    return [text.strip() for mark in marks if isinstance(mark, Texts) for text in mark.texts]


def best_of_each(results):
    scores = {}
    for index, score in enumerate(results.scores.validation):
        title = results.family(index).title
        scores[title] = min(score, scores.get(title, np.inf))
    return scores


def test_the_leaderboard_ranks_the_kinds_and_a_click_shows_ones_tuning(student, window, table):
    results, tab = student.drop(table(3)), window.tabs.tab(SelectionTab)
    bests = best_of_each(results)
    assert window.session.automatic and kinds(tab) == sorted(bests, key=bests.get) and len(bests) == 4
    assert window.verdict.headline.text().startswith("A polynomial") and tab.leaderboard.x() < tab.fit.x()
    plot = tab.leaderboard.page_widget.plots[0]
    student.click_at(plot, np.mean(plot.chart.x.limits), kinds(tab).index("Nearest neighbours"))
    assert tab.swap.text() == "Show its tuning" and not tab.curve.isVisible()
    student.click(tab.swap)
    assert tab.curve.page.charts[0].title.startswith("Nearest neighbours: MSE against k")
    assert results.scores.validation[window.session.selected] == bests["Nearest neighbours"]
    assert "overfits" not in tab.curve.page.text
    student.click(window.verdict.why)
    reasons = window.verdict.reasons.text.toPlainText()
    assert "What it beat" in reasons and "The error to expect" in reasons and "“size”" in reasons


def test_edit_gives_rows_that_run_alike_and_try_all_returns(student, window, table):
    results, panel = student.drop(table(3)), window.models_panel
    student.click(panel.edit)
    assert [card.family.name for card in panel.cards] == [grid.family for grid in results.experiment.models]
    window.run.trigger()
    window.settle()
    assert not window.session.automatic and window.session.results is not results
    np.testing.assert_array_equal(window.session.results.scores.validation, results.scores.validation)
    student.click(panel.try_all)
    assert window.session.automatic and panel.cards == [] and panel.which.currentText() == "every kind"


@pytest.mark.parametrize("stopped", [False, True])
def test_it_fills_as_results_arrive_and_stop_keeps_them(qtbot, window, table, trees_may_grow, stopped):
    tab = window.tabs.tab(SelectionTab)
    window.shell.open_path(table(3))
    qtbot.waitUntil(
        lambda: "to come" in written(tab) and "So far" in window.verdict.headline.text(), timeout=60_000
    )
    qtbot.waitUntil(
        lambda: (window.session.results.grids_done or 0) >= 2, timeout=60_000
    )  # one kind is no leaderboard
    assert np.isfinite(best_of_each(window.session.results)["Linear"])
    if stopped:
        window.stop.trigger()
    else:
        trees_may_grow.set()
    results = window.settle()
    assert "to come" not in written(tab) and ("Decision tree" in kinds(tab)) != stopped
    assert results.fits[results.selected] is not None and "So far" not in window.verdict.headline.text()
    window.session.request_criteria(("bic",))
    assert "bic" in window.settle().assessments
    assert ("Stopped" in window.verdict.state.text()) == stopped


def test_one_input_leads_with_the_curve_whose_points_can_be_dragged(qtbot, student, window, table):
    before, tab = student.drop(table(1)), window.tabs.tab(SelectionTab)
    assert tab.fit.isVisible() and tab.leaderboard.isVisible() and tab.fit.x() < tab.leaderboard.x()
    student.click(window.verdict.why)  # which leaves room for one plot
    assert tab.fit.isVisible() and not tab.leaderboard.isVisible()
    plot, x, y = tab.fit.plot, before.data.x[0, 0], before.data.y[0]
    qtbot.mousePress(plot.viewport(), LEFT, pos=plot.position_of(x, y))
    qtbot.mouseMove(plot.viewport(), plot.position_of(x, y + 2))
    assert window.settle() is before  # the dot and the curve follow at once, and the other kinds afterwards
    dots, curve = plot.chart.marks
    assert dots.y[0] == pytest.approx(y + 2, abs=0.05)
    assert curve.y.mean() > before.outputs(before.selected, curve.x[:, None]).mean()
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=plot.position_of(x, y + 2))
    after = window.settle()
    assert window.session.automatic and not window.session.outdated
    assert (after.data.y - before.data.y).sum() == pytest.approx(2, abs=0.05)


def test_a_pick_at_the_end_of_its_sweep_can_widen_it(student, window, monkeypatch):
    window.session.apply(models=(ModelGrid.of("polynomial", degree="0..1"),))
    window.settle()
    assert window.check_strip.remedy.text() == "Widen the sweep"
    monkeypatch.setattr("mdlgui.gui.running.runs.CHEAP_SECONDS", 0)  # it runs even if it is slow
    results = student.click(window.check_strip.remedy)
    assert max(candidate.params["degree"] for candidate in results.candidates) > 1


def test_the_criteria_agree_on_the_opening_sample_and_not_on_the_next(student, window):
    window.session.start(OPENING)
    opening, following = window.settle(), student.click(window.data_panel.new_sample)
    picks = [{results.choice[name] for name in ("cv", "mdl", "evidence")} for results in (opening, following)]
    assert picks[0] == {3} and len(picks[1]) > 1


def test_one_model_is_one_step_from_auto_and_has_its_own_defaults(student, window, table):
    student.drop(path := table(3))
    student.choose(window.models_panel.which, "Decision tree")
    results = student.run()
    named = evaluate(Study.of(Experiment(DataRef(str(path)), models=(ModelGrid("tree"),)), results.data))
    assert [one.params for one in results.candidates] == [one.params for one in named.candidates]
    assert results.candidates[0].params["min_leaf"] == 1 and results.experiment.cv == "kfold:10"


@pytest.fixture
def trained(monkeypatch):
    """The kind and the setting of every tree and every neighbours' rule that is fitted."""
    names = []
    for family in map(FAMILIES.get, ("knn", "tree")):

        def counting(training, grid, family=family, fit_path=family.fit_path):
            names.extend((family.name, params["k" if family.name == "knn" else "depth"]) for params in grid)
            return fit_path(training, grid)

        monkeypatch.setattr(family, "fit_path", counting)
    return names


def test_an_edit_trains_only_what_is_new(student, window, table, trained):
    window.session.start(
        Experiment(DataRef(str(table(3))), models=(ModelGrid.of("tree", depth="1..2"),), criteria=("cv",))
    )
    window.settle()

    def newly(act):
        trained.clear()
        act()
        student.run()
        return set(trained)

    card = window.models_panel.cards[0]
    assert newly(lambda: student.type(card.fields["depth"].last, "3")) == {("tree", 3)}
    assert {name for name, _ in newly(lambda: student.add_model("Nearest neighbours"))} == {"knn"}
    assert newly(lambda: (window.undo.trigger(), window.settle())) == set()
    assert newly(lambda: student.choose(window.validation_panel.score, "MAE")) == set()


def test_the_leaderboard_gives_an_mse_as_its_root_like_the_headline(student, window, table):
    results, tab = student.drop(table(3)), window.tabs.tab(SelectionTab)
    assert "RMSE" in window.verdict.subline.text() and "RMSE on held-out rows" in written(tab)
    assert f"{results.scores.validation[results.selected] ** 0.5:#.3g}" in written(tab)


def test_a_click_finishes_a_stopped_kind_and_trains_no_other(student, window, table, trained, monkeypatch):
    monkeypatch.setattr("mdlgui.engine.run.racing.FEWEST_ROWS", 20)
    monkeypatch.setattr("mdlgui.engine.run.racing.WORTH_RACING", 0)
    window.session.start(
        Experiment(
            DataRef(str(table(3, rows=600))), models=(ModelGrid("auto"),), cv="kfold:5", criteria=("cv",)
        )
    )
    window.settle()
    tab = window.tabs.tab(SelectionTab)
    trained.clear()
    row = kinds(tab).index("Decision tree (stopped)")
    results = student.click_at(tab.leaderboard.page_widget.plots[0], 0.5, row)
    assert {"Decision tree", "Nearest neighbours (stopped)"} <= set(kinds(tab))
    assert {name for name, _ in trained} == {"tree"} == {results.candidates[window.session.selected].family}
