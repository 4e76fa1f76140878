"""Exercises of An Introduction to Statistical Learning's kind, done by clicks and marked by scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn import discriminant_analysis as discriminants
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import GroupKFold, TimeSeriesSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.summary import summarise
from mdlgui.files.project import load_project, save_project
from mdlgui.files.project.contents import Project

RANDOM = np.random.default_rng(0)
SHOPS = pd.DataFrame(RANDOM.normal(size=(120, 2)).round(3), columns=["price", "advertising"])
SHOPS["Year"] = RANDOM.integers(2001, 2006, 120)
SHOPS["Sales"] = (8 - SHOPS.price + SHOPS.advertising**2 / 2 + RANDOM.normal(size=120)).round(2)

# The model's title and settings, its picture, and the same model in scikit-learn.
LABS = [
    ("LDA", {}, "gaussians", discriminants.LinearDiscriminantAnalysis()),
    ("QDA", {}, "gaussians", discriminants.QuadraticDiscriminantAnalysis()),
    ("Support vector machine", {"c": "5"}, "margin", SVC(C=5)),
    ("Random forest", {"trees": "9"}, "fit", RandomForestClassifier(9, random_state=0)),
    (
        "Gradient boosting",
        {"rounds": "9"},
        "fit",
        GradientBoostingClassifier(n_estimators=9, random_state=0),
    ),
    (
        "Decision tree",
        {"min_split": "30"},
        "tree",
        DecisionTreeClassifier(min_samples_split=30, random_state=0),
    ),
]


@pytest.fixture
def begin(student, window, tmp_path):
    def begin(frame, model, **choices):
        frame.to_csv(path := tmp_path / "lab.csv", index=False)
        window.session.start(Experiment(DataRef(str(path)), models=(model,), criteria=("cv",), **choices))
        return window.settle()

    return begin


def test_a_target_and_a_test_set_by_comparisons_and_each_model_on_them(student, window, begin, tmp_path):
    begin(SHOPS, ModelGrid.of("knn"), target="Sales", ignore=("Year",), cv="holdout")
    panel = window.data_panel
    student.click(panel.more)
    student.choose(panel.comparison.sign, ">")
    student.type(panel.comparison.value, "8")
    student.choose(panel.test, "the rows where…")
    student.choose(panel.test_condition.sign, "≥")
    student.type(panel.test_condition.value, "2005")
    x, y, late = SHOPS[["price", "advertising"]].to_numpy(), (SHOPS.Sales > 8).to_numpy(), SHOPS.Year >= 2005
    for title, settings, picture, peer in LABS:
        student.set(window.models_panel.cards[0], "kind", title)
        (offered,) = window.session.setup.resolved.models
        window.session.apply(models=(ModelGrid.of(offered.family, **settings),))
        window.settle()
        results = student.run()
        predicted = make_pipeline(StandardScaler(), peer).fit(x[~late], y[~late]).predict(x[late])
        tested = summarise(results)["selected"]["test"]
        assert tested["confusion"] == confusion_matrix(y[late], predicted).tolist(), title
        page = student.follow(picture).page
        assert page.charts and page.text.startswith(f"Fitted to all {(~late).sum()} rows outside the test")
        save_project(Project(results.experiment, results=results), tmp_path / "lab.mdlproj")
        reopened = load_project(tmp_path / "lab.mdlproj").results
        assert (reopened.outputs(0, x[late]).argmax(axis=1) == predicted).all(), title


WALKS = pd.DataFrame(RANDOM.normal(size=(120, 3)).cumsum(axis=0).round(3), columns=["a", "b", "y"])
VISITS = pd.DataFrame(RANDOM.normal(size=(20, 3)).repeat(6, axis=0), columns=["a", "b", "y"])
VISITS = (VISITS + RANDOM.normal(0, 0.1, (120, 3))).round(3)
PATIENTS = [f"P{row // 6:02}" for row in range(120)]
DAYS = pd.date_range("2020-01-01", periods=120)


@pytest.mark.parametrize(
    ("frame", "splitter", "groups"),
    [
        (WALKS.assign(date=DAYS), TimeSeriesSplit(5), None),
        (VISITS.assign(patient=PATIENTS), GroupKFold(4, shuffle=True, random_state=0), PATIENTS),
    ],
)
def test_a_checks_button_gives_the_honest_score(student, window, begin, frame, splitter, groups):
    fooled = begin(frame, ModelGrid.of("knn", k="1"), target="y", cv="kfold:4").scores.validation[0]
    student.click(window.check_strip.remedy)
    peer, scoring = make_pipeline(StandardScaler(), KNeighborsRegressor(1)), "neg_mean_squared_error"
    honest = -cross_val_score(peer, frame[["a", "b"]], frame.y, groups=groups, cv=splitter, scoring=scoring)
    assert student.run().scores.validation[0] == pytest.approx(honest.mean())
    assert honest.mean() > fooled and not window.check_strip.isVisible()
