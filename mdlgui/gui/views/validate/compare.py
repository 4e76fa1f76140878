"""A ranking with box plots, and a paired test between two models, which may be of pinned runs."""

from dataclasses import replace
from functools import partial
from itertools import chain

from mdlgui.engine.analysis.comparison import compare, conclusion, ranking_sheet, splits_sheet, tests_sheet
from mdlgui.engine.analysis.contenders import Contender, is_pinned, line_up, run_tags, same_problem
from mdlgui.engine.run.auto import plan_behind
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.boxes import box_chart, differences_chart, short_name
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import SHOW, Look

BESTS, CANDIDATES, DIFFERENCES = "the best of each model", "the best candidates", "A minus B, by split"


def _offer_pins(look: Look, tags: dict[Results, str]) -> None:
    results, pinned = look.results, look.pinned
    if results.stage == "done" and not is_pinned(results, pinned):
        tip = "Keep these results, to compare them with those of other choices."
        look.button("Pin this run", partial(Session.set_pinned, pinned=(*pinned, results)), tip)
    for at, run in enumerate(pinned):
        others = pinned[:at] + pinned[at + 1 :]
        tag = tags[run] if run in tags and run is not results else "this run"
        look.button(f"Unpin {at + 1}", partial(Session.set_pinned, pinned=others), tag)


def _one_of_each_kind(ranked: list[Contender], selected: int) -> list[Contender]:
    """As on the leaderboard. Auto gives a kind of model several grids."""
    best: dict[object, Contender] = {}
    for one in ranked:
        best.setdefault(None if one.index is None else (one.run, one.run.family(one.index)), one)
    return [one for one in ranked if one in best.values() or one.index == selected]


def compare_page(look: Look) -> Page:
    results, tags = look.results, run_tags(look.results, look.pinned)
    _offer_pins(look, tags)
    alone = len(results.sweeps) == len(tags) == 1
    show = look.choice(
        SHOW, {name: name for name in (BESTS, CANDIDATES, DIFFERENCES)}, usual=CANDIDATES * alone
    )
    field = line_up(
        results, look.index, look.pinned, many=show == CANDIDATES or (show == DIFFERENCES and alone)
    )
    if plan_behind(results.experiment) and show != CANDIDATES:
        field = _one_of_each_kind(field, look.index)
    if len(field) < 2:
        return Page(text="Waiting for the first split…")
    a = look.choice("Test A", {one.label: one for one in field})
    others = {one.label: one for one in field if one is not a}
    testable = (label for label, one in others.items() if not isinstance(compare(a, one), str))
    selected = (label for label, one in others.items() if (one.run, one.index) == (results, look.index))
    b = look.choice("against B", others, usual=next(chain(selected, testable), ""))
    briefly = (replace(one, label=short_name(one, field)) for one in (a, b))
    text, chart, sheets = conclusion(*briefly), box_chart(field, a, b), [ranking_sheet(field)]
    if not isinstance(found := compare(a, b), str):
        if show == DIFFERENCES:
            chart, sheets = differences_chart(a, b), [splits_sheet(a, b)]
        sheets.append(tests_sheet(a, b, found))
    if apart := [
        tag for run, tag in tags.items() if not (same_problem(results, run) and run.study.plan.count)
    ]:
        text += f" Left out for other data, another score or no validation: {'; '.join(apart)}."
    return Page((chart,), tuple(sheets), text)
