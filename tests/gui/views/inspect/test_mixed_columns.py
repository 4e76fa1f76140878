"""Dates, texts and large categories reach a model as numbers, but are shown as the file has them."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from mdlgui.engine.analysis.judged_rows import judged_rows
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.verdict import verdict_of
from mdlgui.files.report import opening_of
from mdlgui.gui.charts.fit import regions_of
from mdlgui.gui.plotting.axes import date_ticks
from mdlgui.gui.plotting.chart import Line
from mdlgui.gui.views.inspect.tab import FitPart, InputsPart, MistakesPart, ModelPart
from mdlgui.gui.views.validate.tab import LearningPart

G = ModelGrid.of
EPOCH = datetime(1970, 1, 1)


def days(text):
    return (datetime.fromisoformat(text) - EPOCH) / timedelta(days=1)


@pytest.fixture
def look(student, window, tmp_path):
    """Sales rise by 0.1 a day for three years, and are 50 higher at weekends."""
    lines = ["when,shop,sales"]
    for row, day in enumerate(np.random.default_rng(0).choice(1095, 400, replace=False).tolist()):
        moment = datetime(2019, 1, 1) + timedelta(days=day)
        lines.append(f"{moment:%Y-%m-%d},shop {row % 15},{0.1 * day + 50 * (moment.weekday() > 4):.1f}")
    (path := tmp_path / "sales.csv").write_text("\n".join(lines))

    def look(kind, model, **choices):
        choices = {
            "cv": "kfold:3",
            "criteria": ("cv",),
            "features": ("when", "shop"),
            "target": "sales",
        } | choices
        window.session.start(Experiment(DataRef(str(path)), models=(model,), **choices))
        window.settle()
        student.run()
        return student.turn_to(kind)

    return look


@pytest.mark.parametrize(
    ("low", "high", "texts"),
    [
        ("1949-01-01", "1960-12-01", ["1950", "1955", "1960"]),
        ("2020-02-10", "2020-11-20", ["2020-04", "2020-07", "2020-10"]),
        ("2020-02-27T12:00", "2020-03-01T12:00", ["2020-02-28", "2020-02-29", "2020-03-01"]),
        ("2020-02-27T15:00", "2020-02-28T09:00", ["18:00", "2020-02-28", "06:00"]),
    ],
)
def test_ticks_stand_at_round_dates(low, high, texts):
    ticks = date_ticks(days(low), days(high), 4)
    assert [text for _, text in ticks] == texts
    assert all(text in f"{EPOCH + timedelta(days=at):%Y-%m-%d %H:%M}" for at, text in ticks)


def test_dependence_on_a_date_averages_over_the_week(look, student):
    view = look(FitPart, G("linear"))
    student.ask(view, "Across", "when")
    (chart,) = view.page.charts
    curve = next(mark for mark in chart.marks if isinstance(mark, Line))
    assert chart.x.dated and "by whole weeks" in view.page.text
    np.testing.assert_allclose(np.diff(curve.y) / np.diff(curve.x), 0.1, atol=0.02)
    student.ask(view, "Predict at", "2019-01-12")  # a Saturday
    assert "At when = 2019-01-12 the mean prediction is 51.1" in view.page.text
    student.ask(view, "Predict at", "18000")
    assert "Type a date" in view.page.text
    student.ask(view, "Across", "shop")
    assert "the 12 commonest of its 15 values" in view.page.text
    student.ask(inputs := student.turn_to(InputsPart), "Show", "each one's F test (ANOVA)")
    assert "its best part" in inputs.page.text


def test_a_tree_asks_about_dates(look):
    view = look(ModelPart, G("tree", depth="1"))
    asked = " ".join(str(cell) for row in view.page.sheets[0].rows for cell in row)
    assert "≤ 2020-" in asked


def test_p_values_are_one_click_from_a_penalised_fit(look, student, window):
    view = look(ModelPart, G("linear", l2="1,10", log_target="no"))
    student.ask(view, "Show", "coefficients with p-values")
    assert not view.page.sheets
    student.ask(view, "Fit it with no penalty")
    student.run()
    trend = next(row for row in view.page.sheets[0].rows if row[0] == "when: trend")
    assert trend[1] == pytest.approx(0.1) and "Fit it with no penalty" not in view.fields


def test_a_learning_curve_on_the_first_forward_split_promises_nothing(look):
    view = look(LearningPart, G("linear", l2="1"), cv="forward:5", order_by="when")
    assert "says little about more data" in view.page.text and "likely" not in view.page.text


def test_a_date_that_is_not_split_into_parts_is_still_shown_as_one(student, window, real_data):
    window.session.start(Experiment(DataRef(str(real_data / "airline.arff")), models=(G("tree", depth="1"),)))
    window.settle()
    assert student.turn_to(FitPart).page.charts[0].x.dated
    assert "≤ 1955-05-16" in str(student.turn_to(ModelPart).page.sheets[0].rows)


def test_the_matrix_says_why_its_share_wrong_is_not_the_score(student, window, real_data):
    weather = DataRef(str(real_data / "weather.nominal.arff"))
    window.session.start(Experiment(weather, models=(G("knn", k="1"),), cv="stratified:9"))
    window.settle()
    results = window.session.results
    wrong = 1 - judged_rows(results, 0, "held-out").matrix.trace() / 14
    assert abs(wrong - results.scores.validation[0]) > 0.01
    assert f"{wrong:.1%} are wrong; the score is a mean" in student.turn_to(MistakesPart).page.text


def test_inputs_are_shuffled_only_on_rows_later_than_those_trained_on(look):
    view = look(InputsPart, G("linear", l2="1"), cv="forward:3", order_by="when")
    assert "on 300 held-out rows" in view.page.charts[0].title


def test_the_report_lists_no_idle_parameter(look, window):
    look(FitPart, G("svm", kernel="rbf", c="1..100:3"))
    results = window.session.results
    opening = str(opening_of(results, verdict_of(results), 0, window.session.setup.table, ""))
    assert "3 values from 1 to 100" in opening and "kernel = rbf" in opening and "degree" not in opening


def test_a_predicted_date_is_written_as_one(look, student):
    view = look(FitPart, G("tree", depth="3"), target="when", features=("sales",))
    student.ask(view, "Predict at", "1")
    assert view.page.charts[0].y.dated and "the prediction is 2019-0" in view.page.text


def test_regions_along_a_date_do_not_beat_against_the_week():
    x = np.column_stack([np.arange(1000.0), np.arange(1000) % 9])
    data = Dataset(
        x, np.arange(1000) % 2, (Input("when", form="date"), Input("size")), "t", np.arange(1000), ("a", "b")
    )
    chart = regions_of(data, lambda rows: np.eye(2)[(rows[:, 0] % 7 < 2) * 1], "")
    assert len(np.unique(chart.marks[0].values)) == 1
