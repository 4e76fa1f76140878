"""The Bits and evidence tab's numbers, against plain numpy, scipy and the files that it writes."""

import gzip

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox
from scipy.special import softmax
from scipy.stats import multivariate_normal, norm

from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid, PointEdit
from mdlgui.engine.models import FAMILIES
from mdlgui.files.code_file import write_code
from mdlgui.gui.plotting.chart import Line, Texts
from mdlgui.gui.session import OPENING
from mdlgui.gui.views.bits.code_file import CodeFileDialog
from mdlgui.gui.views.bits.evidence import EvidenceView
from mdlgui.gui.views.bits.lecture_formula import FORMS
from mdlgui.gui.views.bits.lengths import CODES, BitsView
from mdlgui.gui.views.bits.message import MessageView
from mdlgui.gui.views.choose.numbers import NumbersView
from mdlgui.gui.views.choose.tab import SelectionTab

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
        if kind is NumbersView:
            assert window.tabs.show_named("picks")
            return window.tabs.tab(SelectionTab).numbers, window.settle()
        view = window.tabs.turn_to(kind)
        return view, window.settle()

    return look


def named(chart, name):
    return next(mark for mark in chart.marks if mark.name == name)


def column(page, title):
    sheet = page.sheets[0]
    return [row[sheet.header.index(title)] for row in sheet.rows]


def decoded(window):
    (dialog,) = (one for one in window.findChildren(CodeFileDialog) if one.isVisible())
    dialog.close()
    return dialog.page


def polynomials(data):
    weights = [np.polyfit(data.x[:, 0], data.y, degree) for degree in DEGREES]
    return weights, np.array([((np.polyval(w, data.x[:, 0]) - data.y) ** 2).sum() for w in weights])


def test_the_parts_stack_to_the_totals_and_a_click_selects(student, qtbot, window, look):
    view, results = look(BitsView, "moons", G("tree", depth="3,1,2"), G("knn"), test_share=0.25)
    student.ask(view, "Show", CODES["mdl"])
    (chart,), files = view.page.charts, results.totals("mdl")[[1, 2, 0]]
    data, model, total = (named(chart, name) for name in ("data", "model", "total"))
    np.testing.assert_allclose([data.y, total.y], [model.y0, model.y1])
    assert np.ptp(files - total.y) < 1e-9 and (files - total.y).min() > 50  # the test rows are in the file
    assert (
        named(chart, "shortest of these").y == [total.y.min()]
        and f"{total.y.min():.0f} bits" in view.page.text
    )
    assert named(chart, "no model").at == pytest.approx(150)  # a bit for each row
    assert "no two-part code" in view.page.sheets[0].remarks[3, 1]
    plot = view.page_widget.plot(0)
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(2, total.y[2]))
    assert window.session.selected == 0


def test_model_bits_rise_data_bits_fall_and_a_longer_message_is_explained(window, look):
    view, results = look(BitsView, "sine", G("polynomial", degree="0,3,10,20"))
    data, total = (named(view.page.charts[0], name).y for name in ("data", "total"))
    assert (np.diff(total - data) > 0).all() and (np.diff(data) < 0).all() and total.argmin() == 1
    behind = results.totals("mdl") - results.totals("mdl").min()
    np.testing.assert_allclose(
        [total - total.min(), column(view.page, "Δ MDL (bits)")], [behind] * 2, atol=1e-6
    )
    assert column(view.page, "bits saved")[0] < 0 < column(view.page, "bits saved")[1]
    assert "costs more than it saves" not in view.page.text
    window.session.pick(0)
    assert window.settle() and "costs more than it saves" in view.page.text


def test_a_tie_and_a_lone_value_are_not_shown_as_picks(look):
    def said(*arguments):
        rows = look(NumbersView, *arguments, criteria=("cv", "mdl"))[0].page.sheets[0].rows
        return str([row for row in rows if row[0] == "MDL"])

    assert "cannot separate" in said("diabetes", G("linear", l2="1e-6,1e-5,1e4"))
    alone = said("iris", G("knn"), G("naive-bayes"))
    assert "scored 1 of 2" in alone and "Naive Bayes" not in alone


def texts(chart):
    return {
        text.strip(): y
        for m in chart.marks
        if isinstance(m, Texts)
        for text, y in zip(m.texts, m.y, strict=True)
    }


