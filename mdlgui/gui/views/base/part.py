"""The view that shows any function of a Look, with whatever controls that function asks for."""

from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.page import Control, Interaction, Page, Settings
from mdlgui.gui.running.runs import CHEAP_SECONDS
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import NOTICED_SECONDS, Look
from mdlgui.gui.views.base.view import WORKING, View, Work
from mdlgui.gui.widgets.fields import Choice, Entry, check_box, link_button
from mdlgui.gui.widgets.page_widget import PageWidget

BESIDE_COLUMNS, BESIDE_ROWS = 6, 12  # narrow tables and long ones stand beside the picture, and others below


class PartView(View):
    """A subclass names its `page_of`. `links` gives the Settings that further names in lessons stand for."""

    links: ClassVar[dict[str, Settings]] = {}

    def __init__(self, session: Session, page_widget: PageWidget | None = None) -> None:
        super().__init__(session, page_widget)
        self.settings: Settings = {}
        self.fields: dict[str, Any] = {}  # by label, those on screen
        self._groups: dict[tuple[str, str], tuple[QWidget, Any]] = {}  # by kind and label
        self._interaction = Interaction()
        self._pressed: dict[str, Settings] = {}  # what each button sets
        self._request: tuple[object, ...] = ()
        self._patience = NOTICED_SECONDS
        self.compute = QPushButton("&Compute")
        self.compute.clicked.connect(lambda: self._wait_for(np.inf))
        self.column.addWidget(self.compute, 1, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop)
        self.compute.hide()
        self.page_widget.clicked.connect(self._clicked)
        self.page_widget.row_chosen.connect(self._row_chosen)
        session.opened.connect(lambda _: self.settings.clear())

    @staticmethod
    def page_of(look: Look) -> Page:
        raise NotImplementedError

    def change(self, settings: Settings) -> None:
        if settings:
            self.settings |= settings
            self.refresh()

    def follow_link(self, name: str) -> None:
        self.change(self.links.get(name, {}))

    def plan(self, results: Results, index: int) -> Work:
        return partial(self._page, Look(results, index, dict(self.settings), self.session.pinned))

    def on_screen(self, work: Work) -> Work:
        """Long work waits for Compute. Shorter work first takes away the picture of the earlier choice."""
        session, results = self.session, self.session.results
        assert results is not None
        if (request := (results.scores, session.selected, dict(self.settings))) != self._request:
            self._request, self._patience = request, CHEAP_SECONDS if session.dragging else NOTICED_SECONDS
        return partial(
            self._page, Look(results, session.selected, request[2], session.pinned, self._patience)
        )

    @classmethod
    def _page(cls, look: Look, monitor: Monitor) -> Page:
        """A refusal keeps the controls, since they may be the way out of it."""
        look.monitor = monitor
        try:
            page = cls.page_of(look)
        except InputError as error:
            page = Page(text=str(error))
        return replace(page, interaction=look.interaction)

    def draw(self, page: Page) -> None:
        before, now = self._interaction, page.interaction
        waits = now.waits if now else 0
        if now is not None:
            self._interaction = now
            self._show_controls(now.controls)
            if now.unfolded != before.unfolded:
                self.page_widget.numbers.setChecked(now.unfolded)
        fitting = (len(s.header) <= BESIDE_COLUMNS or len(s.rows) > BESIDE_ROWS for s in page.sheets)
        self.page_widget.put_sheets(beside=all(fitting))
        short = self._patience < waits <= CHEAP_SECONDS
        super().draw(WORKING if short else page)
        self.compute.setVisible(waits > 0 and not short)
        if short:
            self._wait_for(CHEAP_SECONDS)

    def _wait_for(self, seconds: float) -> None:
        self._patience = seconds
        self.refresh()

    def _show_controls(self, controls: list[Control]) -> None:
        if any(control.rare for control in controls):
            more = self.settings.get("more", False)
            controls = [control for control in controls if more or not control.rare]
            controls.append(Control("button", "Less" if more else "More", {"more": not more}))
        self._pressed = {control.label: control.value for control in controls}
        keys = [(control.kind, control.label) for control in controls]
        for key, (group, _) in self._groups.items():
            group.setVisible(key in keys)
        moved, self.fields = list(self.fields) != [label for _, label in keys], {}
        for key, control in zip(keys, controls, strict=True):
            if key not in self._groups:
                new = self._field(control)
                self._groups[key] = (
                    self.add_control(control.label * isinstance(new, Choice | Entry), new),
                    new,
                )
            group, widget = self._groups[key]
            self.fields[control.label] = widget
            if moved:  # to the end of the row, so that all stand in the order in which they were asked for
                self.controls.removeWidget(group)
                self.controls.addWidget(group)
            if control.kind == "choice":
                widget.offer(zip(control.options, control.options, strict=True))
            if control.kind == "flag":
                widget.setChecked(control.value)
            elif control.kind != "button":
                widget.show_value(control.value)

    def _field(self, control: Control) -> QWidget:
        label, tip = control.label, control.tip

        def set_to(value: object) -> None:
            self.change({label: value})

        if control.kind == "flag":
            return check_box(label, set_to, tip)
        if control.kind == "button":
            return link_button(label, lambda: self.change(self._pressed[label]))
        widget = Choice(set_to, tip=tip) if control.kind == "choice" else Entry(set_to, tip)
        widget.setMaximumWidth(self.fontMetrics().averageCharWidth() * (30 if control.options else 11))
        return widget

    def _clicked(self, chart: int, x: float, y: float) -> None:
        if on_click := self._interaction.on_click:
            self.change(on_click(chart, x, y))

    def _row_chosen(self, sheet: int, row: int) -> None:
        if sheet == 0 and (on_row := self._interaction.on_row):
            self.change(on_row(row))

    def _stopped(self) -> None:
        self._patience, results = NOTICED_SECONDS, self.session.results
        if self._stale and self.isVisible() and results and results.stage != "validating":
            self._show(Page(text="Stopped.", interaction=replace(self._interaction, waits=np.inf)))
