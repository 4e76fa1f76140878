"""Which candidate each criterion picks, and how well that candidate really does."""

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.reporting.bits import across_kinds
from mdlgui.engine.reporting.picks import CHOOSERS, Pick, compression_pick, pick_of, picked
from mdlgui.engine.run.results import Results
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.bits.criterion_view import CriterionView


def all_picks(results: Results) -> list[Pick]:
    """The lecture's formula is for hand exercises, and has a place of its own under Bits."""
    asked = results.experiment.criteria or ()
    picks = [pick_of(results, name) for name in CHOOSERS if name != "textbook" or name in asked]
    return [picks[0], compression_pick(results), *picks[1:]] if across_kinds(results) else picks


def picks_page(results: Results) -> Page:
    data, score = results.data, results.score
    judges: dict[str, Array] = {}
    text = "Validation scores favour cross-validation's own pick. For a fair contest, put a test set aside."
    if results.study.plan.count:
        judges[f"validation {score.title}"] = results.scores.validation
    if data.test is not None:
        judges[f"test {score.title}"] = results.records.test
        text = "No criterion sees the test set, so it judges them fairly."
    if data.truth is not None:
        judges["true error rate" if data.classes else "true MSE"] = results.records.true_error
        text = "The data is generated, so the true error on new data is known. No criterion sees it."
    rows: list[list[Cell]] = []
    for pick in all_picks(results):
        cells: list[Cell] = [None] * (1 + len(judges))
        if pick.index is not None:
            tied = (
                f", tied with {len(picked(results, pick.name)) - 1:,} more" if pick.status == "tied" else ""
            )
            cells = [
                results.label(pick.index) + tied,
                *(float(values[pick.index]) for values in judges.values()),
            ]
        rows.append([pick.title, *cells, f"{pick.remark} {pick.caution}".strip()])
    return Page(
        sheets=(Sheet("What each criterion picks", ["criterion", "picks", *judges, "remark"], rows),),
        text=text,
    )


class PicksView(CriterionView):
    """A click on a row selects that criterion's pick."""

    title = "Picks"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.add_control("", self.compute)
        self.page_widget.note.reserve(1)

    def criteria(self) -> list[str]:
        return list(CRITERIA)

    def plan(self, results: Results, index: int) -> Work:
        return lambda _: picks_page(results)

    def _pick(self, row: int) -> None:
        picks = all_picks(self.session.results) if self.session.results else []
        if row < len(picks) and picks[row].index is not None:
            self.session.pick(picks[row].index)
