"""The Data tab: the columns and how each is used, a picture of one, the rows, and the means to prepare them.

There is no separate preview. Each choice changes the Experiment, and this tab shows the table in use.
"""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFontDatabase, QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QLabel,
    QLayout,
    QMenu,
    QPlainTextEdit,
    QSplitter,
    QWidget,
)

from mdlgui.engine.analysis.inspection.description import brief_text
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.overview import class_counts
from mdlgui.engine.data.preparing.forms import AS_READ
from mdlgui.engine.data.preparing.formulas import prepared_table
from mdlgui.engine.data.table import Kind, Table
from mdlgui.engine.experiment import DataRef, Experiment, ReadOptions
from mdlgui.engine.run.results import Results
from mdlgui.files.builtin import builtin_name
from mdlgui.files.reading.content import OPENING_BYTES, opening_text
from mdlgui.files.reading.text import Text
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.plotting.row_pointer import RowPointer
from mdlgui.gui.running.preparation import Setup
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views.base.view import Chapter, Tab
from mdlgui.gui.views.data.pictures import RowsInUse, column_page, correlations_page
from mdlgui.gui.views.data.reading import ReadingBar
from mdlgui.gui.views.data.tables import CellsTable, ColumnLine, ColumnsTable, sorted_rows
from mdlgui.gui.views.data.uses import ColumnUses, use_word
from mdlgui.gui.widgets.fields import Choice, card, check_box, link_button, row_of, small_button, styled
from mdlgui.gui.widgets.layouts import across, down
from mdlgui.gui.widgets.page_widget import PageWidget
from mdlgui.gui.widgets.text import ListLabel, caption

TEXT_LINES = 200
PREPARING = ("columns", "where", "levels", "forms", "without_rows")  # the options that this tab sets
LANES = COLUMNS, CHARTS, SORTING, TEXT = "data columns", "data charts", "data sorting", "data text"


def column_lines(setup: Setup, monitor: Monitor) -> tuple[RowsInUse, list[ColumnLine]]:
    assert setup.prepared is not None
    rows, resolved = RowsInUse.of(setup.prepared, setup.resolved), setup.resolved
    reasons = setup.study.unused if setup.study else {}
    lines = []
    for column in rows.table.columns[: len(setup.prepared.columns)]:
        monitor.check()
        use = use_word(column, resolved)
        if use == "left out" and column.name in reasons:
            about = reasons[column.name]
        elif column is rows.classes:
            sizes = [f"{count:,} × {name}" for name, count in class_counts(column).items()]
            about = ", ".join(sizes) if len(sizes) <= 4 else f"{len(sizes):,} classes"
        else:
            about = column.formula or brief_text(column, dict(resolved.forms).get(column.name, AS_READ))
        lines.append(ColumnLine(column.name, use, about))
    return rows, lines


def first_pair(table: Table, resolved: Experiment) -> tuple[str, str]:
    """The column that is pictured before any is chosen, and the one that it is against."""
    names = list(table.by_name())
    return next(
        (name for name in resolved.features or () if name in names), names[0]
    ), resolved.target or names[-1]


def numbered_text(ref: DataRef, monitor: Monitor) -> str:
    if ref.pasted is None and not ref.picked:
        return "The project holds this table as it was read, and not the file's text."
    text = opening_text(Path(ref.source), ref.reading.encoding) if ref.pasted is None else ref.pasted
    lines = islice(Text.of([text[:OPENING_BYTES]], ref.source).lines(monitor), TEXT_LINES)
    return "\n".join(f"{number:3} │ {line[:400]}" for number, line in enumerate(lines, 1))


def _cells_key(table: Table) -> list[object]:
    """Equal while the cells are, though formulas are computed afresh after each edit."""
    return [(column.name, column.formula or id(column.values)) for column in table.columns]


def _about_data(problem: InputError | None) -> bool:
    return problem is not None and problem.topic == "data"


