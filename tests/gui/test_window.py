"""The main job, done in the real window by clicks and keys."""

import threading
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import QApplication

import mdlgui
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.reporting.verdict import verdict_of
from mdlgui.gui.faults import FaultHandler
from mdlgui.gui.plotting.chart import Cells
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.validate.tab import SplitsPart

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def tab(window):
    window.resize(1280, 720)
    tab = window.tabs.tab(SelectionTab)
    tab.show_numbers(True)
    window.settle()
    return tab


def mark(view, name):
    return next(mark for mark in view.page.charts[0].marks if mark.name.startswith(name))


def type_into(qtbot, field, text):
    field.setFocus()
    field.selectAll()
    qtbot.keyClicks(field, text)
    qtbot.keyClick(field, Qt.Key.Key_Return)


def drop(window, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    QApplication.sendEvent(
        window.windowHandle(),
        QDropEvent(QPointF(5, 5), Qt.DropAction.CopyAction, mime, LEFT, Qt.KeyboardModifier.NoModifier),
    )


def assert_shows_degree(window, tab, degree):
    data, fit = window.settle().data, tab.fit.page.charts[0].marks[-1]
    expected = np.polynomial.Polynomial.fit(data.x[:, 0], data.y, degree)(fit.x)
    np.testing.assert_allclose(fit.y, expected, atol=1e-8)
    assert (
        tab.numbers.page_widget.table(0).currentIndex().row()
        == tab.sliders.sliders[0].slider.value()
        == degree
    )


def test_it_opens_on_the_sine_solved(window, tab):
    results = window.session.results
    best = int(np.argmin(results.scores.validation))
    assert f"degree {best} predicts best" in window.verdict.headline.text()
    assert_shows_degree(window, tab, best)
    np.testing.assert_array_equal(mark(tab.curve, "held-out").y, results.scores.validation)
    assert not window.findChild(QAction, "stop").isEnabled()


def test_curve_slider_and_table_select_one_candidate_without_a_rerun(qtbot, window, tab):
    results, plot, table = (
        window.session.results,
        tab.curve.page_widget.plots[0],
        tab.numbers.page_widget.table(0),
    )
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.position_of(2, 0.3))
    assert_shows_degree(window, tab, 2)
    qtbot.keyClick(tab.sliders.sliders[0].slider, Qt.Key.Key_Right)
    assert_shows_degree(window, tab, 3)
    qtbot.keyClick(table, Qt.Key.Key_Down)
    assert_shows_degree(window, tab, 4)
    qtbot.mouseClick(tab.sliders.winner, LEFT)
    assert_shows_degree(window, tab, results.selected)
    assert window.session.results is results


def test_the_penalty_slider_reruns_and_a_drag_is_one_undo_step(window, tab):
    tab.show_details(True)
    before, slider = window.session.results, tab.sliders.sliders[1].slider
    slider.setSliderDown(True)
    for position in (10, 20, 28):
        slider.setValue(position)
        window.settle()
    slider.setSliderDown(False)
    results = window.settle()
    assert results.stage == "done" and results.candidates[0].params["l2"] == 1
    assert results.scores.train[9] > before.scores.train[9]
    window.undo.trigger()
    assert window.settle().experiment == before.experiment
    assert not window.undo.isEnabled()


def test_the_words_catch_up_with_a_drag_that_pauses(qtbot, window, tab):
    tab.show_details(True)
    slider, before = tab.sliders.sliders[1].slider, window.verdict.subline.text()
    slider.setSliderDown(True)
    slider.setValue(slider.maximum())
    expected = verdict_of(window.settle()).subline
    assert expected != before
    qtbot.waitUntil(lambda: window.verdict.subline.text() == expected)
    slider.setSliderDown(False)
    window.settle()


