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

from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import shows_fit
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views.base.fit import FitView
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.base.view import Chapter, Tab, View
from mdlgui.gui.views.choose.criterion_chips import CriterionChips
from mdlgui.gui.views.choose.curve import CurveView
from mdlgui.gui.views.choose.drawer import Drawer
from mdlgui.gui.views.choose.leaderboard import LeaderboardView, has_leaderboard
from mdlgui.gui.widgets.fields import link_button


class SelectionTab(Tab):
    title = "Choose"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.fit, self.curve, self.drawer = FitView(session), CurveView(session), Drawer(session)
        self.candidates = self.drawer.candidates
        self.leaderboard = LeaderboardView(session)
        self.swap = link_button("", self._swap)
        self._swapped = False  # the user has asked for the other plot beside the leaderboard
        self.sliders, self.criteria = Sliders(session), CriterionChips(session)
        self.more = link_button(
            "More",
            lambda: self.show_details(self.more.isChecked()),
            "Also draw every criterion's pick, the true error and the fits to single splits, "
            "and offer sliders for the other parameters.",
        )
        self.more.setCheckable(True)
        self.more.setAccessibleName("More in the plots")
        across, down = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        across.setObjectName("selection plots")
        down.setObjectName("selection rows")
        for view in (self.fit, self.curve, self.leaderboard):
            across.addWidget(view)
        self.leaderboard.hide()
        across.setSizes([5000, 5000, 5000])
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
        for splitter in (across, down):
            splitter.setChildrenCollapsible(False)
        upper.setMinimumSize(330, 220)
        self._down = down
        self.drawer.toggled.connect(self._share_height)
        down.setSizes([10_000, 1])
        session.results_changed.connect(self._choose_plots)
        session.results_changed.connect(self._arrange)
        self._choose_plots()

    def _swap(self) -> None:
        self._swapped = not self._swapped
        self._choose_plots()

    def _choose_plots(self) -> None:
        """The fit and the curve. With several kinds of model, the leaderboard and one of those two."""
        results, wanted = self.session.results, list[View]((self.fit, self.curve))
        swappable = False
        if results is not None and has_leaderboard(results):
            data = results.data
            one_curve = not data.classes and len(data.inputs) == 1 and shows_fit(data)
            swappable = bool(results.sweeps[results.candidates[self.session.selected].entry])
            beside = self.curve if swappable and one_curve == self._swapped else self.fit
            wanted = [beside, self.leaderboard] if one_curve else [self.leaderboard, beside]
            self.swap.setText("Show its tuning" if beside is self.fit else "Show its fit")
        self.swap.setVisible(swappable)
        views: list[View] = sorted((self.fit, self.curve, self.leaderboard), key=self._across.indexOf)
        if [view for view in views if not view.isHidden()] != wanted:
            for view in views:
                view.setVisible(view in wanted)
            for place, view in enumerate(wanted):
                self._across.insertWidget(place, view)
            self._across.setSizes([5000, 5000, 5000])

    def show_details(self, wanted: bool) -> None:
        self.more.setChecked(wanted)
        self.more.setText("Less" if wanted else "More")
        self.sliders.show_all(wanted)
        for view in (self.fit, self.curve):
            view.detailed = wanted
            view.refresh()
        self._arrange()

    def _share_height(self) -> None:
        drawer = self.height() * 36 // 100 if self.drawer.is_open else 1
        self.drawer.updateGeometry()
        self._down.setSizes([self.height() - drawer, drawer])

    def _arrange(self) -> None:
        """The criteria stand beside the sliders if there is room, or else under them."""
        needed = self.sliders.room_wanted() + self.criteria.sizeHint().width() + self.more.sizeHint().width()
        needed += 0 if self.swap.isHidden() else self.swap.sizeHint().width()
        direction = QBoxLayout.Direction
        if not self.session.dragging:
            beside = needed + 2 * GAP <= self.width()
            self._under.setDirection(direction.LeftToRight if beside else direction.TopToBottom)
            self._under.setStretch(0, int(beside))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def chapters(self, results: Results, index: int) -> list[Chapter]:
        """A report has the two plots that lead on the screen, and the rest on request."""
        views: list[View] = [self.curve, self.fit, self.candidates]
        tuned = bool(results.sweeps[results.candidates[index].entry])
        usual = {self.curve: tuned, self.fit: True, self.leaderboard: True, self.candidates: False}
        if has_leaderboard(results):
            views.insert(0, self.leaderboard)
        return [
            replace(chapter, usual=usual[view], seen=False)
            for view in views
            for chapter in view.chapters(results, index)
        ]