def test_each_kind_has_a_line_a_bar_and_one_number_and_a_click_selects(qtbot, window, look):
    view, results = look(BitsView, "moons", G("tree", depth="3,1,2"), G("knn"), G("logistic", l2="1,9"))
    found, plot = results.compression, view.page_widget.plot(0)
    ends = [mark.y[-1] for mark in plot.chart.marks if isinstance(mark, Line)]
    assert sorted(ends) == pytest.approx(sorted([0, *(200 - found.bits(at) for at in found.lengths)]))
    for index in found.lengths:
        label = (
            f"{'■ ' * (index == found.pick)}{results.family(index).title}  {200 - round(found.bits(index))}"
        )
        place = plot.position_of(220, texts(plot.chart)[label])
        qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
        assert window.settle() and window.session.selected == index
    tab = window.tabs.turn_to(SelectionTab)
    window.settle()
    (chart,) = tab.leaderboard.page.charts
    written, rows = texts(chart), [chart.candidate_at(0, row) for row in range(3)]
    shortest = min(rows, key=found.bits)
    assert [written[f"{found.bits(at):.0f}{' ■' * (at == shortest)}"] for at in rows] == [0, 1, 2]
    assert "no model: 200" in written
    assert tab.criteria.chips["mdl"].text() == f"■ MDL: {results.family(shortest).title}"


def test_bits_that_were_not_asked_for_wait_for_their_button(student, window, look):
    view, results = look(BitsView, "moons", G("tree"), G("knn"), criteria=("cv",))
    assert results.compression is None and "Press Compute" in view.page.text
    assert len(student.ask(view, "Compute").compression.lengths) == 2
    assert view.page.charts and "Compute" not in view.fields


def test_the_lectures_formula_picks_the_flat_line_until_the_errors_are_bits(student, window, look):
    view, results = look(BitsView, OPENING.data, POWERS)
    student.ask(view, "Show", CODES["textbook"])
    errors, price = polynomials(results.data)[1], 8 * (np.array(DEGREES) + 1)
    in_bits = [
        -norm(0, (sse / 30) ** 0.5).logpdf((sse / 30) ** 0.5) * 30 / np.log(2) + 30 * np.log2(1e4)
        for sse in errors
    ]
    totals = [named(chart, "total").y for chart in view.page.charts]
    np.testing.assert_allclose(totals, [price + errors, price + in_bits])
    assert "formula picks degree 0, and the sum in bits picks degree 3" in view.page.text
    view.fields["B"].setValue(5)
    assert window.settle() and "B = 0.5 the formula picks degree 3" in view.page.text


def test_the_star_is_at_the_minimum_even_where_that_changes_the_model(window, look):
    view, _ = look(MessageView, "sine", G("polynomial", degree="25"), cv="none")
    chart = view.page.charts[1]
    total, kept, plain = (named(chart, name) for name in ("total", "shortest that keeps the fit", "no model"))
    assert named(chart, "shortest").y == [total.y.min()] and total.y.min() < kept.y[0]
    assert (
        f"takes {kept.y[0]:.0f} bits" in view.page.text
        and f"star takes {total.y.min():.0f}, by" in view.page.text
    )
    assert ("costs more than it saves" in view.page.text) == (kept.y[0] > plain.at)


def test_each_models_probability_is_that_of_all_its_candidates(look):
    view, results = look(EvidenceView, "sine", G("polynomial", degree="3..5"), G("splines", knots="3,4"))
    shares, chart = softmax(results.totals("evidence")), view.page.charts[1]
    drawn = dict(zip((name for _, name in chart.y.ticks), chart.marks[1].x1, strict=True))
    assert drawn == pytest.approx({"Polynomial": shares[:3].sum(), "Splines": shares[3:].sum()})


def test_the_textbook_controls_change_the_bars_with_no_training(student, window, look, monkeypatch):
    view, before = look(BitsView, "sine", POWERS, scale="none")
    monkeypatch.setattr("mdlgui.gui.running.runs.CHEAP_SECONDS", 0)
    weights, errors = polynomials(before.data)
    student.ask(view, "Show", CODES["textbook"])
    student.ask(view, "=", "0.5")
    for form, power in (("l1", 1), ("l2", 2), ("count", 0)):
        view.fields["Weights cost"].choose(FORMS[form])
        assert window.settle().fits is before.fits and not window.session.outdated
        np.testing.assert_allclose(
            column(view.page, "total"), [0.5 * (abs(w) ** power).sum() for w in weights] + errors
        )
    window.session.undo()
    assert window.settle().experiment.textbook_form == "l2"
    assert view.fields["Weights cost"].value == FORMS["l2"]


