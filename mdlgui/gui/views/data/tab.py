"""The Data tab: the table as it was read, what was skipped and why, and the means to read it otherwise.

There is no separate preview. Each choice reads the source again, and this tab shows the table in use.
"""

from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QHideEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QPlainTextEdit,
    QScrollArea,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.data.overview import ColumnSummary, Role, column_roles, summarise_column
from mdlgui.engine.data.rows.comparisons import with_target
from mdlgui.engine.data.table import Kind, Table
from mdlgui.engine.experiment import DataRef, Experiment, ReadOptions
from mdlgui.engine.run.results import Results
from mdlgui.files.builtin import builtin_name
from mdlgui.files.reading.content import OPENING_BYTES, opening_text
from mdlgui.files.reading.text import Text
from mdlgui.gui.charts.data import classes_chart, images_chart, scatter_chart
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views.base.view import Chapter, Tab, Work
from mdlgui.gui.views.data.reading import ReadingBar
from mdlgui.gui.views.data.tables import CellsTable, ColumnsTable
from mdlgui.gui.widgets.fields import Choice, card, check_box, link_button, row_of, small_button
from mdlgui.gui.widgets.text import NoteLabel, caption

REMARK_LINES = 3  # and it scrolls
TEXT_LINES = 200
LANES = SUMMARIES, CHARTS, TEXT = "data summaries", "data charts", "data text"


def summaries_of(table: Table, monitor: Monitor) -> list[ColumnSummary]:
    summaries: list[ColumnSummary] = []
    for column in table.columns:
        monitor.advance(len(summaries) / len(table.columns))
        summaries.append(summarise_column(column))
    return summaries


def data_page(
    table: Table, resolved: Experiment, across: str, up: str, monitor: Monitor
) -> tuple[Page, dict[str, tuple[Role, str]]]:
    """The charts, and the columns' roles."""
    try:
        columns = with_target(table, resolved.target).by_name()
        roles = column_roles(resolved, table)
    except InputError:  # the roles were refused
        resolved, columns = Experiment(), table.by_name()
        roles = column_roles(resolved, table)
    classes = columns.get(resolved.target or "") if resolved.task == "classification" else None
    if table.pixels is not None:
        charts = [images_chart(table, classes)]
    else:
        charts = [scatter_chart(columns[across], columns[up], classes)]
    monitor.check()
    return Page((*charts, *([classes_chart(classes)] if classes else []))), roles


def numbered_text(ref: DataRef, monitor: Monitor) -> str:
    if ref.pasted is None and not ref.picked:
        return "The project holds this table as it was read, and not the file's text."
    text = opening_text(Path(ref.source), ref.reading.encoding) if ref.pasted is None else ref.pasted
    lines = islice(Text.of([text[:OPENING_BYTES]], ref.source).lines(monitor), TEXT_LINES)
    return "\n".join(f"{number:3} │ {line[:400]}" for number, line in enumerate(lines, 1))


def _about_data(problem: InputError | None) -> bool:
    return problem is not None and problem.topic == "data"


