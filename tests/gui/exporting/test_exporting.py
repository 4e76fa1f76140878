import base64
import csv
import html
import os
import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import sklearn
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QFileDialog

from mdlgui.engine.base.notes import Note
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.verdict import verdict_of
from mdlgui.files.report import opening_of
from mdlgui.gui.theme import DARK, use_theme
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.inspect.tab import MistakesPart

NAMES = ("<b>x</b>", "a<b & c", "=1+1", "<LOD")
MARKUP = "<b>x</b>,a<b & c,class\n" + "".join(f"{n},{n * 7 % 5},{NAMES[2 + n % 2]}\n" for n in range(20))


@pytest.fixture
def saving(monkeypatch, tmp_path):
    """Every Save dialog accepts the suggested name, in a folder of its own."""
    folder = tmp_path / "out"
    folder.mkdir()
    monkeypatch.setattr(
        QFileDialog,
        "getSaveFileName",
        lambda parent, title, name, kinds: (str(folder / os.path.basename(name)), ""),
    )
    return lambda suffix: next(folder.glob(f"*{suffix}"))


def right_click(window, widget, entry):
    surface, position = widget.viewport(), QPoint(40, 40)
    QApplication.sendEvent(
        surface, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, position, surface.mapToGlobal(position))
    )
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if entry in action.text().replace("&", "")).trigger()
    menu.close()
    window.settle()


def pixels(image, size):
    image = image.scaled(size, mode=Qt.TransformationMode.SmoothTransformation)
    image = image.convertToFormat(QImage.Format.Format_RGBX8888)
    return (
        np.frombuffer(image.constBits(), np.uint8)
        .reshape(size.height(), size.width(), 4)[..., :3]
        .astype(int)
    )


def rendered(path, size):
    if path.suffix == ".png":
        return QImage(str(path))
    if path.suffix == ".pdf":
        bitmap = np.ascontiguousarray(
            pypdfium2.PdfDocument(path)[0].render(3, rev_byteorder=True).to_numpy()[..., :3]
        )
        return QImage(
            bitmap.data, *bitmap.shape[1::-1], bitmap.strides[0], QImage.Format.Format_RGB888
        ).copy()
    image = QImage(size * 2, QImage.Format.Format_RGB32)
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    return image


def pdf_text(path):
    return " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))


@pytest.mark.parametrize("models", [None, (ModelGrid.of("polynomial", degree="0..5", l2="0.01,1,100"),)])
def test_every_format_looks_like_the_light_screen_even_in_the_dark(window, saving, models):
    window.resize(1280, 720)  # a smaller plot is enlarged when it is saved
    window.session.apply(models=models)
    window.settle()
    plot = window.tabs.tab(SelectionTab).curve.page_widget.plots[0]
    coarse = plot.size() / 6
    on_screen = pixels(plot.grab().toImage(), coarse)
    use_theme(DARK)
    for kind in ("PNG", "SVG", "PDF"):
        right_click(window, plot, f"Save as {kind}")
        found = pixels(rendered(saving(f".{kind.lower()}"), plot.size()), coarse)
        assert found[0, -1].min() > 250, kind
        assert np.corrcoef(found.ravel(), on_screen.ravel())[0, 1] > 0.9, kind
    assert QImage(str(saving(".png"))).size() == plot.size() * 3
    right_click(window, plot, "Copy the figure")
    assert QApplication.clipboard().image().size() == plot.size() * 3
    QApplication.clipboard().clear()


def test_a_table_keeps_every_digit(window, saving):
    window.tabs.tab(SelectionTab).show_numbers(True)
    window.settle()
    table, expected = (
        window.tabs.tab(SelectionTab).numbers.page_widget.table(0),
        window.session.results.scores.validation,
    )
    right_click(window, table, "Save as CSV")
    right_click(window, table, "Copy the table")
    for rows in (
        csv.DictReader(saving(".csv").read_text("utf-8-sig").splitlines()),
        csv.DictReader(QApplication.clipboard().text().splitlines(), delimiter="\t"),
    ):
        assert [float(row["validation MSE"]) for row in rows] == expected.tolist()
    right_click(window, table, "Save as LaTeX")
    assert rf"\textbf{{{expected.min():#.5g}}}" in saving(".tex").read_text()


