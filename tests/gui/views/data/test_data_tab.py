import numpy as np
import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QApplication

from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.files.project import Project
from mdlgui.gui.charts.data import classes_chart, images_chart, scatter_chart
from mdlgui.gui.views.data.editors import FormulaDialog, OrderDialog
from mdlgui.gui.views.data.rows import describe_row
from mdlgui.gui.views.data.tab import DataTab
from mdlgui.gui.views.data.tables import USE

PETS = "id,<b>size</b>,legs,class\n" + "".join(
    f"{row + 1},{'?' if row == 2 else row / 4},{2 + row % 3},{'cat' if row % 3 else '<dog'}\n"
    for row in range(9)
)
PRICES = [100 + 3 * row + row * 37 % 61 for row in range(40)]
HOUSES = "area,grade,roof,sold,price\n" + "".join(
    f"{50 + row},{('Ex', 'Gd', 'TA', 'TA')[row % 4]},{('Fa', 'TA', 'Gd')[row % 3]},"
    f"{('yes', 'no')[row % 2]},{price}\n"
    for row, price in enumerate(PRICES)
)


@pytest.fixture
def opened(window, tmp_path):
    """Opens text as a file, and gives the Data tab."""

    def opened(text):
        (tmp_path / "table.csv").write_text(text, encoding="utf-8")
        window.session.open(DataRef(str(tmp_path / "table.csv")), "never")
        window.settle()
        window.tabs.setCurrentIndex(1)
        tab = window.tabs.turn_to(DataTab)
        window.settle()
        return tab

    return opened


def line(view, row):
    model = view.model()
    return [model.index(row, position).data().strip() for position in range(model.columnCount())]


def select(window, name):
    tab = window.tabs.tab(DataTab)
    row = [found.name for found in tab.columns.lines].index(name)
    tab.columns.setCurrentIndex(tab.columns.model().index(row, USE))
    window.settle()
    return tab.page


def choose(window, text):
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text() == text)
    menu.close()
    action.trigger()
    window.settle()


def pick(window, qtbot, name, text):
    """Change a column's use by keyboard."""
    select(window, name)
    qtbot.keyClick(window.tabs.tab(DataTab).columns, Qt.Key.Key_Return)
    choose(window, text)


def dialog(window, kind):
    return next(found for found in window.findChildren(kind) if found.isVisible())


def test_it_shows_the_cells_and_a_line_on_each_column(opened):
    tab = opened("My pets\n" + PETS)
    assert line(tab.cells, 2) == ["3", "missing", "4", "cat"]
    assert [line(tab.columns, row) for row in (0, 1, 3)] == [
        ["id", "left out ▾", "is an identifier"],
        ["<b>size</b>", "number ▾", "median 1.12; 1 gap"],
        ["class", "target ▾", "3 × <dog, 6 × cat"],
    ]
    assert tab.page.charts[0].title == "<b>size</b>, by class"


def test_the_picture_follows_from_the_kinds_of_the_two_columns(window, opened):
    tab = opened(HOUSES)
    tab.against.choose("sold")
    (shares,) = select(window, "grade").charts
    assert [text for _, text in shares.y.ticks] == ["Ex (10)", "Gd (10)", "TA (20)"]
    assert [mark.texts for mark in shares.marks[1::2]] == [["0%", "100%", "50%"], ["100%", "0%", "50%"]]
    assert tab.page.text.startswith("Information gain: 0.500 of the 1.000 bits in sold")
    assert {mark.name for mark in select(window, "area").charts[0].marks} == {"", "no", "yes"}
    assert "median 69.5, quartiles 59.8 and 79.2; mean 69.5, standard deviation 11.7" in tab.page.text
    tab.against.choose("price")
    medians = [mark.x0[0] for mark in select(window, "grade").charts[0].marks[3::5]]
    assert medians == [
        np.median([price for row, price in enumerate(PRICES) if row % 4 in at]) for at in ([0], [1], [2, 3])
    ]
    r = np.corrcoef(np.arange(40), PRICES)[0, 1]
    assert f"correlation is {r:.2f}" in select(window, "area").text
    tab.correlations.click()
    window.settle()
    np.testing.assert_allclose(tab.page.charts[0].marks[0].values, [[1, r], [r, 1]])
    tab.grab()


