"""Six homework tasks, done in the window as a student would, and marked against scikit-learn.

They run on the course's files where those are at hand, and otherwise on generated look-alikes.
"""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.compose import make_column_transformer
from sklearn.datasets import make_classification
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import (
    KFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
    cross_validate,
    train_test_split,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.gui.plotting.chart import Band, Points, Texts
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.inspect.tab import MistakesPart
from mdlgui.gui.views.validate.tab import ComparePart


def look_alike(path, target, classes=()):
    """Inputs of very different scales, and a target of these classes or else a number."""
    x, y = make_classification(
        200, 6, n_informative=4, n_redundant=0, n_classes=len(classes) or 2, random_state=1
    )
    frame = pd.DataFrame(x * [1, 100, 1, 10, 0.1, 1], columns=list("abcdef")).round(5)
    frame[target] = np.take(classes, y) if classes else (np.sin(x[:, 0]) + x[:, 1] + y / 3).round(4)
    if path.suffix == ".csv":
        frame.to_csv(path, index=False)
        return
    kinds = dict.fromkeys(frame, "numeric") | ({target: "{" + ",".join(classes) + "}"} if classes else {})
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    path.write_text(f"@relation homework\n{header}@data\n{frame.to_csv(index=False, header=False)}")


@pytest.fixture
def begin(student, window, tmp_path):
    def begin(name, target, classes=()):
        path = Path(os.environ.get("MDLGUI_REAL_DATA", tmp_path), name)
        if not path.exists():
            look_alike(path := tmp_path / name, target, classes)
        # No task asks for `auto` or for the other criteria, which would take most of the time.
        window.session.start(Experiment(DataRef(str(path)), criteria=("cv",)))
        window.settle()
        for panel in (window.data_panel, window.validation_panel):
            student.click(panel.more)
        student.choose(window.data_panel.target, target)
        return window.models_panel, window.validation_panel

    return begin


def scale(student, text):
    student.choose(student.window.data_panel.scale, text)


def drawn(chart, name):
    return next(mark for mark in chart.marks if mark.name.startswith(name))


def stratified(folds, seed=0):
    return StratifiedKFold(folds, shuffle=True, random_state=seed)


def test_training_against_validation_accuracy_of_neighbours(student, window, begin):
    models, validation = begin("breast.w.arff", "Class", ("benign", "malignant"))
    student.set(models.cards[0], "kind", "Nearest neighbours")
    student.set(models.cards[0], "k", "3, 5, 7")
    scale(student, "none")
    student.choose(validation.scheme, "k-fold")
    student.type(validation.count, "10")
    student.type(validation.seed, "42")
    student.choose(validation.score, "accuracy")
    data, chart = student.run().data, student.turn_to(SelectionTab).curve.page.charts[0]
    folds = KFold(10, shuffle=True, random_state=42)
    expected = [
        cross_validate(KNeighborsClassifier(k), data.x, data.y, cv=folds, return_train_score=True)
        for k in (3, 5, 7)
    ]
    for name, key in (("training", "train_score"), ("held-out", "test_score")):
        np.testing.assert_allclose(drawn(chart, name).y, [one[key].mean() for one in expected])
    assert len(student.turn_to(ComparePart).page.sheets[0].rows) == 4


def test_tree_depth_on_a_stratified_split_and_the_tree_drawn(student, window, begin):
    models, validation = begin("column_diagnosis.arff", "class", ("Hernia", "Normal", "Slipped"))
    student.set(models.cards[0], "kind", "Decision tree")
    student.set(models.cards[0], "depth", "1..10")
    student.set(models.cards[0], "impurity", "gini")
    student.set(models.cards[0], "ties", "scikit-learn")
    student.choose(validation.scheme, "Stratified holdout")
    student.type(validation.share, "0.3")
    student.choose(validation.score, "accuracy")
    data, curve = student.run().data, student.turn_to(SelectionTab).curve
    x, held_x, y, held_y = train_test_split(data.x, data.y, test_size=0.3, stratify=data.y, random_state=0)
    chart = curve.page.charts[0]
    assert drawn(chart, "training").x.tolist() == list(range(1, 11))
    for depth in range(1, 11):
        peer = DecisionTreeClassifier(max_depth=depth, random_state=0).fit(x, y)
        found = [drawn(chart, name).y[depth - 1] for name in ("training", "held-out")]
        assert found == pytest.approx([peer.score(x, y), peer.score(held_x, held_y)])
    student.click_at(curve.page_widget.plots[0], 3, 0.8)
    tab = student.follow("tree")
    root = DecisionTreeClassifier(max_depth=1).fit(data.x, data.y).tree_.feature[0]
    texts = [text for mark in tab.page.charts[0].marks if isinstance(mark, Texts) for text in mark.texts]
    assert "depth 3" in tab.page.charts[0].title
    assert any(data.inputs[root].name in text for text in texts)


def test_the_difference_of_two_confusion_matrices(student, window, begin):
    models, _ = begin("column_diagnosis.arff", "class", ("Hernia", "Normal", "Slipped"))
    student.set(models.cards[0], "kind", "Nearest neighbours")
    student.set(models.cards[0], "k", "1, 5")
    scale(student, "none")
    data, tab = student.run().data, student.turn_to(MistakesPart)
    window.session.pick(0)
    window.settle()
    student.ask(tab, "Against", "k = 5")
    one, five = (
        confusion_matrix(
            data.y, cross_val_predict(KNeighborsClassifier(k), data.x, data.y, cv=stratified(10))
        )
        for k in (1, 5)
    )
    cells = tab.page.charts[0].marks[0]
    np.testing.assert_array_equal(cells.values, one - five)
    assert cells.shades == "diverging" and cells.limits[0] == -cells.limits[1]


def test_neighbours_against_naive_bayes_with_and_without_scaling(student, window, begin):
    models, validation = begin("heart-disease.csv", "target", ("0", "1"))
    student.set(models.cards[0], "kind", "Nearest neighbours")
    student.set(models.cards[0], "k", "5")
    student.add_model("Naive Bayes")
    student.type(validation.count, "5")
    student.choose(validation.score, "accuracy")
    scale(student, "none")
    data, tab = student.run().data, student.turn_to(ComparePart)
    student.ask(tab, "Pin this run")
    scale(student, "min-max")
    student.run()
    for tag, scaler in (("pin 1: unscaled", None), ("min-max", MinMaxScaler())):
        student.ask(tab, "Test A", f"Nearest neighbours (k = 5) [{tag}]")
        student.ask(tab, "against B", f"Naive Bayes [{tag}]")
        near, bayes = (
            cross_val_score(make_pipeline(scaler, model), data.x, data.y, cv=stratified(5))
            for model in (KNeighborsClassifier(), GaussianNB())
        )
        dots = {mark.colour: mark.x for mark in tab.page.charts[0].marks if isinstance(mark, Points)}
        np.testing.assert_allclose([dots[0], dots[1]], [near, bayes])
        tests = {name: plain for name, _, plain in tab.page_widget.tables[1].sheet.rows}
        assert tests["p, one-sided: A is better"] == pytest.approx(
            stats.ttest_rel(near, bayes, alternative="greater").pvalue
        )


def test_ridge_against_networks_with_residual_histograms(student, window, begin):
    models, validation = begin("kin8nm-head.arff", "y")
    student.choose(validation.scheme, "Holdout")
    student.set(models.cards[0], "l2", "0.1")
    network = student.add_model("Neural network")
    for name, text in (("hidden", "10x10"), ("epochs", "10"), ("l2", "10")):
        student.set(network, name, text)
    student.set(student.add_model("Neural network"), "l2", "0")
    data, tab = student.run().data, student.follow("residuals")
    window.session.pick(0)
    window.settle()
    student.ask(tab, "Against", "the best of each model")
    x, held_x, y, held_y = train_test_split(data.x, data.y, test_size=0.3, random_state=0)
    residuals = held_y - make_pipeline(StandardScaler(), Ridge(0.1)).fit(x, y).predict(held_x)
    ridge, with_l2, without = tab.page.sheets[0].rows
    assert ridge[1:4] == pytest.approx([len(residuals), residuals.mean(), np.abs(residuals).mean()])
    assert with_l2[3] != without[3]
    assert [mark.name for mark in tab.page.charts[1].marks if mark.name] == [
        "Linear",
        "Neural network (L2 λ = 10)",
        "Neural network (L2 λ = 0)",
    ]


def test_ridge_and_lasso_against_lambda_with_error_bars(student, window, begin):
    models, _ = begin("Hitters.csv", "Salary")
    student.set(models.cards[0], "l2", "0.1..1e4:6")
    student.set(student.add_model("Linear"), "l1", "1..1e5:6")
    data, tab = student.run().data, student.turn_to(SelectionTab)
    student.click(tab.all_numbers)
    categories = [bool(column.levels) for column in data.inputs]
    prepare = make_column_transformer((OneHotEncoder(), categories), remainder=StandardScaler())
    for first, model in (
        (0, lambda weight, rows: Ridge(weight)),
        (6, lambda weight, rows: Lasso(weight / 2 / rows, tol=1e-10, max_iter=10**6)),
    ):
        student.click_row(tab.numbers.page_widget.table(0), first)
        chart = tab.curve.page.charts[0]
        line, band = drawn(chart, "held-out"), next(m for m in chart.marks if isinstance(m, Band))
        errors = []
        for train, held in KFold(10, shuffle=True, random_state=0).split(data.x):
            x = prepare.fit(data.x[train]).transform(data.x)
            fits = [model(weight, len(train)).fit(x[train], data.y[train]) for weight in line.x]
            errors.append([np.mean((fit.predict(x[held]) - data.y[held]) ** 2) for fit in fits])
        assert chart.x.log
        np.testing.assert_allclose(line.y, np.mean(errors, axis=0), rtol=1e-4)
        np.testing.assert_allclose(band.high - line.y, stats.sem(errors), rtol=1e-3)
