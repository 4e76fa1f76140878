"""A comparison as a plain form: a sign from a list, and a value to type."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.rows.comparisons import Condition, parse_condition
from mdlgui.engine.data.table import Column, Table
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.widgets.fields import Choice, Entry
from mdlgui.gui.widgets.layouts import across

SIGN_TEXTS = {">": ">", ">=": "≥", "<": "<", "<=": "≤", "=": "=", "!=": "≠"}
GLANCED_ROWS = 2000


def condition_in(text: str | None, table: Table | None) -> Condition | None:
    """None for anything but a comparison of one of the table's columns."""
    if not text or table is None or text in table.by_name():
        return None
    try:
        return parse_condition(text, table)
    except InputError:
        return None


def first_condition(column: Column, share_below: float) -> Condition:
    """One that holds for some rows and not for others, to start editing from."""
    step = len(column.values) // GLANCED_ROWS + 1
    values = np.sort(column.values[::step][~column.missing()[::step]])
    value = cell_text(column, values[int(share_below * (len(values) - 1))]) if len(values) else ""
    return Condition(column.name, "=" if column.coded else ">=", value)


class ConditionForm(QWidget):
    """Reports a Condition on the column that it was shown. With an `unset` text, it may report None."""

    def __init__(self, chosen: Callable[[Condition | None], object], tip: str, unset: str = "") -> None:
        super().__init__()
        self._chosen, self._unset = chosen, unset
        self._column: Column | None = None
        self._condition: Condition | None = None
        self.sign = Choice(self._choose_sign, tip=tip).narrow(2)
        self.value = Entry(self._choose_value, "A number, a word, or a date such as 2005-01-31.")
        self.value.setAccessibleName("value to compare with")
        across(self.sign, self.value, on=self, gap=SMALL_GAP, grows=self.value)
        self.setFocusProxy(self.sign)

    def show_condition(self, column: Column, condition: Condition | None) -> None:
        self._column, self._condition = column, condition
        signs = [(sign, text) for sign, text in SIGN_TEXTS.items() if sign in ("=", "!=") or not column.coded]
        self.sign.offer([(None, self._unset), *signs] if self._unset else signs)
        self.sign.show_value(condition.sign if condition else None)
        self.value.show_value(condition.value if condition else "")
        self.value.setVisible(condition is not None)

    def _choose_sign(self, sign: str | None) -> None:
        if sign is None or self._column is None:
            self._chosen(None)
        else:
            self._chosen(replace(self._condition or first_condition(self._column, 0.5), sign=sign))

    def _choose_value(self, value: str) -> None:
        if self._condition is not None:
            self._chosen(replace(self._condition, value=value))
