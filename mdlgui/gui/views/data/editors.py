"""The dialogs that prepare the data: a formula for a new column or a filter, and a category's order."""

import html
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QLineEdit,
    QListWidget,
    QVBoxLayout,
    QWidget,
)

from mdlgui.engine.analysis.inspection.description import brief_text, natural_key
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.preparing.formulas import check_name, computed, kept_by
from mdlgui.engine.data.preparing.operations import FUNCTIONS
from mdlgui.engine.data.preparing.parsing import MOST_CHARACTERS, FormulaError, parse, written
from mdlgui.engine.data.table import Column, Table
from mdlgui.gui.theme import theme_of
from mdlgui.gui.widgets.fields import check_box, compact_form, row_of, small_button
from mdlgui.gui.widgets.sheet_table import SheetTable
from mdlgui.gui.widgets.text import NoteLabel, tooltip

PREVIEWED_ROWS, COMPUTED_ROWS = 6, 20_000
EXAMPLES = (
    "For example:  SibSp + Parch + 1     Price / Area     bins(Age, 18, 65)\n"
    'between(Name, ", ", ".")     "child" if Age < 16 else Sex     Age * (Sex == "male")'
)
FILTER_EXAMPLES = 'For example:  GrLivArea < 4000     Sex == "female" and not missing(Age)'
# Well-known scales, from the lowest level up.
GRADES = ("Po", "Fa", "TA", "Gd", "Ex")  # of surveyors: poor, fair, typical, good, excellent
SCALES = (
    "very low, low, med, medium, moderate, high, very high, vhigh",
    "xs, s, small, m, med, medium, l, large, big, xl",
    "very poor, very bad, poor, bad, fair, average, medium, good, very good, premium, ideal, excellent",
    "strongly disagree, disagree, neutral, agree, strongly agree",
    "never, rarely, seldom, sometimes, often, usually, always",
)


def first_rows_of(table: Table, count: int) -> Table:
    """With only the levels that they have, so that a formula on a long table of texts is quick."""

    def shortened(column: Column) -> Column:
        if not column.coded:
            return replace(column, values=column.values[:count])
        used, codes = np.unique(np.append(column.values[:count], -1), return_inverse=True)
        return replace(column, values=codes[:-1] - 1, levels=tuple(column.levels[code] for code in used[1:]))

    return replace(table, columns=tuple(map(shortened, table.columns))) if table.rows > count else table


class FormulaField(QLineEdit):
    """It completes the name of a column or a function at the cursor."""

    def __init__(self, table: Table) -> None:
        super().__init__(maxLength=MOST_CHARACTERS + 1)
        self.setAccessibleName("Formula")
        self._spellings = {name: written(name) for name in table.by_name()}
        self._spellings |= {f"{name}(…)": f"{name}(" for name in FUNCTIONS}
        self.names = QCompleter(list(self._spellings), self)
        self.names.setWidget(self)
        self.names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.names.activated.connect(self.complete)
        self.textEdited.connect(self._offer_names)

    def _begun_name(self) -> str:
        """What stands before the cursor, once closed quotes are set aside; nothing inside an open one."""
        before = re.sub(r"""`[^`]*`|"[^"]*"|'[^']*'""", " ", self.text()[: self.cursorPosition()])
        begun = re.search(r"""[`"'].*|[\w.]*$""", before)
        return "" if begun is None or begun[0].startswith(("'", '"')) else begun[0]

    def _offer_names(self) -> None:
        begun, popup = self._begun_name().lstrip("`"), self.names.popup()
        self.names.setCompletionPrefix(begun)
        if begun and self.names.completionCount() and begun not in self._spellings:
            self.names.complete()
        elif popup is not None:
            popup.hide()

    def complete(self, name: str) -> None:
        self.cursorBackward(True, len(self._begun_name()))
        self.insert(self._spellings[name])


