"""The Inspect tab: what the selected candidate learned, and where it is wrong."""

from dataclasses import replace
from typing import ClassVar

from mdlgui.engine.analysis.judged_rows import parts_of, seconds_to_judge
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.page import Settings
from mdlgui.gui.running.runs import CHEAP_SECONDS
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import SHOW
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.base.view import Chapter
from mdlgui.gui.views.inspect.cell_rows import ACTUAL, PREDICTED
from mdlgui.gui.views.inspect.coefficients import P_VALUES
from mdlgui.gui.views.inspect.fit import inputs_fit_page
from mdlgui.gui.views.inspect.inputs import COMPONENTS, SUBSETS, inputs_page
from mdlgui.gui.views.inspect.mistakes import mistakes_page
from mdlgui.gui.views.inspect.model import model_page, pictures_of
from mdlgui.gui.views.inspect.threshold import ERRORS, POSITIVE
from mdlgui.gui.widgets.matrix_widget import MatrixPage, MatrixWidget


class FitPart(PartView):
    title = "Fit"
    page_of = staticmethod(inputs_fit_page)
    links: ClassVar = {name: Settings() for name in ("curves", "margin", "gaussians", "distributions")}

    @staticmethod
    def unavailable(results: Results) -> str:
        return "One pixel or two say too little to draw against." if results.data.image_shape else ""


class MistakesPart(PartView):
    title = "Mistakes"
    page_of = staticmethod(mistakes_page)
    links: ClassVar = {
        "confusion": {SHOW: "counts"},
        "threshold": {SHOW: ERRORS},
        "residuals": {SHOW: "residuals"},
    }

    def __init__(self, session: Session) -> None:
        super().__init__(session, matrix := MatrixWidget(folds=True))
        matrix.class_chosen.connect(self._choose_class)

    def list_cell(self, actual: str, predicted: str) -> None:
        self.settings.clear()
        self.change({ACTUAL: actual, PREDICTED: predicted})

    def _choose_class(self, position: int) -> None:
        if isinstance(self.page, MatrixPage):
            self.page_widget.numbers.setChecked(True)
            self.change({POSITIVE: self.page.classes[position]})


class ModelPart(PartView):
    title = "Model"
    page_of = staticmethod(model_page)
    links: ClassVar = {
        "weights": {SHOW: "weights"},
        "coefficients": {SHOW: P_VALUES},
        "images": {SHOW: "images"},
        **{name: {SHOW: "the tree"} for name in ("tree", "rules", "members")},
        **{name: {SHOW: "training"} for name in ("trees", "training")},
    }

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return bool(pictures_of(results.data, model))


class InputsPart(PartView):
    title = "Inputs"
    page_of = staticmethod(inputs_page)
    links: ClassVar = {"subsets": {SHOW: SUBSETS}, "components": {SHOW: COMPONENTS}}

    @staticmethod
    def unavailable(results: Results) -> str:
        return "There is only one input." if len(results.data.inputs) == 1 else ""


class ModelTab(PartedTab):
    title = "Inspect"
    parts = (FitPart, MistakesPart, ModelPart, InputsPart)

    def chapters(self, results: Results) -> list[Chapter]:
        """A report has the mistakes unasked, unless they take new training or the fit shows them already."""
        quick = seconds_to_judge(results, self.session.selected, parts_of(results)[0]) < CHEAP_SECONDS
        usual = quick and bool(results.data.classes or len(results.data.inputs) > 1)
        chapters = super().chapters(results)
        return [replace(one, usual=usual and one.title.endswith(MistakesPart.title)) for one in chapters]
