"""The Confusion, Threshold, Compare and Learning curve tabs, by clicks and keys."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.gui.charts.boxes import five_numbers
from mdlgui.gui.plotting.chart import Cells, Texts
from mdlgui.gui.views.inspect.tab import MistakesPart, ModelTab
from mdlgui.gui.views.validate.tab import ComparePart, LearningPart, ValidateTab

LEFT = Qt.MouseButton.LeftButton
BAYES = ModelGrid("naive-bayes")
JUDGING = (MistakesPart, ComparePart, LearningPart)


def start(window, source, *models, **choices):
    choices = {"cv": "stratified:5", "scale": "none", "criteria": ("cv",)} | choices
    window.session.start(Experiment(DataRef(str(source)), models=models or (BAYES,), **choices))
    results = window.settle()
    assert window.session.problem is None
    return results


def bayes_outputs(data, method="predict"):
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return cross_val_predict(GaussianNB(), data.x, data.y, cv=folds, method=method)


def cells(tab):
    return tab.page.charts[0].marks[0].values


def test_the_matrix_its_margins_and_its_shares(student, window):
    data = start(window, "builtin:iris").data
    tab, predicted = student.turn_to(MistakesPart), bayes_outputs(data)
    np.testing.assert_array_equal(cells(tab), metrics.confusion_matrix(data.y, predicted))
    written = [list(mark.texts) for mark in tab.page.charts[0].marks if isinstance(mark, Texts)]
    for scores in metrics.precision_recall_fscore_support(data.y, predicted)[:3]:
        assert [f"{score:.3f}" for score in scores] in written
    for text, normalize in (("shares of each row", "true"), ("shares of each column", "pred")):
        student.ask(tab, "Show", text)
        np.testing.assert_allclose(
            cells(tab), metrics.confusion_matrix(data.y, predicted, normalize=normalize)
        )
    student.ask(tab, "Show", "a table of counts")
    assert [row[1:] for row in tab.page.sheets[0].rows] == metrics.confusion_matrix(
        data.y, predicted
    ).tolist()
    student.ask(tab, "Show", "counts")
    student.ask(tab, "Rows", "training")
    fitted = GaussianNB().fit(data.x, data.y).predict(data.x)
    np.testing.assert_array_equal(cells(tab), metrics.confusion_matrix(data.y, fitted))


def test_pointing_at_a_score_lights_its_cells(qtbot, student, window):
    data = start(window, "builtin:iris").data
    tab = student.turn_to(MistakesPart)
    student.click(tab.page_widget.numbers)
    plot = tab.page_widget.plots[0]
    student.click_at(plot, next(position for position, text in plot.chart.x.ticks if text == "recall"), 1)
    table, plot = tab.page_widget.arithmetic, tab.page_widget.plots[0]
    assert table.sheet.rows[0][1] == metrics.precision_score(data.y == 1, bayes_outputs(data) == 1)

    def unveiled():
        veils = [mark for mark in plot.chart.marks if isinstance(mark, Cells) and mark.shades == "grey"]
        return [np.argwhere(np.isnan(veil.values)).tolist() for veil in veils]

    qtbot.mouseMove(table.viewport(), table.visualRect(table.model().index(0, 1)).center())
    assert unveiled() == [[[0, 1], [1, 1], [2, 1]]]
    QApplication.sendEvent(table, QEvent(QEvent.Type.Leave))
    assert unveiled() == []
    recall = next(position for position, text in plot.chart.x.ticks if text == "recall")
    qtbot.mouseMove(plot.viewport(), plot.position_of(recall, 2))
    assert unveiled() == [[[2, 0], [2, 1], [2, 2]]]
    assert plot.chart.tip(recall, 2).startswith(f"recall of {data.classes[2]} = TP / (TP+FN) = 4")
    student.click_at(plot, recall, 2)
    assert data.classes[2] in table.sheet.title


def test_a_cell_lists_its_rows(student, window):
    data = start(window, "builtin:iris", test_share=0.2).data
    tab, predicted = student.turn_to(MistakesPart), bayes_outputs(data)
    student.click_at(tab.page_widget.plots[0], 2, 1)
    rows = np.flatnonzero((data.y == 1) & (predicted == 2))
    expected = sorted([data.source_rows[row] + 1, *data.classes[1:], *data.x[row]] for row in rows)
    assert expected and tab.page.sheets[0].rows == expected and tab.page_widget.tables[0].isVisible()
    student.ask(tab, "List the rows of", "any class")
    student.ask(tab, "predicted as", "wrong")
    assert len(tab.page.sheets[0].rows) == (predicted != data.y).sum()
    for _ in range(2):
        student.click_at(tab.page_widget.plots[0], 2, 1)
    assert tab.page.sheets[1].title == "Scores by class"


def test_a_cell_of_mnist_shows_its_digits(student, window):
    results = start(
        window, "builtin:mnist", ModelGrid.of("least-squares", l2="100"), subsample=300, cv="none", scale=None
    )
    tab, test = student.turn_to(MistakesPart), results.data.test
    assert tab.fields["Rows"].value == "test" and cells(tab).sum(axis=1)[[0, 9]].tolist() == [980, 1009]
    student.click_at(tab.page_widget.plots[0], 9, 4)
    digits = test.x[(test.y == 4) & (results.outputs(0, test.x).argmax(axis=1) == 9)]
    for batch in (digits[:35], digits[35:70]):
        chart = tab.page.charts[1]
        assert np.nansum(chart.marks[0].values) == batch.sum() and chart.title.startswith("4 → 9")
        student.ask(tab, "Next rows")


@pytest.fixture
def gate(monkeypatch):
    """Naive Bayes makes one fit for each release of this semaphore."""
    family, permits = FAMILIES["naive-bayes"], threading.Semaphore(0)
    fit_compact = family.fit_compact

    def held_up(rows, y, classes, grid, monitor):
        while not permits.acquire(timeout=0.005):
            monitor.check()
        return fit_compact(rows, y, classes, grid, monitor)

    monkeypatch.setattr(family, "fit_compact", held_up)
    return permits


def test_the_matrix_fills_split_by_split(qtbot, student, window, gate, monkeypatch):
    monkeypatch.setattr("mdlgui.engine.run.validating.PUBLISH_EVERY", 0)
    start(window, "builtin:iris", ModelGrid("knn"))
    tab = student.turn_to(MistakesPart)
    window.session.apply(models=(BAYES,))
    for done in (1, 2, 3):
        gate.release()
        qtbot.waitUntil(
            lambda done=done: bool(tab.page.charts) and cells(tab).sum() == 30 * done, timeout=60_000
        )
        assert f"({done} of 5 splits)" in tab.page.charts[0].title


def test_the_threshold_is_dragged_typed_and_optimised(qtbot, student, window):
    data = start(window, "builtin:gaussians", positive="B").data
    tab, scores = student.follow("threshold"), bayes_outputs(data, "predict_proba")[:, 1]
    areas = metrics.roc_auc_score(data.y, scores), metrics.average_precision_score(data.y, scores)
    assert tab.page.sheets[1].rows[0][1:] == pytest.approx(areas)

    def shown():
        window.settle()
        threshold = float(tab.fields["Threshold"].text())
        np.testing.assert_array_equal(
            cells(tab), metrics.confusion_matrix(data.y, scores >= threshold, labels=[1, 0])
        )
        return threshold

    plot = tab.page_widget.plots[1]
    qtbot.mousePress(plot.viewport(), LEFT, pos=plot.position_of(shown(), 0.3))
    qtbot.mouseMove(plot.viewport(), plot.position_of(0.8, 0.3))
    assert shown() == pytest.approx(0.8, abs=0.02)
    qtbot.mouseRelease(plot.viewport(), LEFT, pos=plot.position_of(0.8, 0.3))
    student.type(tab.fields["Threshold"], "high")
    assert "Type a number" in tab.page.text
    student.type(tab.fields["Threshold"], "0,25")
    assert "threshold, 0.25" in tab.page.text
    student.ask(tab, "Least error")
    assert ((scores >= shown()) != data.y).sum() == min(((scores >= t) != data.y).sum() for t in scores)
    student.ask(tab, "Show", "the ROC curve")
    student.click_at(tab.page_widget.plots[1], 0.5, 0.99)
    assert (scores[data.y == 0] >= shown()).mean() == pytest.approx(0.5, abs=0.03)
    student.type(tab.fields["Threshold"], "0.5")
    student.ask(tab, "Positive class", "A")
    np.testing.assert_array_equal(cells(tab), metrics.confusion_matrix(data.y, scores >= 0.5))


def test_the_true_positives_stand_top_left_and_the_caption_is_theirs(student, window):
    for positive, name in enumerate("AB"):
        data = start(window, "builtin:gaussians", positive=name).data
        tab, actual, called = (
            student.turn_to(MistakesPart),
            data.y == positive,
            bayes_outputs(data) == positive,
        )
        assert tab.page.charts[0].marks[0].texts[0][0] == f"TP\n{(actual & called).sum()}"
        recall, precision = metrics.recall_score(actual, called), metrics.precision_score(actual, called)
        assert (
            f"finds {recall:.0%} of the rows that are “{name}”, and is right about {precision:.0%}"
            in tab.page.text
        )
        student.click_at(tab.page_widget.plots[0], 1, 0)
        assert len(tab.page.sheets[0].rows) == (actual & ~called).sum()
        student.ask(tab, "List the rows of", "no class")


def test_the_roc_curves_of_several_models_share_a_plot(student, window):
    data = start(window, "builtin:gaussians", ModelGrid("lda"), BAYES, positive="B").data
    tab = student.turn_to(MistakesPart)
    student.ask(tab, "Show", "the ROC curve")
    student.ask(tab, "Against", "the best of each model")
    lines = {mark.name.partition(":")[0]: mark for mark in tab.page.charts[0].marks}
    expected = metrics.roc_curve(data.y, bayes_outputs(data, "predict_proba")[:, 1], drop_intermediate=False)
    np.testing.assert_allclose([lines["Naive Bayes"].x, lines["Naive Bayes"].y], expected[:2])
    assert "LDA" in lines


def test_every_name_that_a_stored_lesson_may_link_to_leads_to_its_part(student, window):
    start(window, "builtin:gaussians", ModelGrid("logistic"))
    for title, names in {
        "Fit": "fit curves margin gaussians distributions",
        "Mistakes": "confusion threshold residuals",
        "Model": "model weights coefficients images tree rules members trees training",
        "Inputs": "inputs subsets components",
        "Splits": "folds bootstrap",
        "Learning curve": "learning-curve",
    }.items():
        assert {student.follow(name).title for name in names.split()} == {title}
    assert all(
        map(window.tabs.show_named, ("selection", "code-length", "lengths", "file", "networks", "picks"))
    )


def test_a_score_that_is_no_probability_starts_at_zero(student, window):
    start(window, "builtin:gaussians", ModelGrid("least-squares"))
    matrix, tab = cells(student.turn_to(MistakesPart)), student.follow("threshold")
    assert tab.fields["Threshold"].text() == "0" and (cells(tab) == matrix).all()


def test_a_pinned_run_is_tested_only_on_the_same_splits(student, window):
    start(window, "builtin:wine", ModelGrid("knn"))
    tab = student.turn_to(ComparePart)
    student.ask(tab, "Pin this run")
    assert "Pin this run" not in tab.fields and len(tab.page.charts[0].y.ticks) == 2
    window.session.apply(scale="standard")
    window.settle()
    assert (tab.fields["Test A"].value, tab.fields["against B"].value) == (
        "Nearest neighbours [standardised]",
        "Nearest neighbours [pin 1: unscaled]",
    )
    student.click(tab.page_widget.numbers)
    student.ask(tab, "Show", "A minus B, by split")
    scores = [run.scores.splits[0] for run in (window.session.results, *window.session.pinned)]
    np.testing.assert_array_equal(
        [row[1:3] for row in tab.page_widget.tables[0].sheet.rows], np.transpose(scores)
    )
    assert tab.page_widget.tables[1].isVisible()
    student.click(window.validation_panel.more)
    student.type(window.validation_panel.seed, "1")
    student.ask(tab, "Show", "the best of each model")
    student.ask(tab, "against B", "Nearest neighbours [pin 1: unscaled, seed 0]")
    assert "same splits" in tab.page.text and not tab.page_widget.tables[1].isVisible()
    student.ask(tab, "Unpin 1")
    assert window.session.pinned == () and len(tab.page.charts[0].y.ticks) == 2


def test_whiskers_stop_at_the_last_score_within_reach():
    assert five_numbers(np.array([1.0, 2, 3, 4, 5, 6, 7, 8, 30])) == (1, 3, 5, 7, 8)


def test_a_costly_curve_waits_can_be_stopped_and_is_kept(qtbot, student, window, gate, monkeypatch):
    for name in ("UNASKED_SECONDS", "NOTICED_SECONDS"):
        monkeypatch.setattr(f"mdlgui.gui.views.base.part.{name}", 0)
    gate.release(4)
    results = start(window, "builtin:iris", BAYES, ModelGrid("knn"), cv="stratified:3")
    tab = student.turn_to(LearningPart)
    student.choose(window.tabs.tab(ValidateTab).sliders.model, "Naive Bayes")
    assert "takes about" in tab.page.text
    qtbot.mouseClick(tab.compute, LEFT)
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    window.settle()
    assert tab.page.text == "Stopped."
    gate.release(30)
    student.click(tab.compute)
    assert tab.page.sheets[0].rows[-1][:3] == pytest.approx(
        [100, results.scores.train[0], results.scores.validation[0]]
    )
    student.choose(window.tabs.tab(ValidateTab).sliders.model, "Nearest neighbours")
    assert tab.compute.isVisible()
    student.choose(
        window.tabs.tab(ValidateTab).sliders.model, "Naive Bayes"
    )  # with no permit left, a new fit would never end
    assert tab.page.charts and not tab.compute.isVisible()


def test_parts_that_do_not_apply_are_absent(window):
    def offered():
        tabs = [window.tabs.tab(kind) for kind in (ModelTab, ValidateTab)]
        present = [kind for tab in tabs for at, kind in enumerate(tab.parts) if tab.bar.isTabVisible(at)]
        return [kind in present for kind in JUDGING]

    assert offered() == [True, True, True]
    start(window, "builtin:iris", cv="none")
    assert offered() == [True, False, True]


@pytest.mark.parametrize("names", [("=1+1", "<LOD"), tuple(f"kind <{at}> & co" for at in range(60))])
def test_every_tab_draws_few_rows_many_classes_and_markup(student, window, tmp_path, names):
    lines = (f"{at % len(names) + at / 400},{names[at % len(names)]}\n" for at in range(3 * len(names)))
    (path := tmp_path / "odd.csv").write_text("<b>x</b>,class\n" + "".join(lines))
    start(window, path, ModelGrid.of("knn", k="1,2"), cv="stratified:3", target="class")
    for kind in JUDGING:
        assert student.turn_to(kind).page.charts and not window.grab().isNull()
    assert [row[0] for row in window.tabs.tab(MistakesPart).page.sheets[1].rows[:-3]] == sorted(names)


@pytest.mark.parametrize("choices", [{}, {"cv": "loo", "score": "r2"}, {"cv": "holdout:0.3"}])
def test_a_regression_is_ranked_and_has_a_learning_curve(student, window, choices):
    window.session.apply(criteria=("cv",), **choices)
    results, ranking = window.settle(), student.turn_to(ComparePart).page.sheets[0].rows
    assert ranking[0][2] == results.scores.validation[results.selected]
    assert ranking[-1][1:3] == ["Baseline (the mean)", results.baseline.validation[0]]
    assert np.isfinite(student.turn_to(LearningPart).page.sheets[0].rows[-1][1:3]).all()
