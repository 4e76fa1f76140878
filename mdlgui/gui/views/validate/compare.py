"""A ranking with box plots, a paired test between two models, and the sweeps of pinned runs on one plot."""

from collections import Counter

import numpy as np

from mdlgui.engine.analysis.comparison import compare, conclusion, ranking_sheet, splits_sheet, tests_sheet
from mdlgui.engine.analysis.contenders import bests, line_up, run_tags, same_problem
from mdlgui.engine.analysis.neighbourhood import in_order, slice_through
from mdlgui.engine.base.parameters import Parameter, Value, value_text
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.boxes import box_chart, differences_chart
from mdlgui.gui.charts.parameter_axis import parameter_axis
from mdlgui.gui.charts.selection_curve import score_axis
from mdlgui.gui.plotting.chart import SYMBOLS, Chart, Line, Mark, Points
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import SHOW, Look

BESTS, CANDIDATES, DIFFERENCES = "the best of each model", "the best candidates", "A minus B, by split"


def _sweeps_page(runs: dict[Results, str], parameter: Parameter) -> Page:
    """The held-out curve of every model that sweeps this parameter, through its best candidate."""
    curves: dict[str, dict[Value, float]] = {}
    for run, tag in runs.items():
        for best in bests(run):
            if parameter in run.sweeps[entry := run.candidates[best].entry]:
                name = (
                    run.family(best).title
                    + f" #{entry + 1}" * (len(run.sweeps) > 1)
                    + f" [{tag}]" * bool(tag)
                )
                along = slice_through(run, best, parameter)
                curves[name] = {
                    run.candidates[at].params[parameter.name]: float(run.scores.validation[at])
                    for at in along
                }
    values = in_order(parameter, tuple({value for curve in curves.values() for value in curve}))
    places, across = parameter_axis(parameter, values)
    marks: list[Mark] = []
    for at, (name, curve) in enumerate(curves.items()):
        x, y = places[[values.index(value) for value in curve]], list(curve.values())
        marks += [Line(x, y, colour=at, name=name), Points(x, y, 7, SYMBOLS[at % len(SYMBOLS)], colour=at)]
    first, scores = (
        next(iter(runs)),
        np.array([score for curve in curves.values() for score in curve.values()]),
    )
    title = f"Held-out {first.score.title} against {parameter.label}"
    rows: list[list[Cell]] = [
        [value_text(value), *(curve.get(value) for curve in curves.values())] for value in values
    ]
    chart = Chart(title, across, score_axis(first, scores), marks)
    return Page((chart,), (Sheet(title, [parameter.label, *curves], rows),))


def compare_page(look: Look) -> Page:
    results, tags = look.results, run_tags(look.results, look.pinned)
    runs = {run: tag for run, tag in tags.items() if same_problem(results, run) and run.study.plan.count}
    swept = Counter(p for run in runs for best in bests(run) for p in run.sweeps[run.candidates[best].entry])
    options: dict[str, str | Parameter] = {name: name for name in (BESTS, CANDIDATES, DIFFERENCES)}
    options |= {
        f"the sweeps of {parameter.label}": parameter for parameter, count in swept.items() if count > 1
    }
    alone = len(results.sweeps) == len(tags) == 1
    show = look.choice(SHOW, options, usual=CANDIDATES * alone)
    if isinstance(show, Parameter):
        return _sweeps_page(runs, show)
    field = line_up(
        results, look.index, look.pinned, many=show == CANDIDATES or (show == DIFFERENCES and alone)
    )
    if len(field) < 2:
        return Page(text="Waiting for the first split…")
    a = look.choice("Test A", {one.label: one for one in field})
    others = {one.label: one for one in field if one is not a}
    testable = (label for label, one in others.items() if not isinstance(compare(a, one), str))
    b = look.choice("against B", others, usual=next(testable, ""))
    text, chart, sheets = conclusion(a, b), box_chart(field, a, b), [ranking_sheet(field)]
    if not isinstance(found := compare(a, b), str):
        if show == DIFFERENCES:
            chart, sheets = differences_chart(a, b), [splits_sheet(a, b)]
        sheets.append(tests_sheet(a, b, found))
    if apart := [tag for run, tag in tags.items() if run not in runs]:
        text += f" Left out for other data, another score or no validation: {'; '.join(apart)}."
    return Page((chart,), tuple(sheets), text)
