"""Exercises of An Introduction to Statistical Learning, done in the window, and the parts that they use."""

import numpy as np
import pytest
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.feature_selection import f_classif, mutual_info_classif
from sklearn.preprocessing import scale

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.gui.plotting.chart import Band, Line
from mdlgui.gui.views.inspect.confusion import ConfusionTab
from mdlgui.gui.views.inspect.explaining.coefficients import CoefficientsView
from mdlgui.gui.views.inspect.explaining.components import ComponentsView
from mdlgui.gui.views.inspect.explaining.curves import CurvesView
from mdlgui.gui.views.inspect.explaining.inputs import InputsView
from mdlgui.gui.views.inspect.explaining.subsets import SubsetsView
from mdlgui.gui.views.inspect.tab import ModelTab
from mdlgui.gui.views.inspect.tree import RulesView

G = ModelGrid.of


@pytest.fixture
def look(student, window):
    def look(kind, source, model, **choices):
        choices = {"cv": "holdout", "criteria": ("cv",)} | choices
        window.session.start(Experiment(DataRef(str(source)), models=(model,), **choices))
        window.settle()
        student.run()
        return student.turn_to(ModelTab, kind).current

    return look


@pytest.fixture
def coursework(real_data):
    if not (folder := real_data.parent / "coursework").is_dir():
        pytest.skip("There is no coursework folder")
    return folder


def lines(view):
    return {row[0]: row[1:] for row in view.page.sheets[0].rows}


def test_default_has_the_books_coefficient_for_student(look, real_data):
    view = look(CoefficientsView, real_data / "Default.xlsx", G("logistic"), target="default")
    assert lines(view)["student = Yes (against No)"][:4] == pytest.approx(
        [-0.6468, 0.2362, -2.74, 0.0062], rel=2e-3
    )


def test_smarket_has_the_books_lag(look, coursework):
    inputs = ("Lag1", "Lag2", "Lag3", "Lag4", "Lag5", "Volume")
    view = look(
        CoefficientsView, coursework / "Smarket.csv", G("logistic"), target="Direction", features=inputs
    )
    estimate, error, _, p, *_ = lines(view)["Lag1"]
    assert (round(estimate, 6), round(error, 5), round(p, 4)) == (-0.073074, 0.05017, 0.1452)


def test_wage_has_the_books_f_tests(look, student, coursework):
    sweep = G("polynomial", degree="1..5")
    view = look(CoefficientsView, coursework / "Wage.csv", sweep, target="wage", features=("age",))
    student.choose(view.table, "each fit against the one before")
    found = [lines(view)[f"degree {degree}"][3] for degree in range(2, 6)]
    assert found == pytest.approx([143.59, 9.889, 3.810, 0.805], rel=1e-4)


def test_hitters_has_the_books_best_subsets(look, real_data):
    search = G("linear", keep="6,7", rank="exhaustive")
    view = look(SubsetsView, real_data / "Hitters.csv", search, target="Salary")
    assert lines(view)[6][1] == "AtBat, Hits, Walks, CRBI, Division, PutOuts"
    assert lines(view)[7][1] == "Hits, Walks, CAtBat, CHits, CHmRun, Division, PutOuts"


def test_auto_has_the_books_intervals(look, student, real_data):
    view = look(CurvesView, real_data / "Auto.csv", G("linear"), target="mpg", features=("horsepower",))
    student.type(view.value, "98")
    assert all(text in view.page.text for text in ("is 24.47", "23.97 to 24.96", "14.81 to 34.12"))


def test_the_curves_of_splines_add_up_to_the_prediction(look, window):
    view = look(CurvesView, "builtin:diabetes", G("splines", knots="3"), features=("bmi", "bp"))
    results, curves = window.session.results, []
    for chart in view.page.charts:
        curves += [mark for mark in chart.marks if isinstance(mark, Line)]
        assert any(isinstance(mark, Band) for mark in chart.marks)
    predicted = results.outputs(0, np.column_stack([curve.x for curve in curves]))
    assert np.ptp(curves[0].y + curves[1].y - predicted) < 1e-8 < np.ptp(curves[1].y)


def test_components_and_rankings_are_those_of_scikit_learn(look, student):
    x, y = load_wine(return_X_y=True)
    view = look(ComponentsView, "builtin:wine", G("tree", depth="1", components="2"))
    assert [row[1] for row in lines(view).values()] == pytest.approx(
        PCA().fit(scale(x)).explained_variance_ratio_
    )
    assert "PC2 ≤" in str(student.turn_to(ModelTab, RulesView).current.page.sheets[0].rows)

    view = student.turn_to(ModelTab, InputsView).current
    assert len(lines(view)) == 13 and "178" not in view.page.text  # the held-out rows, not all
    student.choose(view.measure, "its own F test (ANOVA)")
    statistics, _, information = zip(*lines(view).values(), strict=True)
    order = np.argsort(-f_classif(x, y)[0])
    assert statistics == pytest.approx(f_classif(x, y)[0][order])
    assert information == pytest.approx(mutual_info_classif(scale(x), y, random_state=0)[order], abs=1e-9)


def test_naming_the_classes_renames_the_heatmap_without_training_again(look, student, window):
    view = look(ConfusionTab, "builtin:iris", G("naive-bayes"), cv="kfold:2")
    fit = window.session.results.fits[0]
    student.click(window.data_panel.more)
    results = student.type(window.data_panel.class_names, 'small, "middling, say", large')
    assert results.fits[0] is fit
    assert [text for _, text in view.page.charts[0].x.ticks[:3]] == ["small", "middling, say", "large"]
    assert "middling, say" in view.page.text
