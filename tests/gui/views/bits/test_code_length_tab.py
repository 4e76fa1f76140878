"""The Code length tab's numbers, against plain numpy, scipy and the files that it writes."""

import gzip

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox
from scipy.special import softmax
from scipy.stats import multivariate_normal

import mdlgui
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid, PointEdit
from mdlgui.engine.models import FAMILIES
from mdlgui.gui.views.bits import network_lengths
from mdlgui.gui.views.bits.code_file import CodeFileView
from mdlgui.gui.views.bits.evidence import EvidenceView
from mdlgui.gui.views.bits.lengths import LengthsView
from mdlgui.gui.views.bits.message import MessageView
from mdlgui.gui.views.bits.network_lengths import NetworksView
from mdlgui.gui.views.bits.picks import PicksView
from mdlgui.gui.views.bits.tab import CodeLengthTab

G = ModelGrid.of
DEGREES = range(6)
POWERS = G("polynomial", degree="0..5")


@pytest.fixture
def look(window):
    def look(kind, data, *models, **choices):
        data = DataRef(f"builtin:{data}") if isinstance(data, str) else data
        window.session.start(Experiment(data, models=models, **{"cv": "kfold:3"} | choices))
        window.settle()
        assert window.session.problem is None
        view = window.tabs.turn_to(CodeLengthTab).turn_to(kind)
        return view, window.settle()

    return look


def named(chart, name):
    return next(mark for mark in chart.marks if mark.name == name)


def column(page, title):
    sheet = page.sheets[0]
    return [row[sheet.header.index(title)] for row in sheet.rows]


def polynomials(data):
    weights = [np.polyfit(data.x[:, 0], data.y, degree) for degree in DEGREES]
    return weights, np.array([((np.polyval(w, data.x[:, 0]) - data.y) ** 2).sum() for w in weights])


def test_the_bars_stack_to_the_totals_and_a_click_selects(qtbot, window, look):
    view, results = look(LengthsView, "moons", G("tree", depth="3,1,2"), G("knn"))
    (lines, chart), totals = view.page.charts, results.totals("mdl")
    data, model = named(chart, "data bits"), named(chart, "model bits")
    np.testing.assert_allclose([data.y0, data.y1], [model.y1, totals[[1, 2, 0]]])
    assert named(lines, "shortest").y == [np.nanmin(named(lines, "total").y)]
    assert named(chart, "with no model").at == pytest.approx(200)  # a bit for each row
    assert "no two-part code" in view.page.sheets[0].remarks[3, 1]
    plot = view.page_widget.plot(0)
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(2, 50))
    assert window.session.selected == 0


def test_model_bits_rise_data_bits_fall_and_the_minimum_can_be_seen(look):
    view, results = look(LengthsView, "sine", G("polynomial", degree="0,3,10,20"))
    model, data, total = (named(view.page.charts[0], name).y for name in ("model", "data", "total"))
    assert (np.diff(model) > 0).all() and (np.diff(data) < 0).all() and total.argmin() == 1
    np.testing.assert_allclose(total, model + data)
    behind = results.totals("mdl") - results.totals("mdl").min()
    np.testing.assert_allclose([total - total.min(), column(view.page, "Δ MDL (bits)")], [behind] * 2)
    assert min(total[0], total[-1]) > 1.5 * total.min()
    assert column(view.page, "bits saved")[0] < 0 < column(view.page, "bits saved")[1]


@pytest.mark.parametrize("kind", [LengthsView, PicksView])
def test_a_tie_and_a_lone_value_are_not_shown_as_picks(look, kind):
    def said(*arguments):
        page = look(kind, *arguments)[0].page
        return f"{page.text} {[row for row in page.sheets[0].rows if row[0] == 'MDL']}"

    assert "cannot separate" in said("diabetes", G("linear", l2="1e-6,1e-5,1e4"))
    alone = said("iris", G("knn"), G("naive-bayes"))
    assert "scored 1 of 2" in alone and "Naive Bayes" not in alone


def test_several_models_are_ranked_by_their_shortest_and_a_click_shows_ones_sweep(qtbot, window, look):
    view, results = look(LengthsView, "moons", G("tree", depth="3,1,2"), G("knn"), G("logistic", l2="1,9"))
    totals, plot = results.totals("mdl"), view.page_widget.plot(0)
    shortest = {"Decision tree": totals[:3].min(), "Logistic regression": totals[4:].min()}
    names = [name for _, name in plot.chart.y.ticks]
    assert names == sorted(shortest, key=shortest.get)
    np.testing.assert_allclose(named(plot.chart, "data bits").x1, sorted(shortest.values()))
    for row, name in enumerate(names):
        qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(50, row))
        window.settle()
        assert totals[window.session.selected] == shortest[name] and name in view.page.charts[1].title