def test_a_new_column_is_completed_previewed_edited_and_undone(window, qtbot, opened):
    tab, session = opened(HOUSES), window.session
    tab.new_column.click()
    editor = dialog(window, FormulaDialog)
    editor.name.setText("rooms")
    qtbot.keyClicks(editor.formula, "2 * ar")
    assert "<u>ar</u>" in editor.marked.text() and not editor.ok.isEnabled()
    assert editor.formula.names.currentCompletion() == "area"
    editor.formula.names.popup().hide()
    editor.formula.names.activated.emit("area")
    assert editor.formula.text() == "2 * area" and editor.preview.sheet.rows[1] == ["2", "102", "51"]
    editor.ok.click()
    window.settle()
    assert line(tab.columns, 5) == ["rooms", "formula ▾", "2 * area"] and tab.columns.current == "rooms"
    assert session.setup.study.data.x[1, -1] == 102
    pick(window, qtbot, "rooms", "Edit the formula…")
    editor = dialog(window, FormulaDialog)
    editor.formula.setText("area < 60")
    editor.ok.click()
    window.settle()
    assert line(tab.cells, 1)[-1] == "1"
    pick(window, qtbot, "rooms", "Remove the column")
    assert session.experiment.columns == () and tab.cells.model().columnCount() == 5
    session.undo()
    assert session.experiment.columns == (("rooms", "area < 60"),)


def test_an_order_is_proposed_and_serves_the_columns_with_the_same_levels(window, qtbot, opened):
    tab = opened(HOUSES)
    pick(window, qtbot, "grade", "ordered…")
    editor = dialog(window, OrderDialog)
    editor.shift(1)
    editor.accept()
    window.settle()
    assert dict(window.session.experiment.levels) == dict.fromkeys(
        ("grade", "roof"), ("Fa", "Po", "TA", "Gd", "Ex")
    )
    assert line(tab.columns, 1)[1:] == ["ordered ▾", "Fa < Po < TA < Gd < Ex"]
    assert window.session.setup.study.data.x[:3, 1].tolist() == [4, 3, 2]


def test_rows_are_filtered_sorted_named_and_left_out(window, qtbot, opened):
    tab, session = opened(HOUSES), window.session
    tab.filter.click()
    editor = dialog(window, FormulaDialog)
    editor.formula.setText("area >= 55")
    assert editor.message.text().startswith("It keeps 35 of 40 rows.")
    editor.ok.click()
    window.settle()
    select(window, "area")
    plot = tab.picture.plot(0)
    assert plot.row_at(57, PRICES[7]) == 7 and plot.row_at(50, PRICES[0]) is None
    assert describe_row(session, 7) == f"Row 8\nprice: {PRICES[7]}"
    qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(57, PRICES[7]))
    choose(window, "&Leave out row 8")
    assert session.setup.study.data.source_rows.tolist() == [5, 6, *range(8, 40)]
    tab.cells.horizontalHeader().setSortIndicator(0, Qt.SortOrder.DescendingOrder)
    window.settle()
    assert line(tab.cells, 0)[0] == "89" and tab.cells.model().headerData(0, Qt.Orientation.Vertical) == "40"
    tab.put_back.click()
    window.settle()
    assert session.setup.study.data.rows == 35 and line(tab.cells, 0)[0] == "89"


def test_kinds_and_roles_can_be_changed_and_undone(window, qtbot, opened):
    tab, session = opened(PETS), window.session
    pick(window, qtbot, "legs", "category")
    assert session.setup.study.data.inputs[1].levels == ("2", "3", "4")
    pick(window, qtbot, "id", "input")
    pick(window, qtbot, "legs", "left out")
    assert session.setup.resolved.features == ("id", "<b>size</b>")
    pick(window, qtbot, "<b>size</b>", "target")
    assert (session.setup.resolved.target, session.setup.resolved.task) == ("<b>size</b>", "regression")
    for _ in range(4):
        session.undo()
    window.settle()
    assert [line(tab.columns, row)[USE] for row in (2, 3)] == ["number ▾", "target ▾"]


def test_a_reading_choice_changes_the_table_that_is_run(window, opened):
    tab = opened("0.1 1 2 3 4 5 6\n0.5 1 -200 3 5 8 9\n")
    assert (
        "transpose it." in window.session.setup.table.warnings[0].message
        and "--" not in window.check_strip.message.whole
    )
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
    window.session.restore(Project(Experiment(ref, features=()), ((ref, table),)))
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


def test_charts_of_dates_and_of_many_classes():
    size = Column("size", "numeric", np.arange(3.0))
    chart = scatter_chart(size, Column("when", "date", np.array([0.0, 31.0, np.nan])), None, np.arange(3))
    assert chart.y.dated and not chart.x.dated
    many = classes_chart(Column("class", "numeric", np.array([*range(12), 11.0])))
    assert "10 largest of 12" in many.title and many.y.ticks[0][1] == "11"
