"""The Validate tab: how sure the choice is."""

from functools import partial
from typing import ClassVar

from PySide6.QtWidgets import QMenu, QPushButton

from mdlgui.engine.analysis.contenders import is_pinned, run_tags
from mdlgui.engine.run.results import Results
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import SHOW
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.validate.compare import compare_page
from mdlgui.gui.views.validate.learning import learning_page
from mdlgui.gui.views.validate.splits import ESTIMATE, HELD_OUT, splits_page
from mdlgui.gui.widgets.text import menu_text, tooltip


class SplitsPart(PartView):
    title = "Splits"
    page_of = staticmethod(splits_page)
    links: ClassVar = {"folds": {SHOW: HELD_OUT}, "bootstrap": {SHOW: ESTIMATE}}

    @staticmethod
    def unavailable(results: Results) -> str:
        return "" if results.study.plan.count else "Choose a validation scheme, to have held-out rows."


class ComparePart(PartView):
    title = "Compare"
    page_of = staticmethod(compare_page)
    unavailable = staticmethod(SplitsPart.unavailable)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pin, self.unpin, self.pins = QPushButton("&Pin this run"), QPushButton("&Unpin"), QMenu(self)
        self.pin.setToolTip(tooltip("Keep these results, to compare them with those of other choices."))
        self.pin.clicked.connect(self._pin)
        self.unpin.setMenu(self.pins)
        self.add_control("", self.pin)
        self._unpinning = self.add_control("", self.unpin)

    def _pin(self) -> None:
        if self.session.results is not None:
            self.session.set_pinned((*self.session.pinned, self.session.results))

    def plan(self, results: Results, index: int) -> Work:
        pinned = self.session.pinned
        self.pin.setEnabled(results.stage == "done" and not is_pinned(results, pinned))
        self._unpinning.setVisible(bool(pinned))
        self.pins.clear()
        tags = run_tags(results, pinned)
        for at, run in enumerate(pinned):
            tag = tags[run] if run in tags and run is not results else f"pin {at + 1}: this run"
            self.pins.addAction(
                menu_text(tag), partial(self.session.set_pinned, pinned[:at] + pinned[at + 1 :])
            )
        return super().plan(results, index)


class LearningPart(PartView):
    title = "Learning curve"
    page_of = staticmethod(learning_page)


class ValidateTab(PartedTab):
    title = "Validate"
    parts = (SplitsPart, ComparePart, LearningPart)
    stand_alone = (ComparePart,)
