"""Rows and columns of widgets, with no margins of their own."""

from typing import TypeAlias, TypeVar

from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLayout, QVBoxLayout, QWidget

Item: TypeAlias = QWidget | QLayout | None  # None is spare room
L = TypeVar("L", bound=QBoxLayout)


def across(*items: Item, on: QWidget | None = None, gap: int = -1, grows: Item = None) -> QHBoxLayout:
    """Lay them out `on` a widget, or else for use in another layout. One of them `grows` to fill the room."""
    return _filled(QHBoxLayout(on) if on else QHBoxLayout(), items, gap, grows)


def down(*items: Item, on: QWidget | None = None, gap: int = -1, grows: Item = None) -> QVBoxLayout:
    return _filled(QVBoxLayout(on) if on else QVBoxLayout(), items, gap, grows)


def _filled(layout: L, items: tuple[Item, ...], gap: int, grows: Item) -> L:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    for item in items:
        if item is None:
            layout.addStretch()
        elif isinstance(item, QLayout):
            layout.addLayout(item, int(item is grows))
        else:
            layout.addWidget(item, int(item is grows))
    return layout