class DataTab(Tab):
    title = "Data"

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(session, parent)
        self.page = Page()
        self._table: Table | None = None
        self._rows: RowsInUse | None = None
        self._target: str | None = None
        self._shown = session.setup.chosen
        self.uses = ColumnUses(self, session, self._set_kind)
        self.reading = ReadingBar(self._reread)
        self.as_text = check_box("Show as text", self.refresh, "The first lines of the source, numbered.")
        self.reading.row.addWidget(self.as_text)
        self.adjust = link_button(
            "Read it another way",
            self.refresh,
            "Set the separator, the decimal mark, the first row and more.",
        )
        self.back = small_button(
            "Back to the open data", lambda: session.start(session.experiment, "if cheap")
        )
        self.new_column = link_button("+ New column", self.uses.edit_formula, "Compute one from the others.")
        self.filter = link_button(
            "Filter rows", self.uses.edit_filter, "Use only the rows where a condition holds."
        )
        self.put_back = link_button("", partial(session.apply, without_rows=()))
        self.correlations = link_button("Correlations", self._plan_picture, "Of all the numbers at once.")
        for link in (self.adjust, self.correlations):
            link.setCheckable(True)
        self.against = Choice(self._picture_column, tip="The column to picture it against.").narrow(10)
        self.columns, self.cells, self.picture = ColumnsTable(self._menu_for), CellsTable(), PageWidget()
        self.notes = ListLabel()
        self.text = QPlainTextEdit(readOnly=True, placeholderText="There is no plain text to show.")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self._lay_out()
        self.columns.row_chosen.connect(self._picture_column)
        self.cells.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.cells.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.cells.customContextMenuRequested.connect(self._offer_row)
        session.setup_changed.connect(self.refresh)
        session.stopped.connect(self._show_reading)
        session.opened.connect(lambda _: self.adjust.setChecked(False))

    def _lay_out(self) -> None:
        self.against.setAccessibleName("The column to picture it against")
        self.text.setAccessibleName("The first lines of the source")
        self._pair = row_of(caption("against"), self.against)
        self._upper = QSplitter(childrenCollapsible=False)
        self._upper.addWidget(
            _card(across(_title("Columns"), None, self.new_column, self.filter), self.columns)
        )
        self._upper.addWidget(_card(across(self.correlations, None, self._pair), self.picture))
        self._upper.setSizes([4600, 5400])
        self._size = _title("")
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(self._upper)
        heading = across(self._size, self.put_back, self.notes, self.adjust, grows=self.notes)
        halves.addWidget(_card(heading, self.cells, self.text))
        halves.setSizes([6700, 3300])
        down(self.reading, self.back, halves, on=self, gap=4, grows=halves)

    @property
    def _ref(self) -> DataRef:
        return self.session.unread or self.session.experiment.data

    def refresh(self, *_: object) -> None:
        if not self.isVisible():
            return
        session, setup = self.session, self.session.setup
        table, self._shown = None if session.unread else setup.prepared, setup.chosen
        if not session.runner.active("open"):
            self._show_reading()
        as_text = table is None or (self.as_text.isChecked() and self.reading.isVisible())
        self.text.setVisible(as_text)
        self.cells.setVisible(not as_text)
        self.back.setVisible(session.unread is not None)
        self._upper.setVisible(table is not None)
        left_out = len(setup.chosen.without_rows)
        self.put_back.setText(f"Put back {left_out:,} row{plural(left_out)}")
        self.put_back.setVisible(table is not None and left_out > 0)
        self.notes.say(
            [] if table is None else [text.rstrip(".") for text in (*table.notes, table.credit) if text]
        )
        if as_text:
            session.runner.submit(TEXT, partial(numbered_text, self._ref), self._show_text)
        if table is None:
            self._size.setText(f"{Path(self._ref.source).name} could not be read. Try other choices above.")
            return
        for widget in (self.new_column, self.filter, self.correlations, self._pair):
            widget.setVisible(table.pixels is None)
        self.filter.setText("Change the filter" if setup.chosen.where else "Filter rows")
        session.runner.submit(COLUMNS, partial(column_lines, setup), partial(self._show_table, table))

    def is_being_edited(self) -> bool:
        """Whether the newest choices were made here, so that the user wants to see their effect."""
        chosen, focus = self.session.setup.chosen, self.window().focusWidget() or self
        prepared = any(getattr(chosen, name) != getattr(self._shown, name) for name in PREPARING)
        edited = prepared or (chosen != self._shown and self.isAncestorOf(focus))
        return self.reading.isAncestorOf(focus) or (edited and chosen.data == self._shown.data)

    def offer_reading(self) -> None:
        self.adjust.setChecked(True)
        self.refresh()

    def chapters(self, results: Results) -> list[Chapter]:
        ran, name, against = self.session.results_setup, self.columns.current or "", self.against.value

        def page(monitor: Monitor) -> Page:
            assert ran is not None and ran.table is not None
            table = prepared_table(ran.table, ran.resolved)
            pair = (name, against) if name in table.by_name() else first_pair(table, ran.resolved)
            return column_page(RowsInUse.of(table, ran.resolved), *pair)

        return [Chapter("A look at the data", page)]

    def _show_reading(self) -> None:
        session, ref = self.session, self._ref
        table = session.setup.table if ref.source == session.setup.chosen.data.source else None
        self.reading.show_options(ref.reading, table.sheets if table else ())
        from_file = builtin_name(ref) is None
        needed = session.unread is not None or _about_data(session.problem) or ref.reading != ReadOptions()
        if from_file and needed:
            self.adjust.setChecked(True)
        self.adjust.setVisible(from_file and not needed)
        self.reading.setVisible(from_file and self.adjust.isChecked())

    def _show_table(self, table: Table, found: tuple[RowsInUse, list[ColumnLine]]) -> None:
        """The user's choice of picture stays until the target changes, or a new column asks to be seen."""
        (rows, lines), earlier = found, self._table
        names = [column.name for column in rows.table.columns]
        name, against = first_pair(table, rows.resolved)
        if earlier is not None and rows.resolved.target == self._target:
            new = [
                column.name
                for column in table.columns
                if column.formula and column.name not in earlier.by_name()
            ]
            name = next((n for n in (*new, self.columns.current) if n in table.by_name()), name) or name
            against = self.against.value if self.against.value in names else against
        if earlier is None or _cells_key(earlier) != _cells_key(table):
            self.session.runner.cancel(SORTING)
            self.cells.show_table(table)
        self._table, self._rows, self._target = table, rows, rows.resolved.target
        self.cells.show_kept(rows.source_rows)
        kept = len(rows.source_rows)
        self._size.setText(f"{f'{kept:,} of ' if kept < table.rows else ''}{table.rows:,} rows")
        self.against.offer(zip(names, names, strict=True))
        self.against.show_value(against)
        self.columns.show_lines(lines, name)
        self.cells.show_column(names.index(name))
        self._plan_picture()

    def _picture_column(self, *_: object) -> None:
        self.correlations.setChecked(False)
        self.cells.show_column(self.columns.currentIndex().row())
        self._plan_picture()

    def _plan_picture(self) -> None:
        rows, name, against = self._rows, self.columns.current, self.against.value
        self.correlations.setText("Back to one column" if self.correlations.isChecked() else "Correlations")
        if rows is None or name not in rows.table.by_name():
            return
        pictured = partial(column_page, rows, name or "", against)
        page = partial(correlations_page, rows) if self.correlations.isChecked() else pictured
        self.session.runner.submit(CHARTS, lambda _: page(), self._draw)

    def _draw(self, page: Page) -> None:
        self.page = page
        self.picture.show_page(page)

    def _show_text(self, text: str) -> None:
        if text != self.text.toPlainText():
            self.text.setPlainText(text)

    def _sort(self, position: int, order: Qt.SortOrder) -> None:
        self.session.runner.cancel(SORTING)
        if position < 0 or self._table is None:
            self.cells.show_order(None)
            return
        rows = partial(sorted_rows, self._table.columns[position], order == Qt.SortOrder.DescendingOrder)
        self.session.runner.submit(SORTING, lambda _: rows(), self.cells.show_order)

    def _offer_row(self, position: QPoint) -> None:
        pointer, line = self.window().findChild(RowPointer), self.cells.rowAt(position.y())
        if pointer is not None and line >= 0:
            pointer.offer(self.cells.row_on(line), self.cells.viewport().mapToGlobal(position))

    def _menu_for(self, name: str) -> QMenu:
        assert self._table is not None
        return self.uses.menu(self._table.by_name()[name])

    def _reread(self, options: ReadOptions) -> None:
        self.session.reread(replace(self._ref, reading=options))

    def _set_kind(self, name: str, kind: Kind) -> None:
        self.reading.change("kinds", tuple((dict(self.reading.options.kinds) | {name: kind}).items()))

    @called_by_qt
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    @called_by_qt
    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        for lane in LANES:
            self.session.runner.cancel(lane)


def _title(text: str) -> QLabel:
    return styled(QLabel(text, textFormat=Qt.TextFormat.PlainText), "title")


def _card(heading: QLayout, *contents: QWidget) -> QWidget:
    heading.setSpacing(2 * GAP)
    down(heading, *contents, on=(box := card(QWidget())), gap=2, grows=contents[0])
    return box
