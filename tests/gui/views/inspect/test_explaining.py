"""Exercises of An Introduction to Statistical Learning, done in the window, and the parts that they use."""

import numpy as np
import pytest
from scipy import stats
from sklearn.datasets import load_wine
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import f_classif, mutual_info_classif
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.gui.plotting.chart import Line
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.inspect.tab import InputsPart

G = ModelGrid.of


@pytest.fixture
def look(student, window):
    def look(kind, source, model, **choices):
        choices = {"cv": "holdout", "criteria": ("cv",)} | choices
        window.session.start(Experiment(DataRef(str(source)), models=(model,), **choices))
        window.settle()
        student.run()
        return student.follow(kind)

    return look


@pytest.fixture
def coursework(real_data):
    if not (folder := real_data.parent / "coursework").is_dir():
        pytest.skip("There is no coursework folder")
    return folder


def lines(view):
    return {row[0]: row[1:] for row in view.page.sheets[0].rows}


def test_default_has_the_books_coefficient_for_student(look, real_data):
    view = look("coefficients", real_data / "Default.xlsx", G("logistic"), target="default")
    assert lines(view)["student = Yes (against No)"][:4] == pytest.approx(
        [-0.6468, 0.2362, -2.74, 0.0062], rel=2e-3
    )


def test_smarket_has_the_books_lag(look, coursework):
    inputs = ("Lag1", "Lag2", "Lag3", "Lag4", "Lag5", "Volume")
    view = look(
        "coefficients", coursework / "Smarket.csv", G("logistic"), target="Direction", features=inputs
    )
    estimate, error, _, p, *_ = lines(view)["Lag1"]
    assert (round(estimate, 6), round(error, 5), round(p, 4)) == (-0.073074, 0.05017, 0.1452)


def test_wage_has_the_books_f_tests(look, student, coursework):
    sweep = G("polynomial", degree="1..5")
    view = look("coefficients", coursework / "Wage.csv", sweep, target="wage", features=("age",))
    student.ask(view, "Show", "tests between nested fits")
    found = [lines(view)[f"degree {degree}"][3] for degree in range(2, 6)]
    assert found == pytest.approx([143.59, 9.889, 3.810, 0.805], rel=1e-4)


def test_hitters_has_the_books_best_subsets(look, real_data):
    search = G("linear", keep="6,7", rank="exhaustive")
    view = look("subsets", real_data / "Hitters.csv", search, target="Salary")
    assert lines(view)[6][1] == "AtBat, Hits, Walks, CRBI, Division, PutOuts"
    assert lines(view)[7][1] == "Hits, Walks, CAtBat, CHits, CHmRun, Division, PutOuts"


def test_auto_has_the_books_intervals(look, student, real_data):
    view = look("curves", real_data / "Auto.csv", G("linear"), target="mpg", features=("horsepower",))
    student.ask(view, "Predict at", "98")
    assert all(text in view.page.text for text in ("is 24.47", "23.97 to 24.96", "14.81 to 34.12"))


def curve_of(view):
    return next(mark for mark in view.page.charts[0].marks if isinstance(mark, Line))


@pytest.mark.parametrize(
    ("model", "peer"),
    [
        (G("linear"), LinearRegression()),
        (G("knn", k="9"), make_pipeline(StandardScaler(), KNeighborsRegressor(9))),
    ],
)
def test_an_inputs_curve_is_its_partial_dependence(look, student, window, model, peer):
    view = look("curves", "builtin:diabetes", model, features=("bmi", "bp", "s5"), subsample=90)
    student.ask(view, "Across", "bp")
    data, curve = window.session.results.data, curve_of(view)
    expected = partial_dependence(peer.fit(data.x, data.y), data.x, [1], custom_values={1: curve.x})
    np.testing.assert_allclose(curve.y, expected.average[0])


def test_the_band_of_a_partial_dependence_is_that_of_the_mean_row(look, student, window):
    view = look("curves", "builtin:diabetes", G("linear"), features=("bmi", "bp"), subsample=90)
    student.ask(view, "Across", "bp")
    data, band = window.session.results.data, view.page.charts[0].marks[-1]
    design = np.column_stack([np.ones(90), data.x])
    at = np.column_stack([np.tile(design[:, :2].mean(axis=0), (len(band.x), 1)), band.x])
    noise = np.linalg.lstsq(design, data.y)[1] / 87
    variance = noise * (at @ np.linalg.inv(design.T @ design) * at).sum(axis=1)
    np.testing.assert_allclose(band.high - band.low, 2 * stats.t.ppf(0.975, 87) * np.sqrt(variance))


def test_one_input_and_two_classes_give_the_fitted_probability(look, student, window):
    view = look("fit", "builtin:gaussians", G("lda"), positive="B")
    window.session.apply(features=(window.session.results.data.inputs[0].name,))
    data = window.settle().data
    peer = LinearDiscriminantAnalysis().fit(data.x, data.y)
    for curve in (curve_of(view), curve_of(student.turn_to(SelectionTab).fit)):
        np.testing.assert_allclose(curve.y, peer.predict_proba(curve.x[:, None])[:, 1], atol=1e-8)
    assert InputsPart.unavailable(window.session.results)


def test_components_and_rankings_are_those_of_scikit_learn(look, student):
    x, y = load_wine(return_X_y=True)
    view = look("components", "builtin:wine", G("tree", depth="1", components="2"))
    assert [row[1] for row in lines(view).values()] == pytest.approx(
        PCA().fit(scale(x)).explained_variance_ratio_
    )
    assert "PC2 ≤" in str(student.follow("rules").page.sheets[0].rows)

    view = student.follow("inputs")
    student.ask(view, "Show", "what shuffling each costs")
    assert len(lines(view)) == 13 and "178" not in view.page.sheets[0].title  # the held-out rows, not all
    student.ask(view, "Show", "each one's F test (ANOVA)")
    statistics = [row[0] for row in lines(view).values()]
    order = np.argsort(-f_classif(x, y)[0])
    assert statistics == pytest.approx(f_classif(x, y)[0][order])
    student.ask(view, "Show", "each one's information gain")
    bits = np.sort(mutual_info_classif(scale(x), y, random_state=0))[::-1] / np.log(2)
    assert [row[0] for row in lines(view).values()] == pytest.approx(bits, abs=1e-9)


def test_naming_the_classes_renames_the_heatmap_without_training_again(look, student, window):
    view = look("confusion", "builtin:iris", G("naive-bayes"), cv="kfold:2")
    fit = window.session.results.fits[0]
    student.click(window.data_panel.more)
    results = student.type(window.data_panel.class_names, 'small, "middling, say", large')
    assert results.fits[0] is fit
    assert [text for _, text in view.page.charts[0].x.ticks[:3]] == ["small", "middling, say", "large"]
    assert "middling, say" in view.page.text