def test_a_report_of_everything_keeps_the_users_text_as_text(window, saving, tmp_path):
    (tmp_path / "markup.csv").write_text(MARKUP)
    models = (ModelGrid.of("logistic", l2="1,10"), ModelGrid("naive-bayes"))
    window.session.start(Experiment(DataRef(str(tmp_path / "markup.csv")), models=models, cv="kfold:3"))
    window.session.set_notes("<script>alert(1)</script> 𝑥 is mine")
    window.settle()
    for kind in ("html", "pdf"):
        window.findChild(QAction, f"report {kind}").trigger()
        dialog = window.exporting.dialog
        for row in range(dialog.list.count()):
            dialog.list.item(row).setCheckState(Qt.CheckState.Checked)
        titles = dialog.ticked()
        dialog.accept()
        window.settle()

    page, printed = saving(".html").read_text(), pdf_text(saving(".pdf"))
    assert "<script" not in page and "<b>" not in page and "http" not in re.sub('src="[^"]*"', "", page)
    drawings = [base64.b64decode(svg) for svg in re.findall(r'base64,([^"]+)"', page)]
    drawn = " ".join(text for svg in drawings for text in ElementTree.fromstring(svg).itertext())
    assert len(titles) > 8 and all(name in drawn for name in NAMES)
    for text in (*NAMES, "<script>alert(1)</script>", window.verdict.headline.text()):
        assert text in html.unescape(page) and text in printed


def test_a_report_reads_like_a_paper_and_keeps_what_the_student_wrote(qtbot, window, saving):
    models = (ModelGrid.of("logistic", l2="1,10"), ModelGrid.of("knn", k="1..15"), ModelGrid("lda"))
    window.session.start(Experiment(DataRef("builtin:gaussians"), models=models, cv="kfold:3"))
    window.session.set_notes("I chose it for its recall.")
    data = window.settle().data
    window.tabs.turn_to(MistakesPart).change({"Show": "errors at each threshold"})
    window.findChild(QAction, "report pdf").trigger()
    dialog = window.exporting.dialog
    qtbot.keyClicks(dialog.lines["Title"], "Two clouds")
    qtbot.keyClicks(dialog.lines["Author"], "Ada Byron")
    for row in range(dialog.list.count()):
        dialog.list.item(row).setCheckState(Qt.CheckState.Checked)
    dialog.list.setCurrentItem(dialog.list.findItems("Inspect: Mistakes", Qt.MatchFlag.MatchExactly)[0])
    qtbot.keyClicks(dialog.comment, "Few are missed.")
    dialog.accept()
    window.settle()
    window.findChild(QAction, "report html").trigger()  # the dialog remembers, through the notes
    window.exporting.dialog.accept()
    window.settle()
    printed = " ".join(pdf_text(saving(".pdf")).split())
    page = html.unescape(re.sub(r"(?s)^.*<body>|<[^>]*>", "", saving(".html").read_text()))
    for text in (printed, page):
        order = ["Two clouds", "Ada Byron", "1. Answer", "2. Data", f"s.d. {data.x[:, 0].std(ddof=1):.3g}"]
        order += ["3. Method", f"scikit-learn {sklearn.__version__}", "4. Results", "Figure 1.", "Figure 2."]
        order += ["Few are missed.", "5. Discussion", "I chose it"]
        places = [text.index(words) for words in order]
        assert places == sorted(places) and text.count("Few are missed.") == 1
        assert not re.search(r"(?i)\b(drag|click)|(?<![\w-])--[a-z]|(– ){6}|\[Report", text)
    assert len(re.findall(r"Figure \d+\. Decision regions: Nearest", printed)) == 1


@pytest.mark.parametrize(("data", "kind"), [("iris", "lda"), ("diabetes", "linear")])
def test_the_same_mistakes_are_printed_once(window, saving, data, kind):
    models = ModelGrid.of("knn", k="1,2"), ModelGrid.of(kind, keep="3,4")
    window.session.start(
        Experiment(DataRef(f"builtin:{data}"), models=models, cv="kfold:3", criteria=("cv",))
    )
    window.settle()
    window.findChild(QAction, "report pdf").trigger()
    window.exporting.dialog.accept()
    window.settle()
    assert pdf_text(saving(".pdf")).count("On held-out rows:") == 1


def test_the_command_line_writes_a_report_with_no_display(tmp_path):
    environment = {
        name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "mdlgui", "select", "builtin:sine", "--seed", "7", "--report", "r.pdf"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    text = pdf_text(tmp_path / "r.pdf")
    assert "seed 7" in text and len(pypdfium2.PdfDocument(tmp_path / "r.pdf")) <= 2
    assert re.search(r"Cross-validation picks degree \d+: MSE [\d.]+", done.stdout)[0] in text


def test_a_right_click_leads_from_a_plots_term_to_the_glossary(window):
    right_click(window, window.tabs.tab(SelectionTab).curve.page_widget.plots[0], "What is “mse”")
    assert window.help.manual.reader.textCursor().block().text() == "MSE"


def test_the_report_tells_what_was_done_to_the_data_from_notes_on_the_method(window):
    window.session.apply(without_rows=("3",), columns=(("square", "x * x"),), models=(ModelGrid("linear"),))
    results = window.settle()
    noted = replace(results, warnings=(*results.warnings, Note("method", None, "Not tried: trees.")))
    opening = opening_of(noted, verdict_of(results), 0, window.session.setup.table, "")
    assert len(opening.done) == 2 and "x * x" in str(opening.done) and "left out" in str(opening.done)
    assert dict(opening.background["Method"])["Notes"] == "Not tried: trees."