def test_the_ridge_term_is_added_to_the_errors(student, window, look):
    view, results = look(BitsView, "sine", G("linear", l2="2"), scale="none")
    student.ask(view, "Show", CODES["textbook"])
    view.fields["Add the ridge term"].click()
    window.settle()
    x, y = results.data.x[:, 0] - results.data.x.mean(), results.data.y - results.data.y.mean()
    assert column(view.page, "data") == [pytest.approx(y @ y - (x @ y) ** 2 / (x @ x + 2))]


def test_the_asymptotic_code_and_its_prior(student, window, look):
    view, results = look(BitsView, "sine", POWERS, scale="none")
    student.ask(view, "Show", CODES["asymptotic"])
    view.fields["Add the prior's −log₂ p(w)"].click()
    window.settle()
    weights, errors = polynomials(results.data)
    np.testing.assert_allclose(column(view.page, "model bits"), (np.array(DEGREES) + 1) / 2 * np.log2(30))
    np.testing.assert_allclose(column(view.page, "data bits"), 15 * np.log2(2 * np.pi * np.e * errors / 30))
    priors = [-multivariate_normal(np.zeros(len(w))).logpdf(w) / np.log(2) for w in weights]
    np.testing.assert_allclose(column(view.page, "prior bits"), priors)


def test_a_costly_code_waits_for_its_button(student, window, look, monkeypatch):
    monkeypatch.setattr(CRITERIA["prequential"], "cheap", lambda fitted: False)
    view, _ = look(BitsView, "sine", POWERS)
    assert "Compute" not in view.fields
    student.ask(view, "Show", CODES["prequential"])
    assert "Press Compute" in view.page.text and "Compute" in view.fields
    student.ask(view, "Compute")
    assert np.isfinite(column(view.page, "total bits")).all() and "Compute" not in view.fields


def test_the_precision_trades_weights_against_residuals(window, look):
    view, results = look(MessageView, "sine", G("polynomial", degree="3"))

    slider = view.fields["Precision of the weights"]

    def parts(precision):
        slider.setValue(precision)
        window.settle()
        return dict(zip(column(view.page, "part"), column(view.page, "bits"), strict=True))

    coarse, best, fine = map(parts, (0, slider.value(), slider.maximum()))
    curve = named(view.page.charts[0], "rounded weights")
    np.testing.assert_allclose(curve.y, np.polyval(polynomials(results.data)[0][3], curve.x), atol=0.02)
    assert coarse["weights"] < best["weights"] < fine["weights"]
    assert coarse["residuals"] > best["residuals"] > fine["residuals"]
    assert best["whole file"] == pytest.approx(results.totals("mdl")[0]) == best["total"] + best["digits"]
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
    assert view.page.text.startswith("Nearest neighbours has no two-part code")


@pytest.mark.parametrize("code", ["mdl", "prequential", "compression"])
def test_the_written_file_has_the_size_shown_and_decodes(student, window, look, monkeypatch, tmp_path, code):
    view, results = look(BitsView, "iris", G("naive-bayes"))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "iris"), ""))
    student.ask(view, "Show", CODES[code])
    student.ask(view, "Write the file…")
    path, page = tmp_path / "iris.mdlcode", (dialog := window.findChild(CodeFileDialog)).page
    sizes = dict(zip(column(page, ""), column(page, "bytes"), strict=True))
    assert sizes["as plotted"] * 8 == pytest.approx(view.page.sheets[0].rows[0][1])
    assert sizes["this file"] == path.stat().st_size < 1.01 * sizes["whole message"] + 32
    assert sizes["gzip"] == len(gzip.compress(results.data.y.astype(np.uint8).tobytes()))
    dialog.close()
    window.shell.open_path(path)
    window.settle()
    page = decoded(window)
    assert "They all equal" in page.text
    assert column(page, "decoded") == [results.data.classes[at] for at in results.data.y]


def test_decoding_counts_changed_targets_and_refuses_other_inputs(window, look, tmp_path):
    added = PointEdit(30, (("x", 0.5), ("t", 0.25)))
    results = look(BitsView, "sine", POWERS, edits=(added,))[1]
    write_code(path := tmp_path / "sine.mdlcode", results, results.selected, "two-part")
    window.session.apply(edits=(added, PointEdit(3, (("t", 9.0),))))
    window.settle()
    window.shell.open_path(path)
    window.settle()
    text = decoded(window).text
    assert "holds 31 values" in text and "Rows that differ from those in Noisy sine: 1." in text
    window.session.apply(edits=(added, PointEdit(3, (("x", 9.0),))))
    window.settle()
    window.shell.open_path(path)
    window.settle()
    box = window.findChild(QMessageBox)
    assert "not those that the code was made from" in box.text()
    box.close()


