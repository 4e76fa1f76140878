"""The Validate tab: how sure the choice is."""

from typing import ClassVar

from mdlgui.engine.run.results import Results
from mdlgui.gui.views.base.look import SHOW
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.validate.compare import compare_page
from mdlgui.gui.views.validate.learning import learning_page
from mdlgui.gui.views.validate.splits import ESTIMATE, HELD_OUT, splits_page


class SplitsPart(PartView):
    title = "Splits"
    page_of = staticmethod(splits_page)
    links: ClassVar = {
        "folds": {SHOW: HELD_OUT, "Rows": None},
        "folds in order": {SHOW: HELD_OUT, "Rows": "in the file's order"},
        "bootstrap": {SHOW: ESTIMATE},
    }

    @staticmethod
    def unavailable(results: Results) -> str:
        return "" if results.study.plan.count else "Choose a validation scheme, to have held-out rows."


class ComparePart(PartView):
    title = "Compare"
    page_of = staticmethod(compare_page)
    unavailable = staticmethod(SplitsPart.unavailable)


class LearningPart(PartView):
    title = "Learning curve"
    page_of = staticmethod(learning_page)


class ValidateTab(PartedTab):
    title = "Validate"
    parts = (SplitsPart, ComparePart, LearningPart)
    stand_alone = (ComparePart,)
