"""Looking at subset selection: which inputs are kept at each size."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.neighbourhood import slice_through
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import ModelView, saying
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.page_widget import PageWidget

MOST_DRAWN, MOST_NAMED = 22, 60


def _names(results: Results, fit: Pipeline) -> str:
    names = [results.data.inputs[at].name for at in fit.kept_inputs()]
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _membership(results: Results, index: int, fits: dict[int, Pipeline]) -> Chart:
    """A box for each input at each size that keeps it, with the inputs that are kept most often on top."""
    kept = np.zeros((len(results.data.inputs), len(fits)), bool)
    for position, fit in enumerate(fits.values()):
        kept[fit.kept_inputs(), position] = True
    ever = int(kept.any(axis=1).sum())
    shown = np.argsort(-kept.sum(axis=1), kind="stable")[: min(ever, MOST_DRAWN)]
    marks: list[Mark] = []
    for position, candidate in enumerate(fits):
        rows = np.flatnonzero(kept[shown, position])
        colour, name = ("validation", "selected") if candidate == index else ("muted", "")
        marks.append(
            Boxes([position - 0.44], rows - 0.4, [position + 0.44], rows + 0.4, colour=colour, name=name)
        )
    sizes = [(position, str(size)) for position, size in enumerate(kept.sum(axis=0))]
    names = [(position, results.data.inputs[at].name) for position, at in enumerate(shown)]
    title = f"The inputs kept at each size ({results.candidates[index].params['rank']})"
    if ever > len(shown):
        title += f": the first {MOST_DRAWN} of {ever:,}"
    across = Axis("inputs kept", ticks=sizes, limits=(-0.6, max(len(fits), 4) - 0.4))
    return Chart(
        title, across, Axis(ticks=names, limits=(-0.6, max(len(shown), 4) - 0.4), inverted=True), marks
    )


def subsets_page(results: Results, index: int, fit: Pipeline, monitor: Monitor) -> Page:
    swept = [p for p in results.sweeps[results.candidates[index].entry] if p.name == "keep"]
    indices = slice_through(results, index, *swept).tolist() if swept else [index]
    fits = {at: other for at in indices if (other := fit if at == index else results.fits[at])}
    scores, title = results.scores, results.score.title
    rows: list[list[Cell]] = [
        [len(other.kept_inputs()), float(scores.validation[at]), _names(results, other)]
        for at, other in fits.items()
    ]
    marked = frozenset((list(fits).index(index), column) for column in range(3))
    sheet = Sheet(
        "The inputs kept at each size", ["size", f"validation {title}", "inputs"], rows, marked=marked
    )
    text = (
        f"These are chosen on all {results.data.rows:,} rows. Each split chooses anew from its own training "
        "rows, so the validation score is that of the method at this size, not of this very subset."
    )
    return Page((_membership(results, index, fits),), (sheet,), text)


class SubsetsView(ModelView):
    of_all_rows = False
    title = "Subsets"

    def __init__(self, session: Session) -> None:
        super().__init__(session, PageWidget(sheets_beside=True))
        self.page_widget.splitter.setSizes([5000, 5000])

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return any(candidate.params.get("keep") for candidate in results.candidates)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        grid = results.study.members(results.candidates[index].entry)
        if not any(results.candidates[at].params["keep"] for at in grid):
            return saying(f"{results.label(index)} uses every input.")
        return partial(subsets_page, results, index, fit)