def test_points_are_dragged_added_and_deleted(qtbot, window, tab):
    plot, first = tab.fit.plot, window.session.results.data
    surface, close = plot.viewport(), {"abs": 0.04}  # a few pixels
    qtbot.mousePress(surface, LEFT, pos=plot.position_of(first.x[7, 0], first.y[7]))
    for position in ((0.4, 0.0), (0.8, 1.0)):
        qtbot.mouseMove(surface, plot.position_of(*position))
        window.settle()
    qtbot.mouseRelease(surface, LEFT, pos=plot.position_of(0.8, 1.0))
    data = window.settle().data
    assert (data.x[7, 0], data.y[7]) == pytest.approx((0.8, 1.0), **close)
    assert_shows_degree(window, tab, window.session.selected)

    qtbot.mouseDClick(surface, LEFT, pos=plot.position_of(0.1, -1))
    data = window.settle().data
    assert (data.rows, data.x[30, 0], data.y[30]) == pytest.approx((31, 0.1, -1), **close)
    qtbot.mouseDClick(surface, LEFT, pos=plot.position_of(data.x[7, 0], data.y[7]))
    assert window.settle().data.source_rows.tolist() == [row for row in range(31) if row != 7]

    for _ in range(3):
        qtbot.keyClick(window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    np.testing.assert_array_equal(window.settle().data.y, first.y)
    window.redo.trigger()
    assert window.settle().data.y[7] == pytest.approx(1.0, **close)


def test_two_swept_parameters_give_a_heatmap(qtbot, window, tab):
    window.models_panel.cards[0].more.click()
    type_into(qtbot, window.models_panel.cards[0].fields["l2"].typed, "10, 0.001, 1")
    results, plot = window.settle(), tab.curve.page_widget.plots[0]
    cells = next(mark for mark in plot.chart.marks if isinstance(mark, Cells))
    np.testing.assert_array_equal(cells.values, results.scores.validation.reshape(11, 3).T[[1, 2, 0]])
    qtbot.mouseClick(plot.viewport(), LEFT, pos=plot.position_of(9, 2))
    params = results.candidates[window.session.selected].params
    assert (params["degree"], params["l2"]) == (9, 10)


def test_a_dropped_file_is_solved_and_two_choices_correct_the_guess(qtbot, window, tmp_path):
    a, b, noise = np.random.default_rng(1).normal(size=(3, 40)).round(3)
    t = (a**2 + noise / 5).round(3)
    path = tmp_path / "lab.csv"
    path.write_text("t,a,b\n" + "".join(f"{row[0]},{row[1]},{row[2]}\n" for row in zip(t, a, b, strict=True)))
    drop(window, path)
    assert window.settle().data.rows == 40

    window.data_panel.target.choose("t")
    window.settle()
    picker = window.data_panel.inputs
    picker.menu().aboutToShow.emit()
    qtbot.mouseClick(picker.only, LEFT)
    expected = mdlgui.select(a, t, models="auto").to_dict()["candidates"]
    np.testing.assert_allclose(window.settle().scores.validation, [c["validation"] for c in expected])


def test_a_new_target_of_another_kind_drops_the_choices_that_no_longer_fit(window):
    window.data_panel.source.choose("builtin:iris")
    window.settle()
    window.validation_panel.score.choose("macro-f")
    window.validation_panel.scheme.choose("stratified-holdout")
    window.session.apply(models=(ModelGrid("naive-bayes"),))
    first_input = window.settle().data.inputs[0].name
    window.data_panel.target.choose(first_input)
    results = window.settle()
    assert window.session.problem is None and not window.session.outdated
    assert (results.data.task, results.score.name) == ("regression", "mse")


def test_pasted_cells_are_data(window):
    QApplication.clipboard().setText("x\ty\n" + "".join(f"{x}\t{x * x + x % 3}.5\n" for x in range(25)))
    window.findChild(QAction, "paste").trigger()
    assert window.settle().data.y[:3].tolist() == [0.5, 2.5, 6.5]


@pytest.mark.parametrize(
    ("changes", "panel", "words"),
    [
        ({"cv": "kfold:99"}, "validation_panel", "more folds"),
        ({"cv": "leave-out:15"}, "validation_panel", "155,117,520 splits"),
        ({"models": (ModelGrid.of("polynomial", degree="40"),)}, "models_panel", "weights"),
        ({"models": (ModelGrid.of("polynomial", degree="x"),)}, "models_panel", "will not do"),
        ({"features": ()}, "data_panel", "no input"),
    ],
)
def test_a_problem_shows_beside_its_cause_and_the_results_stay(window, tab, changes, panel, words):
    results, page = window.session.results, tab.curve.page
    window.session.apply(**changes)
    assert window.settle() is results and tab.curve.page is page and tab.isVisible()
    assert words in getattr(window, panel).problem.text()
    assert "earlier choices" in window.verdict.state.text()
    window.undo.trigger()
    assert window.settle() is results and not window.verdict.state.text()


def test_the_offered_remedy_works(qtbot, window):
    window.session.apply(cv="leave-out:15", models=(ModelGrid("linear"),))
    window.settle()
    qtbot.mouseClick(window.validation_panel.remedy, LEFT)
    window.settle()
    window.run.trigger()
    assert window.settle().scores.splits.shape == (1, 1000)


def test_an_unreadable_file_leaves_the_work_untouched(window, tmp_path):
    experiment, results = window.session.experiment, window.session.results
    (tmp_path / "empty.csv").touch()
    drop(window, tmp_path / "empty.csv")
    assert window.settle() is results and window.session.experiment is experiment
    assert "empty" in window.data_panel.problem.text()


def test_a_costly_run_waits_for_run(qtbot, window, monkeypatch):
    monkeypatch.setattr("mdlgui.gui.running.runs.CHEAP_SECONDS", 0)
    before = window.session.results
    type_into(qtbot, window.validation_panel.count, "5")
    assert window.settle() is before
    assert "56 fits" in window.verdict.state.text()
    qtbot.keyClick(window, Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert window.settle().study.plan.count == 5


@pytest.fixture
def endless(window, monkeypatch):
    """A run that publishes its first splits and then goes on until it is cancelled."""
    family, calls = FAMILIES["lda"], []
    fit_path = family.fit_path

    def slow(training, grid):
        calls.append(threading.current_thread())
        threading.Event().wait(0.06)
        while len(calls) > 3:
            training.monitor.check()
            threading.Event().wait(0.005)
        return fit_path(training, grid)

    monkeypatch.setattr(family, "fit_path", slow)
    window.session.apply(data=DataRef("builtin:iris"), models=(ModelGrid("lda"),))
    return calls


def test_results_arrive_split_by_split_and_escape_stops(qtbot, window, endless):
    qtbot.waitUntil(lambda: window.verdict.subline.text().startswith("After"), timeout=60_000)
    assert window.stop.isEnabled()
    qtbot.keyClick(window, Qt.Key.Key_Escape)
    assert window.settle().stage == "validating"
    assert not window.stop.isEnabled() and "Stopped" in window.verdict.state.text()
    assert threading.main_thread() not in endless


def test_the_newest_request_wins(qtbot, window, endless):
    qtbot.waitUntil(lambda: len(endless) > 3, timeout=60_000)
    for k in "123":
        window.session.apply(models=(ModelGrid.of("knn", k=k),))
    assert window.settle().candidates[0].params["k"] == 3


def test_closing_mid_run_ends_the_worker(qtbot, window, endless):
    qtbot.waitUntil(lambda: len(endless) > 3, timeout=60_000)
    window.shell.close_guards.clear()
    assert window.close()
    assert not endless[-1].is_alive()


def test_the_fold_picture_is_the_splits(window):
    from sklearn.model_selection import KFold

    folds = window.tabs.turn_to(SplitsPart)
    window.settle()
    blocks = next(mark for mark in folds.page.charts[0].marks if isinstance(mark, Cells)).values
    np.testing.assert_array_equal(blocks, np.eye(10).repeat(3, axis=1))
    folds.fields["Rows"].choose("in the file's order")
    window.settle()
    picture = next(mark for mark in folds.page.charts[0].marks if isinstance(mark, Cells)).values
    expected = [held.tolist() for _, held in KFold(10, shuffle=True, random_state=0).split(range(30))]
    assert [np.flatnonzero(row).tolist() for row in picture] == expected


def test_an_unexpected_error_is_logged_and_the_work_stays(window, tmp_path):
    results, handler = window.session.results, FaultHandler(window, tmp_path / "new" / "errors.log")
    for _ in range(2):
        handler(ZeroDivisionError, ZeroDivisionError("no luck"), None)
    assert handler.log.read_text().count("ZeroDivisionError: no luck") == 1
    window.settle()
    assert "Your work is still here" in handler.dialog.text() and window.session.results is results
    handler.dialog.close()


def test_a_job_too_large_for_the_free_memory_is_refused_with_a_subsample_on_offer(qtbot, window, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=80e6))
    before = window.session.results
    window.session.start(Experiment(DataRef("builtin:mnist"), models=(ModelGrid("logistic"),)))
    assert window.settle() is before
    assert "GB of memory" in window.models_panel.problem.text()
    qtbot.mouseClick(window.models_panel.remedy, LEFT)
    qtbot.waitUntil(lambda: window.session.problem is None, timeout=60_000)
    assert 1000 <= window.session.setup.study.data.rows < 60_000


def test_a_new_text_beside_a_plot_does_not_repaint_it(window, tab):
    painted = []
    tab.fit.plot.marks.paint = lambda *_: painted.append(1)
    window.settle()
    painted.clear()
    tab.sliders.sliders[0].value.setText("7")
    window.settle()
    assert painted == []
    del tab.fit.plot.marks.paint