def test_each_models_probability_is_that_of_all_its_candidates(look):
    view, results = look(EvidenceView, "sine", G("polynomial", degree="3..5"), G("splines", knots="3,4"))
    shares, chart = softmax(results.totals("evidence")), view.page.charts[1]
    drawn = dict(zip((name for _, name in chart.y.ticks), chart.marks[1].x1, strict=True))
    assert drawn == pytest.approx({"Polynomial": shares[:3].sum(), "Splines": shares[3:].sum()})


def test_the_textbook_controls_change_the_bars_with_no_training(window, look, monkeypatch):
    view, before = look(LengthsView, "sine", POWERS, scale="none")
    monkeypatch.setattr("mdlgui.gui.running.runs.CHEAP_SECONDS", 0)
    weights, errors = polynomials(before.data)
    view.code.choose("textbook")
    view.textbook.bits.setValue(0.5)
    for form, power in (("l1", 1), ("l2", 2), ("count", 0)):
        view.textbook.form.choose(form)
        assert window.settle().fits is before.fits and not window.session.outdated
        np.testing.assert_allclose(
            column(view.page, "total"), [0.5 * (abs(w) ** power).sum() for w in weights] + errors
        )
    window.session.undo()
    assert window.settle().experiment.textbook_form == view.textbook.form.value == "l2"


def test_the_ridge_term_is_added_to_the_errors(window, look):
    view, results = look(LengthsView, "sine", G("linear", l2="2"), scale="none")
    view.code.choose("textbook")
    view.textbook.ridge.click()
    window.settle()
    x, y = results.data.x[:, 0] - results.data.x.mean(), results.data.y - results.data.y.mean()
    assert column(view.page, "data") == [pytest.approx(y @ y - (x @ y) ** 2 / (x @ x + 2))]


def test_the_asymptotic_code_and_its_prior(window, look):
    view, results = look(LengthsView, "sine", POWERS, scale="none")
    view.code.choose("asymptotic")
    view.prior.click()
    window.settle()
    weights, errors = polynomials(results.data)
    np.testing.assert_allclose(column(view.page, "model bits"), (np.array(DEGREES) + 1) / 2 * np.log2(30))
    np.testing.assert_allclose(column(view.page, "data bits"), 15 * np.log2(2 * np.pi * np.e * errors / 30))
    priors = [-multivariate_normal(np.zeros(len(w))).logpdf(w) / np.log(2) for w in weights]
    np.testing.assert_allclose(column(view.page, "prior bits"), priors)


def test_a_costly_code_waits_for_its_button(window, look, monkeypatch):
    monkeypatch.setattr(CRITERIA["prequential"], "cheap", lambda fitted: False)
    view, _ = look(LengthsView, "sine", POWERS)
    assert not view.compute.isVisible()
    view.code.choose("prequential")
    window.settle()
    assert "Press Compute" in view.page.text and view.compute.isVisible()
    view.compute.click()
    window.settle()
    assert np.isfinite(column(view.page, "total bits")).all() and not view.compute.isVisible()


def test_the_precision_trades_weights_against_residuals(window, look):
    view, results = look(MessageView, "sine", G("polynomial", degree="3"))

    def parts(precision):
        view.precision.setValue(precision)
        window.settle()
        return dict(zip(column(view.page, "part"), column(view.page, "bits"), strict=True))

    coarse, best, fine = map(parts, (0, view.precision.value(), view.precision.maximum()))
    curve = named(view.page.charts[0], "rounded weights")
    np.testing.assert_allclose(curve.y, np.polyval(polynomials(results.data)[0][3], curve.x), atol=0.02)
    assert coarse["weights"] < best["weights"] < fine["weights"]
    assert coarse["residuals"] > best["residuals"] > fine["residuals"]
    assert best["total"] == pytest.approx(results.totals("mdl")[0]) == sum(best.values()) / 2
    assert best["total"] == pytest.approx(min(named(view.page.charts[1], "total").y))
    parts(0)
    assert np.ptp(named(view.page.charts[0], "rounded weights").y) == 0


@pytest.mark.parametrize("data", ["iris", "diabetes"])
def test_each_familys_message_adds_up_to_its_mdl(window, look, data):
    task = "regression" if data == "diabetes" else "classification"
    names = [
        name
        for name in ("linear", "logistic", "tree", "adaboost", "naive-bayes", "knn")
        if task in FAMILIES[name].tasks
    ]
    models = [
        G("network", hidden="3", epochs="5"),
        *(G(n, rounds="3") if n == "adaboost" else G(n) for n in names),
    ]
    view, results = look(MessageView, data, *models, criteria=("cv", "mdl"))
    for index, total in enumerate(results.totals("mdl")[:-1]):
        window.session.pick(index)
        window.settle()
        assert column(view.page, "bits")[-1] == pytest.approx(total)
    window.session.pick(len(models) - 1)
    window.settle()
    assert not view.isVisible()  # nearest neighbours send no message


