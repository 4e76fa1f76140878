"""The Choose tab: two plots, a slider, the criteria's picks, and on request all numbers."""

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QLayout, QSplitter, QWidget

from mdlgui.engine.analysis.leaderboard import leaderboard
from mdlgui.engine.run.auto import plan_behind
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import one_probability, shows_fit
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views.base.look import DETAILED, SHOW
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.base.view import Chapter, Tab
from mdlgui.gui.views.choose.criterion_chips import CriterionChips
from mdlgui.gui.views.choose.curve import CurveView, tuning_curves
from mdlgui.gui.views.choose.leaderboard import LeaderboardView, has_leaderboard
from mdlgui.gui.views.choose.numbers import PICKS, NumbersView
from mdlgui.gui.views.choose.points import FitView
from mdlgui.gui.widgets.fields import link_button
from mdlgui.gui.widgets.layouts import across, down

TWO_PLOTS = 46  # the width that they need, in heights of a line
STEP_KEYS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}


class SelectionTab(Tab):
    title = "Choose"

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(session, parent)
        self.fit, self.curve, self.leaderboard = (
            FitView(session),
            CurveView(session),
            LeaderboardView(session),
        )
        self._views: list[PartView] = [self.fit, self.curve, self.leaderboard]
        self._asked_for: PartView | None = None
        self._next: PartView = self.fit
        self.sliders, self.criteria = Sliders(session), CriterionChips(session)
        self.swap = link_button("", lambda: self._turn_to(self._next))
        self.more = link_button(
            "More",
            lambda: self.show_details(self.more.isChecked()),
            "Also draw every criterion's pick, the true error and the fits to single splits, "
            "and offer more sliders.",
        )
        self.more.setAccessibleName("More in the plots")
        self.all_numbers = link_button("All numbers", lambda: self.show_numbers(self.all_numbers.isChecked()))
        self._lay_out()
        self.leaderboard.page_widget.clicked.connect(self._show_clicked_kind)
        for signal in (session.opened, session.restored):
            signal.connect(self._start_afresh)
        session.results_changed.connect(self._arrange)
        self._arrange()

    def _lay_out(self) -> None:
        self._across = QSplitter(childrenCollapsible=False)
        self._across.setObjectName("selection plots")
        self.more.setCheckable(True)
        self.all_numbers.setCheckable(True)
        links = across(self.criteria, None, self.swap, self.more, self.all_numbers, gap=GAP + 4)
        self._under = across(self.sliders, links)
        self._column = down(self._across, self._under, on=self, gap=GAP - 2)
        self._column.setStretch(0, 3)
        self._column.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        for view in self._views:  # last, so that each is restyled only once
            self._across.addWidget(view)
        self.leaderboard.hide()
        self._across.setSizes([5000] * len(self._views))

    @cached_property
    def numbers(self) -> NumbersView:
        self._column.addWidget(view := NumbersView(self.session), 2)
        return view

    def show_numbers(self, wanted: bool) -> None:
        self.all_numbers.setChecked(wanted)
        self.all_numbers.setText("Hide the numbers" if wanted else "All numbers")
        self.numbers.setVisible(wanted)

    def show_details(self, wanted: bool) -> None:
        self.more.setChecked(wanted)
        self.more.setText("Less" if wanted else "More")
        self.sliders.show_all(wanted)
        for view in (self.fit, self.curve):
            view.change({DETAILED: wanted})
        self._arrange()

    def follow_link(self, name: str) -> None:
        if name == "picks":
            self.numbers.change({SHOW: PICKS})
            self.show_numbers(True)

    def step(self, by: int) -> None:
        """Select the kind of model so many rows further down the leaderboard."""
        if (results := self.session.results) is not None and self.leaderboard.isVisible():
            rows, selected = leaderboard(results), results.candidates[self.session.selected].family
            row = next((at + by for at, one in enumerate(rows) if one.model == selected), 0)
            if 0 <= row < len(rows):
                self.session.pick(None if rows[row].index == results.selected else rows[row].index)

    def _start_afresh(self) -> None:
        self._asked_for = None
        if self.more.isChecked():
            self.show_details(False)

    def _turn_to(self, view: PartView) -> None:
        self._asked_for = view
        self._arrange()

    def _show_clicked_kind(self) -> None:
        """A click on the leaderboard must show something, even where the leaderboard stands alone."""
        if self.fit.isHidden() and self.curve.isHidden():
            self._turn_to(self._next)

    def _choose_plots(self) -> list[PartView]:
        """The fit and the curve. With several kinds of model, the leaderboard and one other picture.

        A leaderboard needs room for its names, so on a narrow tab the three take turns.
        """
        results = self.session.results
        if results is None or not has_leaderboard(results):
            self.swap.hide()
            alone = results is not None and len(results.candidates) == 1 and not self.more.isChecked()
            return [self.fit] if alone else [self.fit, self.curve]
        data, index = results.data, self.session.selected
        one_curve = not data.classes and shows_fit(data)
        swept = results.sweeps[results.candidates[index].entry]
        turns: dict[PartView, str] = {}  # what the link to each says
        narrow = self.width() < TWO_PLOTS * self.fontMetrics().height()
        if narrow and not one_curve:
            turns[self.leaderboard] = "Show all kinds"
        turns[self.fit] = "Show its fit" if shows_fit(data) or one_probability(data) else "Show its mistakes"
        if narrow:
            turns[self.leaderboard] = "Show all kinds"
        if tuning_curves(results, index) or (swept and self.more.isChecked()):
            turns[self.curve] = "Show its tuning"
        order = list(turns)
        shown = self._asked_for if self._asked_for in turns else order[0]
        self._next = order[(order.index(shown) + 1) % len(order)]
        self.swap.setText(turns[self._next])
        self.swap.setVisible(len(turns) > 1)
        if narrow:
            return [shown]
        return [shown, self.leaderboard] if one_curve else [self.leaderboard, shown]

    def _show_plots(self, wanted: list[PartView]) -> None:
        views = sorted(self._views, key=self._across.indexOf)
        if [view for view in views if not view.isHidden()] != wanted:
            for view in views:
                view.setVisible(view in wanted)
            for position, view in enumerate(wanted):
                self._across.insertWidget(position, view)
            shares = [8000 if view is self.leaderboard else 5000 for view in wanted]
            self._across.setSizes(shares + [5000] * (len(views) - len(wanted)))

    def _arrange(self) -> None:
        """The criteria stand beside the sliders if there is room, or else under them.

        Someone who left the choice of models to `auto` finds the sliders under More.
        """
        self._show_plots(self._choose_plots())
        results = self.session.results
        planned = (
            results
            and has_leaderboard(results)
            and (self.session.automatic or plan_behind(results.experiment))
        )
        self.sliders.setVisible(self.more.isChecked() or not planned)
        row = [one for one in (self.criteria, self.swap, self.more, self.all_numbers) if not one.isHidden()]
        needed = self.sliders.room_wanted() + sum(one.sizeHint().width() + GAP for one in row)
        if not self.session.dragging:
            beside, direction = needed <= self.width(), QBoxLayout.Direction
            self._under.setDirection(direction.LeftToRight if beside else direction.TopToBottom)
            self._under.setStretch(0, int(beside and not self.sliders.isHidden()))

    @called_by_qt
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    @called_by_qt
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if by := STEP_KEYS.get(Qt.Key(event.key())):
            self.step(by)
        else:
            super().keyPressEvent(event)

    def chapters(self, results: Results) -> list[Chapter]:
        """A report has the plots that lead on the screen, and the rest on request."""
        session, ranked = self.session, has_leaderboard(results)
        swept = results.sweeps[results.candidates[session.selected].entry]
        tuned = bool(tuning_curves(results, session.selected) if ranked else swept)
        usual = {self.leaderboard: True} if ranked else {}
        chapters = [
            Chapter(view.title, view.work_for(session, view.settings), unasked)
            for view, unasked in (*usual.items(), (self.curve, tuned), (self.fit, True))
        ]
        chapters.append(Chapter("Candidates", NumbersView.work_for(session, {})))
        if len(results.candidates) > 1:
            chapters.append(Chapter("Picks", NumbersView.work_for(session, {SHOW: PICKS})))
        return chapters