def test_the_evidence_under_a_fixed_prior_is_the_gaussian_marginal(student, window, look):
    view, results = look(EvidenceView, "sine", POWERS, scale="none")
    view.fields["Fix α and β"].click()
    window.settle()
    for label, text in (("α", "0.005"), ("β", "-1"), ("β", "11.1")):
        student.ask(view, label, text)
    assert window.settle().experiment.prior == (0.005, 11.1)
    designs = [np.vander(results.data.x[:, 0], degree + 1) for degree in DEGREES]
    logs = [
        multivariate_normal(cov=np.eye(30) / 11.1 + d @ d.T / 0.005).logpdf(results.data.y) for d in designs
    ]
    student.ask(view, "Predictive band")
    parts, bars, band = view.page.charts
    np.testing.assert_allclose(named(parts, "fit").y + column(view.page, "Occam factor"), logs)
    np.testing.assert_allclose(named(parts, "ln evidence").y, logs)
    np.testing.assert_allclose(
        [bars.marks[-1].y1, column(view.page, "probability")], [softmax(logs)] * 2, atol=1e-9
    )
    assert (named(band, "Bayesian ± 2σ").high - named(band, "Bayesian mean").y > 2 / 11.1**0.5).all()


def test_each_pick_stands_with_its_true_error(look):
    view, results = look(NumbersView, "sine", POWERS, criteria=("cv", "bic"))
    weights, errors = polynomials(results.data)
    degree = int(np.argmin(30 * np.log(errors) + np.log(30) * np.array(DEGREES)))
    x = np.linspace(0, 1, 100_001)
    true = np.mean((np.polyval(weights[degree], x) - np.sin(2 * np.pi * x)) ** 2) + 0.25**2
    rows = {row[0]: row[1:] for row in view.page.sheets[0].rows}
    assert rows["BIC"][0] == f"degree {degree}" and rows["BIC"][2] == pytest.approx(true, rel=1e-3)
    assert rows["MDL"][0] is None and "not been computed" in rows["MDL"][-1]


@pytest.mark.parametrize("name", ["lengths", "file", "networks"])
def test_stored_links_lead_to_the_two_part_code(window, look, name):
    view, _ = look(BitsView, "moons", G("tree", depth="1..3"), G("knn"))
    window.tabs.turn_to(EvidenceView)
    assert window.tabs.show_named(name) and window.settle()
    assert view.isVisible() and view.fields["Show"].value == CODES["mdl"] and "Write the file…" in view.fields


def test_a_pinned_runs_sweep_shares_the_plot(window):
    first = window.settle()
    window.session.set_pinned((first,))
    more = DataRef("builtin:sine", generator=GeneratorOptions(rows=100))
    window.session.start(Experiment(more, models=(G("polynomial", degree="2..14"),)))
    second, chart = window.settle(), window.tabs.tab(SelectionTab).curve.page.charts[0]
    pinned, own = named(chart, "pin 1: 30 rows"), named(chart, "held-out rows")
    np.testing.assert_array_equal([pinned.x, pinned.y], [range(11), first.scores.validation])
    np.testing.assert_array_equal([own.x, own.y], [range(2, 15), second.scores.validation])


def test_new_data_goes_back_to_the_usual_picture(student, window, look):
    view, _ = look(BitsView, "sine", POWERS)
    student.ask(view, "Show", CODES["textbook"])
    window.session.open(DataRef("builtin:polynomial"))
    assert window.settle() and view.fields["Show"].value != CODES["textbook"]


def test_message_is_absent_where_no_model_has_a_two_part_code(window, look):
    for models, absent in (
        ((G("knn"), G("linear")), False),
        ((G("knn"), G("linear", log_target="yes")), True),
    ):
        _, results = look(BitsView, "diabetes", *models, criteria=("cv",))
        assert bool(MessageView.unavailable(results)) == absent


def test_the_formula_picks_among_all_models_and_not_only_those_drawn(look, student):
    view, results = look(BitsView, "sine", G("polynomial", degree="3"), G("polynomial", degree="0"))
    student.window.session.pick(1)
    student.ask(view, "Show", CODES["textbook"])
    student.ask(view, "=", "0.01")
    assert f"the formula picks {results.label(0)}," in view.page.text and "fall by" not in view.page.text


def test_the_likelihood_of_classes_is_not_called_a_density(look, student):
    view, _ = look(BitsView, "moons", G("logistic", l2="1,10"))
    student.ask(view, "Show", CODES["asymptotic"])
    assert "The shortest is" in view.page.text and "density" not in view.page.text