class FormulaDialog(QDialog):
    """For the new column `name`, which is empty until it is typed; or with `name` None, for the filter.

    `table` has the columns that the formula may read. An empty filter is no filter.
    """

    def __init__(
        self, parent: QWidget, table: Table, name: str | None, formula: str, done: Callable[[str, str], None]
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._filters, self._rows, self._table = name is None, table.rows, first_rows_of(table, COMPUTED_ROWS)
        self.setWindowTitle("Filter rows" if self._filters else "Edit the column" if name else "New column")
        self.name, self.formula = QLineEdit(name or "", readOnly=bool(name)), FormulaField(table)
        self.formula.setText(formula)
        self.marked = QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.message, self.preview = NoteLabel(), SheetTable()
        self.message.reserve(2)
        self.preview.setAccessibleName("The first values")
        buttons = _ok_and_cancel(self, lambda: done(self.name.text().strip(), self.formula.text().strip()))
        self.ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        form = compact_form()
        if not self._filters:
            form.addRow("name", self.name)
        form.addRow("keep rows where" if self._filters else "formula", self.formula)
        examples = NoteLabel(FILTER_EXAMPLES if self._filters else EXAMPLES, "muted")
        examples.setToolTip(tooltip("\n".join(function.example for function in FUNCTIONS.values())))
        layout = QVBoxLayout(self)
        layout.addLayout(form)
        for widget in (examples, self.marked, self.message, self.preview, buttons):
            layout.addWidget(widget, int(widget is self.preview))
        self.resize(620, 380)
        (self.name if name == "" else self.formula).setFocus()
        self.name.textChanged.connect(self._check)
        self.formula.textChanged.connect(self._check)
        self._check()

    def _check(self) -> None:
        formula, sheet, marked = self.formula.text(), Sheet("", [], []), ""
        message, valid = "", self._filters
        try:
            if formula.strip():
                sheet, message = self._previewed(formula)
                valid = True
        except InputError as error:
            message, valid = error.message, False
            marked = self._with_mistake(formula, error) if isinstance(error, FormulaError) else ""
        self.marked.setText(marked)
        self.marked.setVisible(bool(marked))
        self.message.colour = "muted" if valid else "problem"
        self.message.say(message)
        self.preview.show_sheet(sheet)
        self.ok.setEnabled(valid)

    def _previewed(self, formula: str) -> tuple[Sheet, str]:
        table = self._table
        result = replace(computed(formula, table), name=self.name.text().strip())
        rows = f"{'the first ' if table.rows < self._rows else ''}{table.rows:,} rows"
        shown: Array = np.arange(table.rows)
        if self._filters:
            kept = kept_by(formula, table)
            if not kept.any() and table.rows == self._rows:
                raise InputError("It keeps no row.")
            shown = np.flatnonzero(~kept)
            message = (
                f"It keeps {kept.sum():,} of {rows}.{' The first that it leaves out:' if len(shown) else ''}"
            )
        else:
            check_name(result.name, table)
            message = f"In {rows}: {brief_text(result)}"
        read = [table.column(name) for name in dict.fromkeys(parse(formula).columns())][:4]
        columns = read if self._filters else [result, *read]
        cells: list[list[Cell]] = [
            [str(row + 1), *(cell_text(column, column.values[row]) or "missing" for column in columns)]
            for row in shown[:PREVIEWED_ROWS]
        ]
        return Sheet("", ["row", *(column.name for column in columns)], cells), message

    def _with_mistake(self, formula: str, error: FormulaError) -> str:
        start, stop = error.start, error.stop
        parts = formula[max(start - 30, 0) : start], formula[start:stop][:60], formula[stop : stop + 30]
        before, mistake, after = map(html.escape, parts)
        return (
            f'{before}<b style="color: {theme_of(self).colour("problem").name()}"><u>{mistake}</u></b>{after}'
        )


def likely_order(column: Column) -> tuple[str, ...]:
    """By a well-known scale if one has all the levels; otherwise as they are sorted."""
    levels = labels_of(column)[1]
    if {*levels} <= {*GRADES}:
        return GRADES
    for scale in (text.split(", ") for text in SCALES):
        if {level.casefold() for level in levels} <= set(scale):
            return tuple(sorted(levels, key=lambda level: scale.index(level.casefold())))
    return tuple(sorted(levels, key=natural_key))


class OrderDialog(QDialog):
    """`done` gets the order, and the columns that it is for."""

    def __init__(
        self,
        parent: QWidget,
        table: Table,
        column: Column,
        done: Callable[[tuple[str, ...], list[str]], None],
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Order the levels")
        order = column.order or likely_order(column)
        self.levels = QListWidget()
        self.levels.setAccessibleName("The levels, from the lowest")
        self.levels.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.levels.addItems(order)
        self.levels.setCurrentRow(0)
        alike = [
            c.name
            for c in table.columns
            if c is not column and 1 < len(c.levels) <= len(order) and {*c.levels} <= {*order}
        ]
        others = f"{len(alike)} other column{plural(len(alike))}"
        self.also = check_box(f"Also for {others} with these levels", lambda _: None, ", ".join(alike), True)

        def accepted() -> None:
            chosen = tuple(self.levels.item(row).text() for row in range(self.levels.count()))
            done(chosen, [column.name, *(alike if self.also.isChecked() else ())])

        moves = row_of(
            small_button("Move up", partial(self.shift, -1)),
            small_button("Move down", partial(self.shift, 1)),
        )
        heading = NoteLabel(f"{column.name}, with the lowest level first. They count as 0, 1, 2, …")
        layout = QVBoxLayout(self)
        for widget in (heading, self.levels, moves, self.also, _ok_and_cancel(self, accepted)):
            layout.addWidget(widget)
        self.also.setVisible(bool(alike))

    def shift(self, step: int) -> None:
        if 0 <= (row := self.levels.currentRow() + step) < self.levels.count():
            self.levels.insertItem(row, self.levels.takeItem(row - step))
            self.levels.setCurrentRow(row)


def _ok_and_cancel(dialog: QDialog, accepted: Callable[[], None]) -> QDialogButtonBox:
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    dialog.accepted.connect(accepted)
    return buttons
