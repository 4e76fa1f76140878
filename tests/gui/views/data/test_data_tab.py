import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QApplication

from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.gui.charts.data import classes_chart, images_chart, scatter_chart
from mdlgui.gui.views.data.tab import DataTab
from mdlgui.gui.views.data.tables import KIND, ROLE

PETS = "id,<b>size</b>,legs,class\n" + "".join(
    f"{row + 1},{'?' if row == 2 else row / 4},{2 + row % 3},{'cat' if row % 3 else '<dog'}\n"
    for row in range(9)
)


@pytest.fixture
def opened(window, tmp_path):
    """Opens text as a file, and gives the Data tab."""

    def opened(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        window.session.open(DataRef(str(tmp_path / "table.csv")), "never")
        window.settle()
        tab = window.tabs.turn_to(DataTab)
        window.settle()
        return tab

    return opened


def line(view, row):
    model = view.model()
    return [model.index(row, position).data() for position in range(model.columnCount())]


def pick(window, qtbot, row, field, text):
    """Change a column's kind or role by keyboard."""
    view = window.tabs.tab(DataTab).columns
    view.setCurrentIndex(view.model().index(row, field))
    qtbot.keyClick(view, Qt.Key.Key_Return)
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    menu.close()
    action.trigger()
    window.settle()


def test_it_shows_the_cells_the_columns_and_what_was_skipped(opened):
    tab = opened("My pets\n" + PETS)
    assert line(tab.cells, 2) == ["3", "missing", "4", "cat"]
    assert line(tab.columns, 0) == [
        "id",
        "numeric ▾",
        "ignored ▾",
        "0",
        "",
        "is an identifier; 1 to 9, mean 5.00",
    ]
    assert line(tab.columns, 1)[:4] == ["<b>size</b>", "numeric ▾", "input ▾", "1"]
    assert "Skipped 1 line above" in tab.warnings.text() and "1 row was kept" in tab.warnings.text()
    scatter, classes = tab.page.charts
    assert (scatter.x.label, scatter.y.label) == ("<b>size</b>", "legs")
    assert [text for _, text in classes.y.ticks] == ["<dog", "cat"] and classes.marks[-1].x == [3, 6]
    tab.grab()  # paints the histograms


def test_kinds_and_roles_can_be_changed_and_undone(window, qtbot, opened):
    tab, session = opened(PETS), window.session
    pick(window, qtbot, 2, KIND, "categorical")
    assert session.setup.study.data.inputs[1].levels == ("2", "3", "4")
    pick(window, qtbot, 0, ROLE, "input")
    pick(window, qtbot, 2, ROLE, "ignored")
    assert session.setup.resolved.features == ("id", "<b>size</b>")
    pick(window, qtbot, 1, ROLE, "target")
    assert (session.setup.resolved.target, session.setup.resolved.task) == ("<b>size</b>", "regression")
    for _ in range(4):
        session.undo()
    window.settle()
    assert [line(tab.columns, row)[KIND : ROLE + 1] for row in (2, 3)] == [
        ["numeric ▾", "input ▾"],
        ["categorical ▾", "target ▾"],
    ]


def test_a_reading_choice_changes_the_table_that_is_run(window, opened):
    tab = opened("0.1 1 2 3 4 5 6\n0.5 1 -200 3 5 8 9\n")
    assert "transpose it." in tab.warnings.text() and "--" not in window.check_strip.message.whole
    window.check_strip.review.click()
    listed = window.check_strip.pane.text
    listed.anchorClicked.emit(QUrl(listed.document().find("Read it another way").charFormat().anchorHref()))
    assert tab.reading.isVisible()
    tab.reading.transpose.setFocus()
    tab.reading.transpose.click()
    tab.reading.missing_marks.insert("-200")
    tab.reading.missing_marks.commit()  # while the file is still being read
    results = window.settle()
    assert tab.isVisible() and line(tab.cells, 2) == ["2", "missing"]
    assert results.data.y.tolist() == [0.5, 1, 3, 5, 8, 9]
    tab.reading.reset.click()
    window.settle()
    assert tab.cells.model().columnCount() == 7 and not tab.reading.transpose.isChecked()


def test_a_file_that_cannot_be_read_can_be_corrected_or_given_up(window, opened):
    session, before = window.session, window.session.experiment
    broken = "Pets, by size\n1,5,2,a\n3,5,4,b\n5,5,6,a\n"
    tab = opened(broken)
    assert session.experiment == before and "2 │ 1,5,2,a" in tab.text.toPlainText()
    tab.back.click()
    window.settle()
    assert session.problem is None and tab.cells.isVisible() and not tab.reading.isVisible()
    opened(broken).reading.skip_rows.setFocus()
    tab.reading.skip_rows.setValue(1)
    window.settle()
    assert session.unread is None and line(tab.cells, 0) == ["1", "5", "2", "a"]


def test_a_million_rows_scroll_to_the_end(window):
    values = np.arange(1_000_000.0)
    table = Table("big", (Column("x", "numeric", values), Column("y", "numeric", -values)))
    ref = DataRef("big")
    window.session.restore(Experiment(ref, features=()), {ref: table})
    window.settle()
    tab = window.tabs.turn_to(DataTab)
    window.settle()
    assert "no input" in str(window.session.problem)
    tab.cells.scrollToBottom()
    assert tab.cells.rowAt(0) > 999_900 and line(tab.cells, 999_999) == ["999999", "-999999"]


def test_the_image_grid_has_a_row_for_each_class():
    pixels = np.arange(18, dtype=np.uint8).reshape(3, 6)
    label = Column("label", "numeric", np.array([7, 2, 7]))
    chart = images_chart(Table("images", (label,), pixels=pixels, image_shape=(2, 3)), label)
    picture = chart.marks[0].values
    assert [text for _, text in chart.y.ticks] == ["2", "7"]
    np.testing.assert_array_equal(picture[:2, :3], pixels[1].reshape(2, 3))
    np.testing.assert_array_equal(picture[2:, 3:6], pixels[2].reshape(2, 3))


def test_charts_of_categories_and_of_many_classes():
    colour = Column("colour", "categorical", np.array([1, 0, -1], np.int32), ("blue", "red"))
    chart = scatter_chart(colour, Column("when", "date", np.array([0.0, 31.0, np.nan])), None)
    np.testing.assert_array_equal(np.round(chart.marks[0].x), [1, 0, np.nan])
    assert [text for _, text in chart.y.ticks] == ["1970-01-01", "1970-02-01"]
    many = classes_chart(Column("class", "numeric", np.array([*range(12), 11.0])))
    assert "10 largest of 12" in many.title and many.y.ticks[0][1] == "11"
