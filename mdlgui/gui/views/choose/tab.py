"""The Choose tab: the fit beside the selection curve, a slider, the criteria's picks, and all numbers."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from mdlgui.engine.run.auto import plan_behind
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import shows_fit
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views.base.fit import FitView
from mdlgui.gui.views.base.look import Look
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.base.view import Chapter, Tab, View
from mdlgui.gui.views.choose.candidates import CandidatesView
from mdlgui.gui.views.choose.criterion_chips import CriterionChips
from mdlgui.gui.views.choose.curve import CurveView, tuning_curves
from mdlgui.gui.views.choose.drawer import Drawer
from mdlgui.gui.views.choose.leaderboard import LeaderboardView, has_leaderboard
from mdlgui.gui.views.choose.picks import PicksView
from mdlgui.gui.widgets.fields import link_button

TWO_PLOTS = 46  # the width that they need, in heights of a line


class GlanceView(PartView):
    title = "Mistakes"

    @staticmethod
    def page_of(look: Look) -> Page:
        from mdlgui.gui.views.inspect.mistakes import mistakes_at_a_glance

        page = mistakes_at_a_glance(look)
        chart, *others = page.charts
        title = chart.title.replace(look.label, look.results.family(look.index).title)  # for a narrow card
        return replace(page, charts=(replace(chart, title=title), *others))


class SelectionTab(Tab):
    title = "Choose"

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(session, parent)
        self.fit, self.curve, self.drawer = FitView(session), CurveView(session), Drawer(session)
        self.leaderboard, self.mistakes = LeaderboardView(session), GlanceView(session)
        self._views: list[View] = [self.fit, self.curve, self.leaderboard, self.mistakes]
        self.leaderboard.clicked.connect(self._show_tuning)
        self._asked_for: View | None = None
        self._next: View = self.fit
        self.swap = link_button("", lambda: self._turn_to(self._next))
        self.sliders, self.criteria = Sliders(session), CriterionChips(session)
        self.more = link_button(
            "More",
            lambda: self.show_details(self.more.isChecked()),
            "Also draw every criterion's pick, the true error and the fits to single splits, "
            "and offer more sliders.",
        )
        self.more.setCheckable(True)
        self.more.setAccessibleName("More in the plots")
        across, down = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        across.setObjectName("selection plots")
        self._across = across
        upper = QWidget()
        self._under = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._under.addWidget(self.sliders, 1)
        self._under.addLayout(picks := QHBoxLayout())
        picks.addStretch()
        picks.addWidget(self.criteria)
        picks.addWidget(self.swap)
        picks.addWidget(self.more)
        column, whole = QVBoxLayout(upper), QVBoxLayout(self)
        for layout in (column, whole):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        column.setSpacing(GAP - 2)
        column.addWidget(across, 1)
        column.addLayout(self._under)
        whole.addWidget(down)
        down.addWidget(upper)
        down.addWidget(self.drawer)
        down.setStretchFactor(0, 1)
        for view in self._views:  # last, so that each is restyled only once
            across.addWidget(view)
        self.leaderboard.hide()
        self.mistakes.hide()
        across.setSizes([5000] * len(self._views))
        for splitter in (across, down):
            splitter.setChildrenCollapsible(False)
        upper.setMinimumSize(330, 220)
        self._down = down
        self.drawer.toggled.connect(self._share_height)
        down.setSizes([10_000, 1])
        session.opened.connect(lambda _: self._turn_to(None))
        session.results_changed.connect(self._choose_plots)
        session.results_changed.connect(self._arrange)
        self._choose_plots()

    @property
    def candidates(self) -> CandidatesView:
        return self.drawer.candidates

    def _turn_to(self, view: View | None) -> None:
        """None is whichever suits the data best."""
        self._asked_for = view
        self._choose_plots()

    def _show_tuning(self) -> None:
        """A click on the leaderboard must show something, even where the leaderboard stands alone."""
        if sum(not view.isHidden() for view in self._views) == 1:
            self._turn_to(self._next)

    def _choose_plots(self) -> None:
        """The fit and the curve. With several kinds of model, the leaderboard and one other picture.

        A leaderboard needs room for its names, so on a narrow tab the three take turns.
        """
        results = self.session.results
        self.swap.setVisible(results is not None and has_leaderboard(results))
        if results is None or not has_leaderboard(results):
            alone = results is not None and len(results.candidates) == 1 and not self.more.isChecked()
            self._show_plots([self.fit] if alone else [self.fit, self.curve])
            return
        data = results.data
        one_curve = not data.classes and len(data.inputs) == 1 and shows_fit(data)
        swept = results.sweeps[results.candidates[self.session.selected].entry]
        turns: list[View] = [self.fit if shows_fit(data) else self.mistakes]
        if tuning_curves(results, self.session.selected) or (swept and self.more.isChecked()):
            turns.append(self.curve)
        narrow = self.width() < TWO_PLOTS * self.fontMetrics().height()
        if narrow:
            turns.insert(int(one_curve), self.leaderboard)
        shown = self._asked_for if self._asked_for in turns else turns[0]
        self._next = turns[(turns.index(shown) + 1) % len(turns)]
        names: dict[View, str] = {self.curve: "Show its tuning", self.leaderboard: "Show all kinds"}
        names |= {self.fit: "Show its fit", self.mistakes: "Show its mistakes"}
        self.swap.setText(names[self._next])
        self.swap.setVisible(len(turns) > 1)
        if narrow:
            self._show_plots([shown])
        else:
            self._show_plots([shown, self.leaderboard] if one_curve else [self.leaderboard, shown])

    def _show_plots(self, wanted: list[View]) -> None:
        views = sorted(self._views, key=self._across.indexOf)
        if [view for view in views if not view.isHidden()] != wanted:
            for view in views:
                view.setVisible(view in wanted)
            for position, view in enumerate(wanted):
                self._across.insertWidget(position, view)
            shares = [8000 if view is self.leaderboard else 5000 for view in wanted]
            self._across.setSizes(shares + [5000] * (len(views) - len(wanted)))

    def follow_link(self, name: str) -> None:
        if name == "picks":
            self.drawer.table.show_value(PicksView)
            self.drawer.set_open(True)

    def show_details(self, wanted: bool) -> None:
        self.more.setChecked(wanted)
        self.more.setText("Less" if wanted else "More")
        self.sliders.show_all(wanted)
        for view in (self.fit, self.curve):
            view.detailed = wanted
            view.refresh()
        self._choose_plots()
        self._arrange()

    def step(self, by: int) -> None:
        """Page Up and Page Down move a slider. Where there is none, they go through the kinds of model."""
        if self.sliders.isHidden() and self.leaderboard.isVisible():
            self.leaderboard.step(by)

    def _share_height(self) -> None:
        drawer = self.height() * 36 // 100 if self.drawer.is_open else 1
        self.drawer.updateGeometry()
        self._down.setSizes([self.height() - drawer, drawer])

    def _arrange(self) -> None:
        """The criteria stand beside the sliders if there is room, or else under them.

        Someone who left the choice of models to `auto` finds the sliders under More.
        """
        results = self.session.results
        planned = results is not None and (self.session.automatic or plan_behind(results.experiment))
        automatic = planned and results is not None and has_leaderboard(results)
        self.sliders.setVisible(self.more.isChecked() or not automatic)
        needed = self.sliders.room_wanted() + self.criteria.sizeHint().width() + self.more.sizeHint().width()
        needed += 0 if self.swap.isHidden() else self.swap.sizeHint().width()
        direction = QBoxLayout.Direction
        if not self.session.dragging:
            beside = needed + 2 * GAP <= self.width()
            self._under.setDirection(direction.LeftToRight if beside else direction.TopToBottom)
            self._under.setStretch(0, int(beside))

    @called_by_qt
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._choose_plots()
        self._arrange()

    def chapters(self, results: Results, index: int) -> list[Chapter]:
        """A report has the two plots that lead on the screen, and the rest on request."""
        views: list[View] = [self.curve, self.fit, self.candidates]
        tuned = bool(results.sweeps[results.candidates[index].entry])
        if has_leaderboard(results):
            tuned = bool(tuning_curves(results, index))
        usual = {self.curve: tuned, self.fit: True, self.leaderboard: True}
        if len(results.candidates) > 1:
            views.append(self.drawer.view(PicksView))
        if has_leaderboard(results):
            views.insert(0, self.leaderboard)
        return [
            replace(chapter, usual=usual.get(view, False))
            for view in views
            for chapter in view.chapters(results, index)
        ]
