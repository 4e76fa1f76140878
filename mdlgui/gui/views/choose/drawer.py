"""The drawer under the plots that holds all numbers: the table of candidates, and each criterion's pick."""

from functools import partial
from typing import TypeVar, cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.sheet import Sheet
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP, SMALL_GAP
from mdlgui.gui.views.base.view import View
from mdlgui.gui.views.choose.candidates import CandidatesView
from mdlgui.gui.views.choose.picks import PicksView
from mdlgui.gui.widgets.fields import Choice, card, link_button
from mdlgui.gui.widgets.icons import IconButton
from mdlgui.gui.widgets.text import caption, menu_text

V = TypeVar("V", bound=View)


class Drawer(QWidget):
    toggled = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        card(self).setContentsMargins(GAP, SMALL_GAP, GAP, SMALL_GAP)
        self.session, self.is_open = session, False
        self._built: dict[type[View], View] = {}
        self.handle = IconButton(
            "chevron-right", "All numbers", lambda: self.set_open(not self.is_open), "ink"
        )
        self.handle.show_text("All numbers")
        self.table = Choice(
            lambda _: self.set_open(True),
            [(CandidatesView, "every candidate"), (PicksView, "each criterion's pick")],
        )
        self.table.setAccessibleName("Table")
        self.count = caption()
        self.columns = link_button("Columns", lambda: None, "Choose the columns. An export has them all.")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._list_columns)
        self.columns.setMenu(self.menu)
        self.columns.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._heading = QHBoxLayout()
        self._heading.addWidget(self.handle)
        self._heading.addWidget(self.table)
        self._heading.addWidget(self.count, 1)
        self._heading.addWidget(self.columns)
        column = self._column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._heading)
        session.results_changed.connect(self._count)
        self.set_open(False)

    def view(self, kind: type[V]) -> V:
        if kind not in self._built:
            view = self._built[kind] = kind(self.session)
            view.setContentsMargins(0, 0, 0, 0)
            view.hide()
            self._column.addWidget(view, 1)
        return cast(V, self._built[kind])

    @property
    def candidates(self) -> CandidatesView:
        return self.view(CandidatesView)

    def set_open(self, wanted: bool) -> None:
        self.is_open, shown = wanted, self.view(self.table.value) if wanted else None
        for view in self._built.values():
            view.setVisible(view is shown)
        self.table.setVisible(wanted)
        self.columns.setVisible(isinstance(shown, CandidatesView))
        self.handle.show_icon("chevron-down" if wanted else "chevron-right", "All numbers")
        self._column.activate()  # so that the drawer may shrink at once
        self.toggled.emit()

    def _count(self) -> None:
        count = len(self.session.results.candidates) if self.session.results else 0
        self.count.setText(f"{count:,} candidate{plural(count)}")

    def _list_columns(self) -> None:
        table = self.candidates.table
        sheet: Sheet = table.sheet
        self.menu.clear()
        self.menu.addAction("Show all", partial(self.candidates.choose_columns, sheet.header, True))
        self.menu.addSeparator()
        for position, title in enumerate(sheet.header):
            if position > 0 and table.has_values(position):
                hidden = table.isColumnHidden(position)
                action = self.menu.addAction(
                    menu_text(title), partial(self.candidates.choose_columns, [title], hidden)
                )
                action.setCheckable(True)
                action.setChecked(not hidden)
