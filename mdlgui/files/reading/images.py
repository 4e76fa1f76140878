"""Recognising a table of pixels, such as MNIST saved as CSV."""

import math
from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Column, Table


def as_images(table: Table, matrix: Array | None, monitor: Monitor) -> Table | None:
    """The table as square images with a label first, last or not at all; None if it is anything else.

    `matrix`, if given, is the (rows, columns) array of which the columns are views.
    """
    columns = list(table.columns)
    side = math.isqrt(len(columns))
    named_as_pixels = columns[len(columns) // 2].name.lower().startswith("pix")
    if len(columns) - side * side > 1 or not (side == 28 or (side > 16 and named_as_pixels)):
        return None
    label = None if len(columns) == side * side else 0 if _label_is_first(columns) else len(columns) - 1
    span = slice(1, None) if label == 0 else slice(0, side * side)
    if any(column.kind != "numeric" for column in columns[span]):
        return None
    pixels = np.empty((table.rows, side * side), np.uint8)
    untouched = matrix is not None and all(column.values.base is matrix for column in columns[span])
    for start in range(0, table.rows, 1000):
        monitor.check()
        rows = slice(start, start + 1000)
        if matrix is not None and untouched:
            block = matrix[rows, span]
        else:
            block = np.column_stack([column.values[rows] for column in columns[span]])
        if block.dtype != np.uint8 and not ((block >= 0) & (block <= 255) & (block == np.floor(block))).all():
            return None
        pixels[rows] = block
    if pixels.max() < 128:  # counts or ratings
        return None
    numbered = columns[1].name == "column 2"
    columns[span] = [
        Column(f"pixel{position}" if numbered else column.name, "numeric", pixels[:, position])
        for position, column in enumerate(columns[span])
    ]
    if label is not None:
        target = columns[label]
        columns[label] = replace(
            target, name="label" if numbered else target.name, values=target.values.copy()
        )
    return replace(
        table,
        columns=tuple(columns),
        notes=(f"Each row is an image of {side} × {side} pixels.",),
        target=None if label is None else columns[label].name,
        pixels=pixels,
        image_shape=(side, side),
    )


def _label_is_first(columns: list[Column]) -> bool:
    """Pixels are numbers, their names end in one, and in a corner they are nearly always dark."""

    def like_a_label(column: Column) -> tuple[bool, bool, int]:
        return column.coded, not column.name[-1].isdigit(), int(np.count_nonzero(column.values))

    return like_a_label(columns[0]) >= like_a_label(columns[-1])


def pixel_rows(lines: list[str], separator: str, width: int) -> Array | None:
    """(lines, width) uint8 if every cell is 0 to 255 in one to three bare digits; otherwise None.

    Knowing that much, all the cells can be read at once, in half the time that `np.loadtxt` takes.
    """
    text = np.frombuffer("\n".join(["\n\n", *lines, ""]).encode(), np.uint8)  # three line ends lead
    digits = text - np.uint8(ord("0"))
    is_digit = digits < 10
    digits *= is_digit
    ends = np.flatnonzero(~is_digit[3:])
    if len(ends) != len(lines) * width:
        return None
    pairs = is_digit[1:] & is_digit[:-1]
    if (
        (text[3:][ends[width - 1 :: width]] != ord("\n")).any()
        or np.count_nonzero(text == ord(separator)) != len(lines) * (width - 1)
        or not (is_digit[3:] | is_digit[2:-1]).all()  # an empty cell
        or (pairs[2:] & pairs[:-2]).any()  # four digits
    ):
        return None
    values = (digits[:-3] * is_digit[1:-2]) * np.uint16(100)
    values += digits[1:-2] * np.uint8(10) + digits[2:-1]
    cells = values[ends]
    return cells.astype(np.uint8).reshape(-1, width) if cells.max() <= 255 else None
