"""Results as text for a terminal."""

import textwrap
from collections.abc import Sequence

from mdlgui.engine.analysis.bootstrap import bootstrap_summary, coefficients_sheet, scores_sheet
from mdlgui.engine.analysis.comparison import compare, conclusion, pairs_of
from mdlgui.engine.analysis.contenders import bests, contenders, ranked
from mdlgui.engine.analysis.result_checks import all_checks
from mdlgui.engine.base.formatting import figure, plural
from mdlgui.engine.reporting.naming import notes_on
from mdlgui.engine.reporting.standings import leaderboard_sheet
from mdlgui.engine.reporting.tables import candidates_sheet
from mdlgui.engine.reporting.verdict import advice, full_verdict
from mdlgui.engine.run.auto import plan_behind
from mdlgui.engine.run.results import Results

MOST_LISTED_INPUTS = 25


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first and last columns to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:]), row[-1]]).rstrip()
        for row in rows
    ]


def comparison_lines(results: Results) -> list[str]:
    """The tests between the best candidates of the grids, and the conclusion about the two leaders."""
    if not (pairs := pairs_of(results)):
        return []
    rows = [["A", "p (differ)", "p (A better)", "corrected p", "B"]]
    for a, b in pairs:
        if not isinstance(found := compare(a, b), str):
            values = found.paired.p, found.paired.p_a_better, found.corrected.p
            rows.append([a.label, *(figure(p, 5) for p in values), b.label])
    table = ["", "Paired t-tests over the splits:", *aligned(rows)] if len(rows) > 1 else []
    first, second = ranked(contenders(results, bests(results)))[:2]
    return [*table, "", textwrap.fill(conclusion(first, second), 100)]


def subset_lines(results: Results) -> list[str]:
    """The inputs that each method keeps at each size, if they are few enough to read."""
    subsets = {
        f"{candidate.params['rank']} {len(kept)}": ", ".join(results.data.inputs[at].name for at in kept)
        for candidate, fit in zip(results.candidates, results.fits, strict=True)
        if fit and candidate.params["keep"] and len(kept := fit.kept_inputs()) <= MOST_LISTED_INPUTS
    }
    lines = [f"{size}: {names}" for size, names in subsets.items()]
    return ["", "Inputs kept, chosen on all rows:", *lines] if lines else []


def bootstrap_lines(results: Results) -> list[str]:
    summary = bootstrap_summary(results, results.selected)
    if summary is None:
        return []
    lines = []
    for sheet in (scores_sheet(summary, results.score.title), coefficients_sheet(summary)):
        if sheet.rows:
            rows = [[*row, ""] for row in (sheet.header, *sheet.texts(digits=7))]
            lines += ["", f"{sheet.title}:", *aligned(rows)]
    return lines


def verdict_lines(results: Results) -> list[str]:
    """The answer, then a paragraph for each reason."""
    said = full_verdict(results)
    answer = textwrap.fill(f"{said.answer} {advice(results)}", 100)
    reasons = [textwrap.fill(f"{one.topic}: {one.text}", 100, subsequent_indent="  ") for one in said.reasons]
    return ["", answer, "", *reasons]


def text_summary(results: Results) -> str:
    data = results.data
    # A hundred candidates and all their pairs would bury the answer. The JSON has them.
    in_brief = plan_behind(results.experiment) is not None and results.chosen_by == "cv"
    sheet = leaderboard_sheet(results) if in_brief else candidates_sheet(results)
    inputs = (
        ", ".join(item.name for item in data.inputs)
        if len(data.inputs) <= 5
        else f"{len(data.inputs)} inputs"
    )
    titles = dict.fromkeys(results.family(index).title for index in range(len(results.candidates)))
    return "\n".join(
        [
            f"Predicting {data.target} from {inputs}: {data.rows:,} rows. {results.study.plan.description}.",
            f"Model{plural(len(titles))}: {', '.join(titles)}. Scaling: {results.experiment.scale}.",
            *(f"Note: {text}" for text in notes_on(results)),
            *(f"{'Mended' if check.mended else 'Check'}: {check}" for check in all_checks(results)),
            "",
            *aligned([sheet.header, *sheet.texts(digits=4 if in_brief else 7)]),
            *([] if in_brief else subset_lines(results)),
            *bootstrap_lines(results),
            *verdict_lines(results),
            *([] if in_brief else comparison_lines(results)),
        ]
    ).replace("−", "-")  # so that a number can be copied into a program
