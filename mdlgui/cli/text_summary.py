"""Results as text for a terminal."""

import textwrap
from collections.abc import Sequence

from mdlgui.engine.results import Results
from mdlgui.engine.summary import candidate_warnings
from mdlgui.engine.tabulate import candidates_sheet
from mdlgui.engine.verdict import verdict


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The first and last columns to the left, the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:]), row[-1]]).rstrip()
        for row in rows
    ]


def text_summary(results: Results) -> str:
    data, sheet = results.data, candidates_sheet(results)
    inputs = (
        ", ".join(item.name for item in data.inputs)
        if len(data.inputs) <= 5
        else f"{len(data.inputs)} inputs"
    )
    return "\n".join(
        [
            f"Predicting {data.target} from {inputs}: {data.rows:,} rows. {results.study.plan.description}.",
            *(f"Note: {text}" for text in (*results.warnings, *candidate_warnings(results))),
            "",
            *aligned([sheet.header, *sheet.texts(digits=7)]),
            "",
            textwrap.fill(verdict(results), 100),
        ]
    )
