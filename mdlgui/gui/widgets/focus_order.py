"""The order of the Tab key. Qt's is that in which widgets were made, and many of ours are made late."""

from collections.abc import Iterator
from functools import cmp_to_key

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QWidget


def _reading_order(first: QWidget, second: QWidget) -> int:
    """Down the page, and from left to right among widgets that stand side by side."""
    one, other = first.geometry(), second.geometry()
    shared_height = min(one.bottom(), other.bottom()) - max(one.top(), other.top())
    return one.left() - other.left() if shared_height > 3 else one.top() - other.top()


def tab_stops(widget: QWidget) -> Iterator[QWidget]:
    """The widgets in sight that can take the focus, in reading order."""
    if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.isEnabled() and not widget.focusProxy():
        yield widget
    if not isinstance(widget, QAbstractSpinBox):
        seen = [c for c in widget.children() if isinstance(c, QWidget) and c.isVisible() and not c.isWindow()]
        for child in sorted(seen, key=cmp_to_key(_reading_order)):
            yield from tab_stops(child)


def move_focus(within: QWidget, forwards: bool) -> None:
    """To the next stop or the one before. From a widget that is no stop, to the first or the last."""
    if not (stops := list(tab_stops(within))):
        return
    if not forwards:
        stops.reverse()
    current = within.window().focusWidget()
    position = stops.index(current) + 1 if current in stops else 0
    reason = Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason
    stops[position % len(stops)].setFocus(reason)
