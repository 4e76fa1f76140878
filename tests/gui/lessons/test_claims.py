"""What each lesson claims holds, and its words follow the student's changes."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.gui.lessons.topics import LESSONS
from mdlgui.gui.lessons.topics.consistency import simulate
from mdlgui.gui.views.inspect.confusion import ConfusionTab
from mdlgui.gui.views.validate.folds import FoldsTab


def test_a_high_degree_overfits_and_more_rows_mend_it(student):
    few = student.open("overfitting")
    assert few["h"]["name"] == "degree 12"
    assert (
        few["h"]["train"] < few["floor"] < few["rival"]["train"] < few["rival"]["new"] < few["h"]["new"] / 3
    )
    assert "It overfits" in student.text
    student.click("try:degree/1")
    assert "It underfits" in student.text
    student.click("try:degree/3")
    assert "No candidate here shows that it overfits" in student.text
    student.click("try:degree/12")
    many = student.click("try:rows/300")
    assert many["h"]["new"] < 1.1 * many["floor"]
    student.window.undo.trigger()
    assert student.wait() == few


def test_a_lazy_classifier_gets_one_perfect_score(student):
    student.open("precision-recall")
    assert "P = 7/11 = 0.636, R = 7/9 = 0.778 and F = 14/20 = 0.700" in student.text
    student.click("try:all")
    assert "R = 9/9" in student.text and "5 false alarms" in student.text
    assert student.click("try:one")["F"].value == pytest.approx(0.2)
    assert "The precision is perfect" in student.text
    assert student.click("try:digits")["accuracy"].value == 0.8966
    figure = student.pane.view
    figure.positive.choose(9)
    figure.editor.setPlainText("0 3\n0 <b>")
    student.wait()
    assert "'<b>' in row 2" in student.text and figure.editor.isVisible()
    figure.editor.setPlainText("0 3\n0 5")
    student.wait()
    assert "P = 0/0, undefined" in student.text


def test_some_digits_are_harder_and_their_pictures_are_shown(student):
    facts = student.open("mnist")
    assert facts["hardest"][1] + 0.1 < facts["accuracy"] < facts["easiest"][1] - 0.1
    tab, results = student.window.tabs.tab(ConfusionTab), student.session.results
    assert facts["accuracy"] == pytest.approx(1 - results.scores.validation[0])
    for actual, predicted, *_ in facts["mistakes"][:2]:
        student.click(f"try:cell/{actual}/{predicted}")
        assert (tab.actual.value, tab.predicted.value) == (actual, predicted)
        assert tab.page.cell.charts


def test_no_boundary_beats_the_crossing(student):
    facts = student.open("misclassification")
    assert facts["error"] > facts["least"] == pytest.approx(0.158655, abs=1e-6)
    plot = student.pane.view.page_widget.plots[0]
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(1.2, 0.1))
    QTest.mouseMove(plot.viewport(), end := plot.position_of(-2, 0.1))
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=end)
    assert student.wait()["boundary"] == pytest.approx(-2, abs=0.05)
    assert student.click("try:prior/0.9")["best"] > 1
    student.click("try:best")
    assert "None does measurably better" in student.text and "rarer class, C2" in student.text


def test_stratifying_saves_sorted_rows_and_a_holdout_varies_most(student):
    student.open("cross-validation")
    student.click("try:next")
    student.click("try:next")
    assert student.window.tabs.tab(FoldsTab).page_widget.table(0).currentIndex().row() == 1
    assert student.click("try:scheme/kfold:3/sorted")["mean"] == 1
    assert "training rows lack" in student.text
    assert student.click("try:scheme/stratified:3/sorted")["mean"] < 0.1
    assert "training rows lack" not in student.text
    student.click("tab:lesson")
    page = student.pane.view.page
    holdout, folds = (mark.y for mark in page.charts[0].marks if mark.name)
    assert holdout.std() > 2 * folds.std()
    assert page.sheets[0].rows[1] == ["5-fold", "5", "50", "500", "5,000"]


def test_rules_compress_and_coin_flips_do_not(student):
    assert student.open("regularity")["source"] == 'print("00001"*12)'
    repeat, coin, pi = (student.click(f"try:string/{name}/4000") for name in ("repeat", "coin", "pi"))
    assert repeat["program"] < repeat["compressed"] < repeat["packed"] / 5
    assert coin["packed"] < min(coin["compressed"], coin["program"])
    assert 10 * pi["program"] < pi["packed"] < pi["compressed"]
    whole, closer = student.click("try:string/mandelbrot"), student.click("try:zoom")
    assert whole["source"] != closer["source"] and closer["program"] < closer["compressed"] / 10
    for text, words in (("", "0 symbols"), ("é<b>" * 500, "found a pattern"), ("x" * 100_001, "Shorten it")):
        student.pane.view.own.setPlainText(text)
        student.wait()
        assert words in student.text


def test_the_middle_polynomial_is_shortest_and_its_message_decodes(student):
    facts = student.open("occam")
    simple, best, complex_ = (facts[role] for role in ("simple", "best", "complex"))
    assert simple["model"] < best["model"] < complex_["model"]
    assert best["total"] < min(simple["total"], complex_["total"], facts["plain"])
    student.click("try:send")
    page = student.pane.view.page
    assert [row[2] for row in page.sheets[0].rows] == student.session.results.data.y.tolist()
    assert student.click("try:noise/2")["best"]["model"] < best["model"]


def test_bic_and_mdl_settle_on_the_true_degree_and_aic_does_not():
    shown = []
    facts = simulate(3, 0.5, 25, shown.append, SILENT).facts
    assert shown[0].facts["sets"] == 1
    for judge in ("bic", "mdl", "evidence"):
        assert facts[judge]["first"] < 0.9 < facts[judge]["last"]
    assert min(facts["aic"]["over"], facts["cv"]["over"]) > 0.1


def test_a_stopped_simulation_keeps_what_it_has(student, qtbot):
    student.window.lessons.open("consistency")
    student.pane.view.count.setValue(5000)
    qtbot.waitUntil(lambda: bool(student.pane.view.page.charts))
    student.window.stop.trigger()
    assert 1 <= student.wait()["sets"] < 5000


def test_equal_sizes_differ_in_roughness_and_l1_gives_more_zeros(student):
    facts = student.open("smoothness")
    assert facts["A"]["size"] == facts["B"]["size"] and facts["B"]["roughness"] > 10 * facts["A"]["roughness"]
    assert facts["l1"] > facts["l2"] == 0 and 0 not in facts["w"]
    assert student.click("try:p/1")["w"] == student.click("try:p/0.5")["w"] == [0, 1]
    assert student.click("try:weights/0/0/1/0")["B"]["roughness"] == pytest.approx(4 / 3)
    student.pane.view.page_widget.clicked.emit(2, 0.1, 0.1)
    student.wait()
    assert "nothing shrinks" in student.text


def test_the_simplest_model_that_fits_has_the_most_evidence(student):
    student.open("bayes")
    for word, winner in (("AAABBBB", "simple"), ("ABABBAB", "complex"), ("AABBBAA", "middling")):
        assert student.click(f"try:data/{word}")["winner"]["name"] == winner
    student.pane.view.page_widget.clicked.emit(1, 0, 0)
    assert student.wait()["word"] == "BABBBAA"


def test_smaller_trees_do_better_and_only_pruning_solves_the_chessboard(student):
    facts = student.open("trees")
    assert facts["full"]["train"] == 0
    for kind in ("early", "pruned"):
        assert facts[kind]["count"] < facts["full"]["count"] and facts[kind]["loss"] < facts["full"]["loss"]
    facts = student.click("try:chessboard")
    assert facts["early"]["loss"] > 0.4 and facts["pruned"]["loss"] < 0.1
    assert "gave up at once" in student.text
    stages = student.click("try:moons/stumps")["stages"]
    assert stages[-1]["loss"] < 0.75 * stages[0]["loss"]


def test_a_trained_and_penalised_network_compresses_the_labels(student):
    facts = student.open("paradox")
    assert facts["plain"] == pytest.approx(5000 * np.log2(10), rel=0.01)
    assert facts["first"].stored > 20 * facts["plain"]
    assert facts["best"].total < facts["free"].total < facts["plain"] < facts["untrained"].total
    assert facts["best"].name.startswith("L1") and facts["best"].zeros > 0.5


@pytest.mark.parametrize("name", ["overfitting", "mnist", "cross-validation", "occam", "trees", "paradox"])
def test_a_workbench_lesson_copes_with_other_work(student, monkeypatch, name):
    cells = "x,kind\n" + "".join(f"{at},{'<u>' if at % 7 < 3 else 'R&D'}\n" for at in range(30))
    others = (
        Experiment(
            DataRef("Pasted", pasted=cells), models=(ModelGrid.of("tree", depth="1..2"),), cv="kfold:3"
        ),
        Experiment(cv="none", models=(ModelGrid("knn"),), score="r2", criteria=("cv",)),
    )
    monkeypatch.setattr(LESSONS[name], "experiment", Experiment(criteria=("cv",)))
    monkeypatch.setattr(LESSONS[name], "begin", lambda lesson: lesson.pane.turn_to_view())
    student.open(name)
    for experiment in others:
        student.session.start(experiment)
        student.wait()
        notice = student.text.partition("What to notice")[2]
        assert len(notice) > 30 and "nan" not in notice and "Waiting" not in notice
        if name in ("mnist", "cross-validation") and experiment.data.pasted:
            assert "<u>" in notice
