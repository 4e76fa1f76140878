"""The Choose tab: the fit beside the selection curve, a slider, the criteria's picks, and all numbers."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLayout,
    QSplitter,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import shows_fit
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views.base.fit import FitView
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.base.view import Chapter, Tab
from mdlgui.gui.views.choose.criterion_chips import CriterionChips
from mdlgui.gui.views.choose.curve import CurveView
from mdlgui.gui.views.choose.drawer import Drawer
from mdlgui.gui.widgets.fields import link_button


class SelectionTab(Tab):
    title = "Choose"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.fit, self.curve, self.drawer = FitView(session), CurveView(session), Drawer(session)
        self.candidates = self.drawer.candidates
        self.left = QStackedWidget()
        self.left.addWidget(self.fit)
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
        across.addWidget(self.left)
        across.addWidget(self.curve)
        across.setSizes([5000, 5000])
        upper = QWidget()
        self._under = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._under.addWidget(self.sliders, 1)
        self._under.addLayout(picks := QHBoxLayout())
        picks.addStretch()
        picks.addWidget(self.criteria)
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
        session.results_changed.connect(self._arrange)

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
        direction = QBoxLayout.Direction
        if not self.session.dragging:
            beside = needed + 2 * GAP <= self.width()
            self._under.setDirection(direction.LeftToRight if beside else direction.TopToBottom)
            self._under.setStretch(0, int(beside))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def chapters(self, results: Results, index: int) -> list[Chapter]:
        is_confusion = bool(results.data.classes) and not shows_fit(results.data)
        views = self.curve, self.fit, self.candidates
        return [
            replace(chapter, usual=not (view is self.fit and is_confusion), seen=False)
            for view in views
            for chapter in view.chapters(results, index)
        ]
