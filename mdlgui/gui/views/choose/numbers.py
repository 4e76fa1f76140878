"""All numbers: the table of candidates, and each criterion's pick with how well that really does."""

from weakref import WeakKeyDictionary

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.reporting.bits import across_kinds
from mdlgui.engine.reporting.picks import CHOOSERS, Pick, compression_pick, pick_of, picked, title_in
from mdlgui.engine.reporting.tables import BEHIND, candidates_sheet
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.selection_curve import MAIN_CRITERIA
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import SHOW, Look
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.bits.criteria import offer_computing

CANDIDATES, PICKS = "every candidate", "each criterion's pick"
_tables: WeakKeyDictionary[Results, Sheet] = WeakKeyDictionary()  # or each click would tabulate them anew


def _minor_columns(results: Results, titles: list[str]) -> set[str]:
    """Minor criteria, the true error, and totals that have a distance."""
    main = {*MAIN_CRITERIA, results.chosen_by, *(results.experiment.criteria or ())}
    minor = {criterion.title for name, criterion in CRITERIA.items() if name not in main}
    if across_kinds(results):  # there the column "MDL" is another code's
        minor = minor - {"MDL"} | {title_in(results, "mdl"), CRITERIA["evidence"].title}
    # Among other kinds of model, a forest's own score would be a column of dashes.
    only_forests = len(results.records.out_of_bag) == len(results.candidates)
    aside = ("true",) if only_forests else ("true", "out-of-bag")
    return {
        title
        for title in titles
        if title.removeprefix(BEHIND).split(" (")[0] in minor
        or title.startswith(aside)
        or BEHIND + title in titles
    }


def candidates_page(look: Look) -> Page:
    if (results := look.results) not in _tables:
        _tables[results] = candidates_sheet(results, with_distances=True)
    sheet = _tables[results]
    if not look.flag("All columns", "An export has them all in any case."):
        look.interaction.hidden = _minor_columns(results, sheet.header)
    look.select_by_rows()
    distances = any(title.startswith(BEHIND) for title in sheet.header)
    return Page(sheets=(sheet,), text="Δ is a criterion's distance from its best." if distances else "")


def all_picks(results: Results) -> list[Pick]:
    """The lecture's formula is for hand exercises, and has a place of its own under Bits."""
    asked = results.experiment.criteria or ()
    picks = [pick_of(results, name) for name in CHOOSERS if name != "textbook" or name in asked]
    return [picks[0], compression_pick(results), *picks[1:]] if across_kinds(results) else picks


def picks_page(look: Look) -> Page:
    """A click on a row selects that criterion's pick."""
    results, data, score, picks = look.results, look.data, look.results.score, all_picks(look.results)
    offer_computing(look, *CRITERIA)
    look.interaction.on_row = lambda row: {} if (at := picks[row].index) is None else look.select(at)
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
    for pick in picks:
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


class NumbersView(PartView):
    title = "All numbers"

    @staticmethod
    def page_of(look: Look) -> Page:
        return look.choice(SHOW, {CANDIDATES: candidates_page, PICKS: picks_page})(look)
