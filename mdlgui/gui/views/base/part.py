"""The view that shows any function of a Look, with whatever controls that function asks for."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.page import Change, Control, Interaction, Page, Settings
from mdlgui.gui.running.runs import CHEAP_SECONDS
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.controls import ControlRow
from mdlgui.gui.views.base.look import NOTICED_SECONDS, Look
from mdlgui.gui.views.base.view import WORKING, View, Work
from mdlgui.gui.widgets.page_widget import PageWidget

UNASKED_SECONDS = 5.0  # of work; more waits for Compute
BESIDE_COLUMNS, BESIDE_ROWS = 6, 12  # narrow tables and long ones stand beside the picture, and others below


class PartView(View):
    """A subclass names its `page_of`. `links` gives the Settings that further names in lessons stand for.

    It keeps room for `caption_lines`, so that a plot stays still as its caption changes.
    """

    links: ClassVar[dict[str, Settings]] = {}
    caption_lines = 0

    def __init__(self, session: Session, page_widget: PageWidget | None = None) -> None:
        super().__init__(session, page_widget)
        self.settings: Settings = {}
        self._row = ControlRow(self, self.change)
        self._look: Look | None = None  # the last that was asked for
        self._interaction, self._patience = Interaction(), NOTICED_SECONDS
        self.compute = QPushButton("&Compute")
        self.compute.clicked.connect(lambda: self._wait_for(np.inf))
        self.column.addWidget(self.compute, 1, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.compute.hide()
        self.page_widget.note.reserve(self.caption_lines)
        self.page_widget.clicked.connect(self._clicked)
        self.page_widget.row_chosen.connect(self._row_chosen)
        for signal in (session.opened, session.restored):
            signal.connect(self._start_afresh)

    @staticmethod
    def page_of(look: Look) -> Page:
        raise NotImplementedError

    @property
    def fields(self) -> dict[str, Any]:
        """The widgets of the controls on screen, by label."""
        return self._row.fields

    def change(self, change: Change) -> None:
        if callable(change):
            change(self.session)
        elif change:
            self.settings |= change
            self.refresh()

    def follow_link(self, name: str) -> None:
        self.change(self.links.get(name, {}))

    @classmethod
    def work_for(cls, session: Session, settings: Settings) -> Work:
        """All of it, however long it takes: for a report."""
        assert session.results is not None
        return partial(cls._page, Look(session.results, session.selected, dict(settings), session.pinned))

    def plan(self, results: Results, index: int) -> Work:
        """Long work waits for Compute. Shorter work first takes away the picture of the earlier choice."""
        session, last = self.session, self._look
        if not last or (last.results.scores, last.index, last.settings) != (
            results.scores,
            index,
            self.settings,
        ):
            self._patience = CHEAP_SECONDS if session.dragging else NOTICED_SECONDS
        self._look = Look(
            results, index, dict(self.settings), session.pinned, self._patience, session.running
        )
        return partial(self._page, self._look)

    @classmethod
    def _page(cls, look: Look, monitor: Monitor) -> Page:
        """A refusal keeps the controls, since they may be the way out of it."""
        look.monitor = monitor
        try:
            page = cls.page_of(look)
        except InputError as error:
            page = Page(text=str(error))

        def select(chart: int, x: float, y: float) -> Change:
            candidate_at = page.charts[chart].candidate_at
            return look.select(candidate_at(x, y)) if candidate_at else {}

        look.interaction.on_click = look.interaction.on_click or select
        return replace(page, interaction=look.interaction)

    def draw(self, page: Page) -> None:
        before, now = self._interaction, page.interaction
        waits = now.waits if now else 0
        if now is not None:
            self._interaction = now
            self._row.show(self._with_more(now.controls))
            if now.unfolded != before.unfolded:
                self.page_widget.numbers.setChecked(now.unfolded)
        fitting = (len(s.header) <= BESIDE_COLUMNS or len(s.rows) > BESIDE_ROWS for s in page.sheets)
        self.page_widget.put_sheets(beside=all(fitting))
        short = self._patience < waits <= UNASKED_SECONDS
        super().draw(WORKING if short else page)
        if now is not None and page.sheets:
            self.page_widget.table(0).leave_out(now.hidden)
            if now.row is not None:
                self.page_widget.table(0).show_row(now.row)
        self.compute.setVisible(waits > 0 and not short)
        if short:
            self._wait_for(UNASKED_SECONDS)

    def _start_afresh(self) -> None:
        """What suited other data may have nothing to show for this."""
        if self.settings:
            self.settings.clear()
            self.refresh()

    def _wait_for(self, seconds: float) -> None:
        self._patience = seconds
        self.refresh()

    def _with_more(self, controls: list[Control]) -> list[Control]:
        if not any(control.rare for control in controls):
            return controls
        more = self.settings.get("more", False)
        switch = Control("button", "Less" if more else "More", None, lambda _: {"more": not more})
        return [*(control for control in controls if more or not control.rare), switch]

    def _clicked(self, chart: int, x: float, y: float) -> None:
        if on_click := self._interaction.on_click:
            self.change(on_click(chart, x, y))

    def _row_chosen(self, sheet: int, row: int) -> None:
        if sheet == 0 and (on_row := self._interaction.on_row):
            self.change(on_row(row))

    def _stopped(self) -> None:
        """What was drawn before belongs to other results, unless it is an earlier step of a live run."""
        self._patience, results = NOTICED_SECONDS, self.session.results
        if not (self.isVisible() and results and results.stage != "validating"):
            return
        if self._stale:
            self._show(Page(text="Stopped.", interaction=replace(self._interaction, waits=np.inf)))
        elif self._look and self._look.running:  # what it was waiting for can now be asked for
            self.refresh()
