"""The Selection tab: the fit beside the selection curve, the sliders, and the table of candidates."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.fit import drawable
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.fit import FitView
from mdlgui.gui.views.base.sliders import Sliders
from mdlgui.gui.views.base.view import Chapter, Tab
from mdlgui.gui.views.choose.candidates import CandidatesView
from mdlgui.gui.views.choose.curve import CurveView


class SelectionTab(Tab):
    title = "Choose"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.fit, self.curve, self.candidates = FitView(session), CurveView(session), CandidatesView(session)
        self.sliders = Sliders(session)
        across, down = QSplitter(), QSplitter(Qt.Orientation.Vertical)
        across.setObjectName("selection plots")
        down.setObjectName("selection rows")
        across.addWidget(self.fit)
        across.addWidget(self.curve)
        across.setSizes([5000, 5000])
        lower = QWidget()
        for owner, parts in ((lower, (self.sliders, self.candidates)), (self, (down,))):
            layout = QVBoxLayout(owner)
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(4)
            for part in parts:
                layout.addWidget(part, int(part is not self.sliders))
        down.addWidget(across)
        down.addWidget(lower)
        down.setSizes([6600, 3400])
        for splitter in (across, down):
            splitter.setChildrenCollapsible(False)

    def chapters(self, results: Results, index: int) -> list[Chapter]:
        is_confusion = bool(results.data.classes) and not drawable(results.data)
        views = self.curve, self.fit, self.candidates
        return [
            replace(chapter, usual=not (view is self.fit and is_confusion), seen=False)
            for view in views
            for chapter in view.chapters(results, index)
        ]
