"""The Model tab's numbers, against scikit-learn and plain numpy."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from scipy.stats import norm
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from mdlgui.engine.analysis.inspection.tree_outline import impurity_drops
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import Study
from mdlgui.gui.plotting.chart import Band, Cells, Line, Texts
from mdlgui.gui.views.base.look import UNFINISHED, Look
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.inspect.tab import FitPart, ModelPart, ModelTab
from mdlgui.gui.views.inspect.training import training_page
from mdlgui.gui.views.inspect.tree import tree_page
from mdlgui.gui.views.inspect.weight_images import images_page

G = ModelGrid.of
MARKUP = DataRef(
    "cells",
    pasted="<b>x</b>,a<b & c,t\n"
    + "".join(f"{i},{i * 7 % 5},{'=1+1' if i % 3 else '<LOD'}\n" for i in range(18)),
)
WEATHER = DataRef(
    "cells", pasted="sky,play\n" + "sun,yes\n" * 4 + "sun,no\n" + "rain,no\n" * 3 + "fog,no\nfog,yes\n"
)


@pytest.fixture
def look(student, window):
    """Run some models, and turn to a part of the tab."""

    def look(kind, data, *models, **choices):
        data = DataRef(f"builtin:{data}") if isinstance(data, str) else data
        window.session.start(
            Experiment(data, models=models, **{"cv": "kfold:3", "criteria": ("cv",)} | choices)
        )
        window.settle()
        assert window.session.problem is None
        return student.follow(kind), window.settle()

    return look


def fitted(family, data, scale):
    return evaluate(Study.of(Experiment(models=(G(family),), cv="none", criteria=("cv",), scale=scale), data))


def named(chart, name):
    return next(mark for mark in chart.marks if mark.name == name)


def every_picture(window, part):
    """Made as for a report, which needs no drawing."""
    session, shows = window.session, [one for one in part.page.interaction.controls if one.label == "Show"]
    for name in shows[0].options if shows else [""]:
        with suppress(InputError):
            yield part.page_of(Look(session.results, session.selected, {"Show": name}))


def numbers(sheet, first=1):
    return np.array([row[first:] for row in sheet.rows], dtype=float)


def cards(chart):
    return [
        text
        for mark in chart.marks
        if isinstance(mark, Texts) and mark.card is not None
        for text in mark.texts
    ]


@pytest.mark.parametrize(("task", "data"), [("regression", "sine"), ("classification", MARKUP)])
def test_every_part_of_every_family_is_drawn(window, look, task, data):
    families = [name for name, family in FAMILIES.items() if task in family.tasks]
    _, results = look("fit", data, *map(G, families))
    tab, seen = window.tabs.tab(ModelTab), {}
    for index, family in enumerate(families):
        window.session.pick(index)
        offered = [kind for position, kind in enumerate(tab.parts) if tab.bar.isTabVisible(position)]
        seen[family] = [kind.title for kind in offered]
        for kind in offered if index not in results.failures else ():
            tab.bar.setCurrentIndex(tab.parts.index(kind))
            window.settle()
            assert type(tab.current) is kind and (tab.current.page.charts or tab.current.page.sheets)
            assert all(page.charts or page.sheets for page in every_picture(window, tab.current)), family
    inputs = ["Inputs"] * (task == "classification")  # the sine has only one
    assert seen["tree"] == ["Fit", "Mistakes", "Model", *inputs]
    assert seen["knn"] == ["Fit", "Mistakes", *inputs]


def test_the_chosen_part_returns_with_its_model(window, look):
    look("weights", "sine", G("linear"), G("knn"))
    tab = window.tabs.tab(ModelTab)
    window.session.pick(1)
    assert isinstance(tab.current, FitPart) and tab.bar.tabText(tab.bar.currentIndex()) == "Fit"
    window.session.pick(0)
    assert isinstance(tab.current, ModelPart)


def test_half_trained_weights_are_shown_and_called_unfinished(qtbot, window, look):
    view, _ = look("weights", "moons", G("network", epochs="1"))
    assert UNFINISHED not in view.page.text
    window.session.start(replace(window.session.experiment, models=(G("network", epochs="100000"),)))
    qtbot.waitUntil(lambda: UNFINISHED in view.page.text and bool(view.page.sheets), timeout=60_000)
    window.session.stop()
    window.settle()
    assert UNFINISHED in view.page.text


def test_the_slider_moves_the_weights_which_are_in_the_files_units(window, look):
    view, results = look("weights", "sine", G("polynomial", degree="1..5"))
    for degree in (2, 5):
        window.tabs.tab(ModelTab).sliders.sliders[0].slider.setValue(degree - 1)
        window.settle()
        expected = np.polyfit(results.data.x[:, 0], results.data.y, degree)[::-1]
        np.testing.assert_allclose(numbers(view.page.sheets[0])[:, 0], expected, rtol=1e-8)


def test_the_path_is_the_lassos(look):
    view, results = look("weights", "diabetes", G("linear", l1="10000,100,1000"))
    x, y = StandardScaler().fit_transform(results.data.x), results.data.y
    expected = [Lasso(strength / (2 * len(y)), tol=1e-12).fit(x, y).coef_ for strength in (100, 1000, 10000)]
    paths = [named(view.page.charts[0], item.name) for item in results.data.inputs]
    np.testing.assert_allclose(np.array([line.y for line in paths]).T, expected, atol=1e-4)
    assert list(paths[0].x) == [100, 1000, 10000]


def test_a_classifier_has_a_column_of_weights_per_class(window, look):
    view, results = look("weights", "iris", G("logistic", l2="1"))
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10)).fit(results.data.x, results.data.y)
    table = numbers(view.page.sheets[0])
    assert view.page.sheets[0].header[1:] == [f"class {name}" for name in results.data.classes]
    np.testing.assert_allclose(
        table[0] + results.data.x @ table[1:], peer.decision_function(results.data.x), atol=1e-3
    )
    view.fields["Table for scaled inputs"].click()
    window.settle()
    np.testing.assert_allclose(numbers(view.page.sheets[0])[1:], peer[1].coef_.T, atol=1e-4)


def test_a_networks_tables_compute_its_predictions_from_the_files_inputs(window, look):
    view, results = look("weights", "diabetes", G("network", hidden="4x3", epochs="5"))
    values = results.data.x
    for depth in range(3):
        view.fields["Layer"].setCurrentIndex(depth)
        window.settle()
        table = numbers(view.page.sheets[0])
        values = table[0] + (np.maximum(values, 0) if depth else values) @ table[1:]
    np.testing.assert_allclose(values[:, 0], results.outputs(0, results.data.x), rtol=1e-5)


@pytest.mark.parametrize(
    "grid", [G("gaussian-basis", bases="5"), G("polynomial", degree="4"), G("network", hidden="3")]
)
def test_the_weighted_functions_add_up_to_the_fit(window, look, grid):
    view, _ = look("fit", "sine", grid)
    view.fields["Functions"].choose("times their weights")
    window.settle()
    fit, functions = view.page.charts
    np.testing.assert_allclose(sum(line.y for line in functions.marks[:-1]), fit.marks[1].y, atol=1e-5)


def test_the_band_on_the_selection_tab_is_bishops(window):
    window.session.apply(models=(G("polynomial", degree="3"),), scale="none", prior=(0.005, 11.1))
    window.tabs.tab(SelectionTab).show_details(True)
    data = window.settle().data
    band = next(m for m in window.tabs.tab(SelectionTab).fit.page.charts[0].marks if isinstance(m, Band))
    design, new = np.vander(data.x[:, 0], 4), np.vander(band.x, 4)
    covariance = np.linalg.inv(0.005 * np.eye(4) + 11.1 * design.T @ design)
    mean, deviation = (
        new @ covariance @ design.T @ data.y * 11.1,
        np.sqrt(1 / 11.1 + (new @ covariance * new).sum(1)),
    )
    np.testing.assert_allclose([band.low, band.high], [mean - 2 * deviation, mean + 2 * deviation], atol=1e-8)


def test_residuals_are_held_out_and_the_best_of_each_model_is_compared(window, look):
    view, results = look(
        "residuals", "diabetes", G("linear", l2="1e6,10"), G("tree", depth="2"), scale="none"
    )
    x, y, folds = results.data.x, results.data.y, KFold(3, shuffle=True, random_state=0)
    errors = [
        y - cross_val_predict(m, x, y, cv=folds) for m in (Ridge(10), DecisionTreeRegressor(max_depth=2))
    ]
    np.testing.assert_allclose(np.sort(view.page.charts[0].marks[1].y), np.sort(errors[0]), atol=1e-6)
    view.change({"Show": "absolute residuals", "Against": "the best of each model"})
    window.settle()
    expected = [
        [442, e.mean(), abs(e).mean(), np.sqrt((e**2).mean()), *np.percentile(abs(e), range(0, 101, 25))]
        for e in errors
    ]
    np.testing.assert_allclose(numbers(view.page.sheets[0]), expected, atol=1e-6)
    for error, line in zip(
        errors, [m for m in view.page.charts[1].marks if isinstance(m, Line)], strict=True
    ):
        edges = line.x[::2] + np.linspace(-1e-7, 1e-7, len(line.x) // 2)
        np.testing.assert_array_equal(line.y[1:-1:2], np.histogram(abs(error), edges)[0])


def test_rules_have_scikit_learns_thresholds_on_unscaled_inputs(look):
    view, results = look("rules", "diabetes", G("tree", depth="3"))
    peer = DecisionTreeRegressor(max_depth=3).fit(results.data.x, results.data.y)
    rows, tree = view.page.sheets[0].rows, peer.tree_
    assert [row[3] for row in rows] == tree.n_node_samples.tolist()
    for node, left in enumerate(tree.children_left):
        if left < 0:
            assert rows[node][1] == pytest.approx(tree.value[node].item())
        else:
            name, threshold = rows[left][0].lstrip("│ ").split(" ≤ ")
            assert name == results.data.inputs[tree.feature[node]].name
            assert float(threshold) == pytest.approx(tree.threshold[node], rel=1e-6) and len(threshold) < 9
    np.testing.assert_allclose(
        impurity_drops(results.fits[0].model, 10), peer.feature_importances_, atol=1e-9
    )


@pytest.mark.parametrize("scale", ["none", "standard", "minmax"])
@pytest.mark.parametrize(
    ("low", "high", "text"), [(1234567, 1234568, "1234567.5"), (1e-5, 2e-5, "1.5e−05"), (-1.9, -3, "−2.45")]
)
def test_a_threshold_has_the_digits_it_needs_and_no_more(scale, low, high, text):
    data = Dataset(
        np.array([[low], [high], [high]], float),
        np.array([0, 1, 1]),
        (Input("v"),),
        "t",
        np.arange(3),
        ("a", "b"),
    )
    results = fitted("tree", data, scale)
    assert cards(tree_page(Look(results, 0)).charts[0])[0] == f"v\n≤ {text}?"


def test_a_category_is_asked_by_its_level_and_yes_goes_left(look):
    view, _ = look("tree", WEATHER, G("tree", depth="1"))
    chart = view.page.charts[0]
    assert cards(chart) == ["sky\n= rain?", "no (100%)\n3 rows", "yes (71%)\n7 rows"]
    assert named(chart, "predicts no").x[0] < named(chart, "predicts yes").x[0]
    assert chart.tip(0, 1).startswith("If sky = rain:\n3 rows")


def test_only_what_pruning_removed_is_grey(window, look):
    view, results = look("tree", "moons", G("tree", depth="4,9", ccp_alpha="0.02"))
    window.session.pick(0)
    window.settle()
    grown, pruned = (
        DecisionTreeClassifier(max_depth=4, ccp_alpha=alpha)
        .fit(results.data.x, results.data.y)
        .tree_.node_count
        for alpha in (0, 0.02)
    )
    assert len(named(view.page.charts[0], "pruned").x0) == grown - pruned > 0
    view.fields["Pruned branches in grey"].click()
    window.settle()
    assert len(cards(view.page.charts[0])) == pruned


def test_a_deep_tree_spreads_sideways_and_opens_at_a_clicked_node(qtbot, window, look):
    data = DataRef("builtin:moons", generator=GeneratorOptions(rows=2000, noise=0.6))
    view, _ = look("tree", data, G("tree", depth="10"))
    plot, whole = view.page_widget.plot(0), cards(view.page.charts[0])
    levels, middle = plot.box.viewRange()[1], QPointF(plot.position_of(0.5, 5))
    none = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False
    plot.wheelEvent(QWheelEvent(middle, plot.mapToGlobal(middle), QPoint(), QPoint(0, 1200), *none))
    assert np.ptp(plot.box.viewRange()[0]) < 0.2 and plot.box.viewRange()[1] == levels
    plot.reset_zoom()
    forks = next(mark for mark in plot.chart.marks if isinstance(mark, Texts) and mark.card == "muted")
    at = np.flatnonzero(forks.y == 2)[1]
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(forks.x[at], 2))
    window.settle()
    assert cards(plot.chart)[0] == forks.texts[at] and plot.chart.y.limits[0] == 1.5
    for button, top in (("Up one level", 0.5), ("Whole tree", -0.5)):
        view.fields[button].click()
        window.settle()
        assert plot.chart.y.limits[0] == top
    assert cards(plot.chart) == whole


def test_members_have_scikit_learns_weights_and_a_row_draws_its_tree(window, look):
    view, results = look("members", "moons", G("adaboost", rounds="8"))
    peer = AdaBoostClassifier(n_estimators=8).fit(results.data.x, results.data.y)
    rows = view.page.sheets[0].rows
    expected = np.column_stack([peer.estimator_weights_, peer.estimator_errors_])
    np.testing.assert_allclose([row[1:3] for row in rows], expected)
    view.page_widget.table(0).selectRow(5)
    window.settle()
    threshold = cards(view.page.charts[0])[0].split("≤ ")[1].replace("−", "-")
    assert float(threshold[:-1]) == pytest.approx(peer.estimators_[5].tree_.threshold[0], rel=1e-5)


def test_naive_bayes_shows_gaussians_in_the_files_units(window, look):
    view, results = look("model", "iris", G("naive-bayes"))
    peer, table = GaussianNB().fit(results.data.x, results.data.y), numbers(view.page.sheets[0], 2)
    np.testing.assert_allclose(table[0], peer.class_prior_)
    np.testing.assert_allclose([table[1::2], table[2::2] ** 2], [peer.theta_.T, peer.var_.T], rtol=1e-6)
    view = window.tabs.turn_to(FitPart)
    view.change({"Across": results.data.inputs[2].name, "Up": "the prediction"})
    window.settle()
    bell = named(view.page.charts[1], "versicolor")
    density = norm.pdf(bell.x, peer.theta_[1, 2], peer.var_[1, 2] ** 0.5)
    np.testing.assert_allclose(bell.y, density / 3, atol=1e-6)


def test_naive_bayes_shows_the_frequencies_of_a_hand_exercise(look):
    view, _ = look("model", WEATHER, G("naive-bayes", laplace="0"))
    table = view.page.sheets[0]
    assert [row[0] for row in table.rows[1:]] == ["sky = fog", "sky = rain", "sky = sun"]
    np.testing.assert_allclose(numbers(table, 2)[1:].T, [[0.2, 0.6, 0.2], [0.2, 0, 0.8]], atol=1e-9)


def test_the_training_curves_are_the_first_splits_and_grow_while_it_trains(look, monkeypatch):
    view, results = look("training", "moons", G("adaboost", rounds="12"), cv="holdout:0.3")
    split, x, y = next(iter(results.study.plan)), results.data.x, results.data.y
    peer = AdaBoostClassifier(n_estimators=12).fit(x[split.train], y[split.train])
    expected = [1 - np.array(list(peer.staged_score(x[r], y[r]))) for r in (split.train, split.validation)]
    np.testing.assert_allclose(numbers(view.page.sheets[0])[:, :2].T, expected)
    monkeypatch.setattr("mdlgui.engine.run.validating.PUBLISH_EVERY", 0)
    partials = []
    evaluate(results.study, publish=partials.append)
    live = named(training_page(Look(partials[4], 0)).charts[0], "validation, split 1")
    np.testing.assert_allclose(live.y, expected[1][:5])


@pytest.mark.parametrize("family", ["logistic", "network", "naive-bayes", "tree", "adaboost", "knn"])
def test_images_show_the_telling_pixel_where_it_is(family):
    x, y = np.random.default_rng(0).integers(0, 20, (80, 4, 6), np.uint8), np.arange(80) % 2
    x[:, 1, 4] = 255 * y
    inputs = tuple(Input(str(at)) for at in range(24))
    results = fitted(
        family, Dataset(x.reshape(80, 24), y, inputs, "t", np.arange(80), ("a", "b"), (4, 6)), "pixels"
    )
    cells, frames, captions = images_page(Look(results, 0)).charts[0].marks
    at = {"naive-bayes": 1, "knn": 7}.get(family, 0)  # the mean of b, and the first neighbour of a b
    image = cells.values[frames.y0[at] : frames.y1[at], frames.x0[at] : frames.x1[at]]
    assert isinstance(cells, Cells) and np.unravel_index(np.abs(image).argmax(), (4, 6)) == (1, 4)
    assert len(captions.texts) == len(frames.x0)


def test_with_a_log_target_every_part_is_drawn_and_says_which_scale_it_shows(window, look):
    families = ("linear", "splines", "tree", "forest", "svm", "network")
    cells = "size,price\n" + "".join(f"{n},{np.exp(5 + n / 10 + n % 3 / 20):.0f}\n" for n in range(40))
    models = tuple(G(family, log_target="yes") for family in families)
    window.session.start(Experiment(DataRef("prices", pasted=cells), models=models, cv="kfold:2"))
    window.settle()
    tab, said = window.tabs.turn_to(ModelTab), {}
    for index, family in enumerate(families):
        window.session.pick(index)
        for part in filter(tab.bar.isTabVisible, range(tab.bar.count())):
            tab.bar.setCurrentIndex(part)
            window.settle()
            pages = every_picture(window, tab.current)
            said[family, tab.current.title] = repr(
                [(p.text, p.sheets, [c.y for c in p.charts]) for p in pages]
            )
    assert all("ln(price)" in said[family, "Model"] for family in ("linear", "svm", "network"))
    assert "ln(price)" not in said["tree", "Model"] + said["tree", "Fit"] + said["splines", "Fit"]
