"""The Data tab's controls for how a file is read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QWidget

from mdlgui.engine.experiment import DATE_ORDERS, SEPARATORS, ReadOptions
from mdlgui.gui.widgets.fields import Choice, Entry, Number, check_box, labelled, small_button
from mdlgui.gui.widgets.flow_layout import FlowLayout

GUESS = "guess"
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "mac_roman": "Mac Roman",
    "gb18030": "Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}


class ReadingBar(QWidget):
    """Reports the whole of the new options after each edit."""

    def __init__(self, chosen: Callable[[ReadOptions], None]) -> None:
        super().__init__()
        self.options, self._chosen = ReadOptions(), chosen

        def field(name: str) -> Callable[[Any], None]:
            return partial(self.change, name)

        def marks(name: str) -> Callable[[str], None]:
            return lambda text: self.change(name, tuple(filter(None, map(str.strip, text.split(",")))))

        self.separator = Choice(field("separator"), tip="What stands between the cells of a line.")
        self.decimal = Choice(
            field("decimal"),
            ((None, GUESS), (".", "point"), (",", "comma")),
            "With a comma, 4,500 is four and a half. With a point, it is 4500.",
        )
        self.date_order = Choice(
            field("date_order"),
            ((None, GUESS), *((order, order) for order in DATE_ORDERS)),
            "With the day first, 01/02/2024 is 1 February. With the month first, it is 2 January.",
        )
        self.header = Choice(
            field("header"),
            ((None, GUESS), (True, "names"), (False, "data")),
            "What the table's first row holds.",
        )
        self.skip_rows = Number(
            lambda lines: self.change("skip_rows", None if lines < 0 else lines),
            -1,
            99_999,
            "How many lines stand above the table.",
            lowest=GUESS,
        )
        self.encoding = Choice(field("encoding"), tip="Change this if accents or letters look wrong.")
        self.sheet = Choice(field("sheet"), tip="The workbook's sheet.").narrow(10)
        self.transpose = check_box("Transpose", field("transpose"), "Each line of the file is a column.")
        self.missing_marks = Entry(
            marks("missing_marks"), "More cells that mean missing, separated by commas.", "such as -200"
        )
        self.not_missing = Entry(
            marks("not_missing"), "Cells that are values although they look like missing marks.", "such as NA"
        )
        self.reset = small_button("Guess everything", lambda: chosen(ReadOptions()), "Forget these choices.")

        self.setLayout(row := FlowLayout())
        self.row = row
        for label, widget in (
            ("separator", self.separator),
            ("sheet", self.sheet),
            ("decimal mark", self.decimal),
            ("first row", self.header),
            ("skip lines", self.skip_rows),
            ("encoding", self.encoding),
            ("", self.transpose),
            ("dates", self.date_order),
            ("also missing", self.missing_marks),
            ("not missing", self.not_missing),
            ("", self.reset),
        ):
            row.addWidget(labelled(label, widget))

    def change(self, name: str, value: Any) -> None:
        """Builds on the latest choices, even while the file is still being read with them."""
        self.options = replace(self.options, **{name: value})
        self._chosen(self.options)

    def show_options(self, options: ReadOptions, sheets: tuple[str, ...]) -> None:
        self.options = options
        for choice, value, named in (
            (self.separator, options.separator, SEPARATORS),
            (self.encoding, options.encoding, ENCODINGS),
            (self.sheet, options.sheet, dict(zip(sheets, sheets, strict=True))),
        ):
            own = {value: value} if value else {}  # the command line takes more than these lists offer
            choice.offer([(None, GUESS), *(own | named).items()])
            choice.show_value(value)
            (choice.parentWidget() or choice).setVisible((choice is self.sheet) == bool(sheets))
        self.decimal.show_value(options.decimal)
        self.date_order.show_value(options.date_order)
        self.header.show_value(options.header)
        self.skip_rows.show_value(-1 if options.skip_rows is None else options.skip_rows)
        self.transpose.setChecked(options.transpose)
        self.missing_marks.show_value(", ".join(options.missing_marks))
        self.not_missing.show_value(", ".join(options.not_missing))
        self.reset.setEnabled(options != ReadOptions())