@pytest.mark.parametrize(("code", "criterion"), [("two-part", "mdl"), ("prequential", "prequential")])
def test_the_written_file_has_the_size_shown_and_decodes(
    window, look, monkeypatch, tmp_path, code, criterion
):
    view, results = look(CodeFileView, "iris", G("naive-bayes"), criteria=("cv", criterion))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "iris"), ""))
    view.code.choose(code)
    view.write_button.click()
    window.settle()
    path, sizes = (
        tmp_path / "iris.mdlcode",
        dict(zip(*(column(view.page, t) for t in ("", "bytes")), strict=True)),
    )
    assert sizes["predicted"] * 8 == pytest.approx(results.totals(criterion)[0])
    assert sizes["this file"] == path.stat().st_size < 1.01 * sizes["predicted"] + 32
    assert sizes["gzip"] == len(gzip.compress(results.data.y.astype(np.uint8).tobytes()))
    window.tabs.setCurrentIndex(0)
    window.shell.open_path(path)
    window.settle()
    assert view.isVisible() and "They all equal" in view.page.text
    assert column(view.page, "decoded") == [results.data.classes[at] for at in results.data.y]


def test_decoding_counts_changed_targets_and_refuses_other_inputs(window, look, tmp_path):
    added = PointEdit(30, (("x", 0.5), ("t", 0.25)))
    view, _ = look(CodeFileView, "sine", POWERS, edits=(added,))
    view.write(path := tmp_path / "sine.mdlcode")
    window.settle()
    window.session.apply(edits=(added, PointEdit(3, (("t", 9.0),))))
    window.settle()
    view.decode(path)
    window.settle()
    assert (
        "holds 31 values" in view.page.text
        and "Rows that differ from those in Noisy sine: 1." in view.page.text
    )
    window.session.apply(edits=(added, PointEdit(3, (("x", 9.0),))))
    window.settle()
    view.decode(path)
    window.settle()
    box = window.findChild(QMessageBox)
    assert "not those that the code was made from" in box.text()
    box.close()


def test_the_evidence_under_a_fixed_prior_is_the_gaussian_marginal(window, look):
    view, results = look(EvidenceView, "sine", POWERS, scale="none")
    view.fixed.click()
    view.alpha.setValue(0.005)
    view.beta.setValue(11.1)
    assert window.settle().experiment.prior == (0.005, 11.1)
    designs = [np.vander(results.data.x[:, 0], degree + 1) for degree in DEGREES]
    logs = [
        multivariate_normal(cov=np.eye(30) / 11.1 + d @ d.T / 0.005).logpdf(results.data.y) for d in designs
    ]
    parts, bars, band = view.page.charts
    np.testing.assert_allclose(named(parts, "fit").y + named(parts, "Occam factor").y, logs)
    np.testing.assert_allclose(
        [bars.marks[-1].y1, column(view.page, "probability")], [softmax(logs)] * 2, atol=1e-9
    )
    assert (named(band, "Bayesian ± 2σ").high - named(band, "Bayesian mean").y > 2 / 11.1**0.5).all()


def test_each_pick_stands_with_its_true_error(look):
    view, results = look(PicksView, "sine", POWERS, criteria=("cv", "bic"))
    weights, errors = polynomials(results.data)
    degree = int(np.argmin(30 * np.log(errors) + np.log(30) * np.array(DEGREES)))
    x = np.linspace(0, 1, 100_001)
    true = np.mean((np.polyval(weights[degree], x) - np.sin(2 * np.pi * x)) ** 2) + 0.25**2
    rows = {row[0]: row[1:] for row in view.page.sheets[0].rows}
    assert rows["BIC"][0] == f"degree {degree}" and rows["BIC"][2] == pytest.approx(true, rel=1e-3)
    assert rows["MDL"][0] is None and "Press Compute" in rows["MDL"][-1]


def test_three_networks_are_those_that_the_api_trains(window, look, monkeypatch):
    monkeypatch.setattr(network_lengths, "CHEAP_SECONDS", 0)
    data = DataRef("builtin:moons", generator=GeneratorOptions(rows=60))
    view, results = look(
        NetworksView, data, G("tree"), G("network", hidden="6", epochs="30"), criteria=("cv",)
    )
    view.l1.setValue(2)
    window.settle()
    assert not view.page.charts
    view.train.click()
    window.settle()
    grids = [{"epochs": 0}, {}, {"l2": 1}, {"l1": 2}]
    for grid, row in zip(grids, view.page.sheets[0].rows, strict=True):
        models = {"network": {"hidden": 6, "epochs": 30} | grid}
        found = mdlgui.select(
            results.data.x, results.data.y, models=models, cv="none", criteria=["mdl"], task="classification"
        )
        (peer,) = found.to_dict()["candidates"]
        assert row[2:4] == pytest.approx([peer["model_bits"], peer["data_bits"]])
    zeros = column(view.page, "% zeros")
    assert zeros[0] == zeros[1] == 0 < zeros[3]
    assert [named(view.page.charts[1], name).y.sum() / 2 for name in ("no penalty", "L1 λ = 2")] == [18, 18]
    view.code.choose("textbook")
    window.settle()
    assert column(view.page, "model") == [8 * 25] * 4