class DataTab(Tab):
    title = "Data"

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(session, parent)
        self.page = Page()
        self._table: Table | None = None
        self._summarised: Table | None = None
        self._plotted_for: object = None
        self.reading = ReadingBar(self._reread)
        self.as_text = check_box("Show as text", self.refresh, "The first lines of the source, numbered.")
        self.reading.last_row.addWidget(self.as_text)
        self.adjust = link_button(
            "Read it another way",
            self.refresh,
            "Set the separator, the decimal mark, the first row and more.",
        )
        self.adjust.setCheckable(True)
        self.warnings, self.notes = NoteLabel(colour="warning"), NoteLabel(colour="muted")
        self.back = small_button(
            "Back to the open data", lambda: session.start(session.experiment, "if cheap")
        )
        self.columns, self.cells = ColumnsTable(self._set_kind, self._set_role), CellsTable()
        self.text = QPlainTextEdit(readOnly=True, placeholderText="There is no plain text to show.")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.across = Choice(self.refresh, tip="The column along the bottom of the plot.").narrow()
        self.up = Choice(self.refresh, tip="The column up the side of the plot.").narrow()
        self.plots = Plot(), Plot()
        self._lay_out()
        self.columns.selectionModel().currentRowChanged.connect(
            lambda index: self.cells.show_column(index.row())
        )
        session.setup_changed.connect(self.refresh)
        session.stopped.connect(self._show_reading)
        session.opened.connect(lambda _: self.adjust.setChecked(False))

    def _lay_out(self) -> None:
        self._remarks = QScrollArea(widgetResizable=True)
        self._remarks.setFrameShape(QFrame.Shape.NoFrame)
        self._remarks.setAccessibleName("How the data was read")
        self._remarks.setWidget(remarks := _stacked(self.warnings, self.notes))
        remarks.setAutoFillBackground(False)
        self._remarks.viewport().setAutoFillBackground(False)
        self.up.setAccessibleName("Column up the side")
        self.across.setAccessibleName("Column along the bottom")
        self.text.setAccessibleName("The first lines of the source")
        self.notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._axes = row_of(self.up, caption("against"), self.across)
        self._figures = card(_stacked(self._axes, *self.plots))
        self.plots[1].setMinimumHeight(60)
        tables = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for table in (self.columns, self.cells, self.text):
            tables.addWidget(table)
        tables.setSizes([5000, 5000, 5000])
        halves = QSplitter(childrenCollapsible=False)
        halves.addWidget(card(_stacked(tables)))
        halves.addWidget(self._figures)
        halves.setSizes([6400, 3600])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        column.addLayout(first_line := QHBoxLayout())
        first_line.addWidget(self._remarks, 1)
        first_line.addWidget(self.adjust, 0, Qt.AlignmentFlag.AlignTop)
        column.addWidget(self.reading)
        column.addWidget(self.back)
        column.addWidget(halves, 1)

    @property
    def _ref(self) -> DataRef:
        return self.session.unread or self.session.experiment.data

    def refresh(self, *_: object) -> None:
        if not self.isVisible():
            return
        session, setup = self.session, self.session.setup
        table = None if session.unread else setup.table
        if not session.runner.active("open"):
            self._show_reading()
        self._show_remarks(table)
        self._fit_remarks()
        as_text = table is None or (self.as_text.isChecked() and self.reading.isVisible())
        self.text.setVisible(as_text)
        self.cells.setVisible(not as_text)
        self.back.setVisible(session.unread is not None)
        for widget in (self.columns, self._figures):
            widget.setVisible(table is not None)
        if as_text:
            session.runner.submit(TEXT, partial(numbered_text, self._ref), self._show_text)
        if table is not None:
            self._show_table(table, setup.resolved)

    def offer_reading(self) -> None:
        self.adjust.setChecked(True)
        self.refresh()

    def chapters(self, results: Results, index: int) -> list[Chapter]:
        ran = self.session.results_setup

        def plan() -> Work:
            assert ran is not None and ran.table is not None
            self._offer_axes(ran.table, ran.resolved)
            page = partial(data_page, ran.table, ran.resolved, self.across.value, self.up.value)
            return lambda monitor: page(monitor)[0]

        return [Chapter("A look at the data", plan)]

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

    def _show_remarks(self, table: Table | None) -> None:
        setup = self.session.setup
        if table is None:
            self.warnings.say("")
            self.notes.say(f"{Path(self._ref.source).name} could not be read. Try other choices below.")
            return
        self.warnings.say("\n".join(note.message for note in (setup.study or table).warnings))
        size = f"{table.name}: {table.rows:,} rows, {len(table.columns):,} columns."
        self.notes.say(" ".join((size, *table.notes, table.credit)))

    def _fit_remarks(self) -> None:
        width = self.width() - self.adjust.sizeHint().width() - 3 * GAP
        needed = sum(note.heightForWidth(width) + 2 for note in (self.warnings, self.notes) if note.text())
        self._remarks.setFixedHeight(min(needed, REMARK_LINES * self.fontMetrics().lineSpacing()) + 4)

    @called_by_qt
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_remarks()

    def _show_table(self, table: Table, resolved: Experiment) -> None:
        runner = self.session.runner
        if table is not self._table:
            self._table, self._summarised = table, None
            runner.cancel(SUMMARIES)
            self.cells.show_table(table)
            self.columns.show_table(table, table.pixels is not None or builtin_name(self._ref) in GENERATORS)
        if table is not self._summarised and not runner.active(SUMMARIES):
            runner.submit(SUMMARIES, partial(summaries_of, table), partial(self._show_summaries, table))
        self._offer_axes(table, resolved)
        runner.submit(
            CHARTS, partial(data_page, table, resolved, self.across.value, self.up.value), self._draw
        )

    def _offer_axes(self, table: Table, resolved: Experiment) -> None:
        """The user's axes stay until the columns or the target change."""
        columns = table.by_name()
        self._axes.setVisible(table.pixels is None)
        if (subject := (list(columns), resolved.target, resolved.task)) == self._plotted_for:
            return
        self._plotted_for = subject
        inputs = sorted(
            (n for n in resolved.features or () if n in columns),
            key=lambda name: (columns[name].coded, len(set(columns[name].values[:30].tolist())) < 6),
        )
        target = [resolved.target] if resolved.target in columns else []
        best = [*inputs[: 2 if resolved.task == "classification" else 1], *target, *columns, *columns]
        for choice, name in zip((self.across, self.up), best, strict=False):
            choice.offer(zip(columns, columns, strict=True))
            choice.show_value(name)

    def _show_summaries(self, table: Table, summaries: list[ColumnSummary]) -> None:
        self._summarised = table
        self.columns.show_summaries(summaries)

    def _show_text(self, text: str) -> None:
        if text != self.text.toPlainText():
            self.text.setPlainText(text)

    def _draw(self, found: tuple[Page, dict[str, tuple[Role, str]]]) -> None:
        self.page, roles = found
        self.columns.show_roles(roles)
        for plot, chart in zip(self.plots, self.page.charts, strict=False):
            plot.show_chart(chart)
        bars = len(self.page.charts[1].y.ticks or ()) if len(self.page.charts) > 1 else 0
        self.plots[1].setVisible(bars > 0)
        self.plots[1].setFixedHeight((bars + 3) * (self.fontMetrics().height() + 1))

    def _reread(self, options: ReadOptions) -> None:
        self.session.reread(replace(self._ref, reading=options))

    def _set_kind(self, name: str, kind: Kind) -> None:
        self.reading.change("kinds", tuple((dict(self.reading.options.kinds) | {name: kind}).items()))

    def _set_role(self, name: str, role: Role) -> None:
        session, setup = self.session, self.session.setup
        if setup.table is None:
            return
        if role == "target":
            features = tuple(other for other in session.experiment.features or () if other != name)
            session.apply(target=name, features=features or None, task=None)
            return
        inputs = set(setup.resolved.features or ()) - {name} | ({name} if role == "input" else set())
        changes: dict[str, object] = {}
        if role == "split":
            changes = {"split_column": name, "test": None, "test_share": 0.0, "test_rows": None}
        elif name == setup.resolved.split_column:
            changes = {"split_column": ""}
        if role == "input" and name == setup.resolved.groups:
            changes["groups"] = None
        features = tuple(other for other in setup.table.by_name() if other in inputs)
        session.apply(target=setup.resolved.target, features=features, ignore=(), **changes)

    @called_by_qt
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    @called_by_qt
    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        for lane in LANES:
            self.session.runner.cancel(lane)


def _stacked(*widgets: QWidget) -> QWidget:
    stack = QWidget()
    layout = QVBoxLayout(stack)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(2)
    for widget in widgets:
        layout.addWidget(widget)
    return stack
