"""What a report says about the data and the method, and the report as one HTML file."""

import base64
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePath
from typing import TypeAlias

from mdlgui.engine.analysis.contenders import other_pinned
from mdlgui.engine.analysis.result_checks import all_checks
from mdlgui.engine.base.option import several
from mdlgui.engine.base.parameters import value_text
from mdlgui.engine.base.sheet import Sheet, cell_text
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import OPTIONS, Experiment
from mdlgui.engine.models import family_named
from mdlgui.engine.reporting.naming import candidate_warnings
from mdlgui.engine.reporting.verdict import Verdict
from mdlgui.engine.run.candidates import grid_values
from mdlgui.engine.run.results import Results
from mdlgui.files.builtin import resource
from mdlgui.version import __version__

MOST_ROWS = 500
MOST_REMARKS = 8
SCALINGS = {
    "standard": "inputs standardised, from the training rows of each split",
    "minmax": "inputs scaled to 0..1, from the training rows of each split",
    "pixels": "inputs divided by 255",
    "none": "none",
}
Facts: TypeAlias = dict[str, list[tuple[str, str]]]  # under each heading, rows of a label and a text


@dataclass(frozen=True)
class Passage:
    """A piece of a lesson in Markdown, or a student's answer in plain text."""

    text: str
    is_answer: bool = False


@dataclass(frozen=True)
class Opening:
    """A report's words. `answer` stands before the figures, and `background` after them."""

    title: str
    byline: str
    verdict: Verdict
    notes: str
    answer: Facts = field(default_factory=dict)
    background: Facts = field(default_factory=dict)
    lesson: tuple[Passage, ...] = ()


def _listed(names: Sequence[str], most: int = 30) -> str:
    return ", ".join(names) if len(names) <= most else f"{', '.join(names[:5])}, … ({len(names):,} in all)"


def _models(results: Results) -> list[str]:
    """Each grid, with the values of its parameters as they were typed."""
    models = []
    for grid in results.experiment.models or ():
        typed = dict(grid.settings)
        settings = "; ".join(
            f"{p.label} = {typed.get(p.name) or (p.unset if values[0] is None else value_text(values[0]))}"
            for p, values in grid_values(grid).items()
            if p.task in (None, results.data.task) and (not p.advanced or values != (p.default,))
        )
        models.append(": ".join(filter(None, (family_named(grid.family).title, settings))))
    return models


def _options_set(experiment: Experiment) -> Iterator[tuple[str, str]]:
    for option in OPTIONS.values():
        if option.label and (value := getattr(experiment, option.name)) != option.default:
            parts = (" = ".join(map(str, several(part))) for part in several(value))
            yield option.label, ", ".join(parts)


def _pinned_method(run: Results) -> str:
    """All that a reader needs to repeat a pinned run, in one row."""
    experiment, data = run.experiment, run.data
    inputs = _listed([item.name for item in data.inputs])
    sentences = [
        f"Data: {PurePath(experiment.data.source).name}, {data.rows:,} rows, {data.target} from {inputs}",
        *(f"Model: {text}" for text in _models(run)),
        f"Scaling: {SCALINGS[experiment.scale or 'standard']}",
        f"Validation: {run.study.plan.description}",
        f"Score: {run.score.title}",
        f"Seed: {experiment.seed}",
    ]
    return " ".join(f"{sentence}." for sentence in sentences)


def _filled(facts: Facts) -> Facts:
    """Without the rows that have no text, and the headings that then have no rows."""
    kept = {heading: [row for row in rows if row[1]] for heading, rows in facts.items()}
    return {heading: rows for heading, rows in kept.items() if rows}


def opening_of(
    results: Results, verdict: Verdict, index: int, table: Table, notes: str, pinned: Sequence[Results] = ()
) -> Opening:
    experiment, data, study = results.experiment, results.data, results.study
    about_data = [
        ("Source", ". ".join(filter(None, (table.name, table.credit)))),
        ("How it was read", " ".join(table.notes)),
        ("Rows", f"{data.rows:,} used" + (f", and {data.test.rows:,} in the test set" if data.test else "")),
        ("Target", f"{data.target} ({data.task})"),
        ("Classes", _listed(data.classes)),
        ("Inputs", _listed([item.name for item in data.inputs])),
        *(("Note", note.message) for note in results.warnings),
    ]
    cost = f"{len(study.candidates):,} candidates on {study.plan.count:,} splits"
    method = [
        ("Models", "\n".join(_models(results))),
        ("Scaling", SCALINGS[experiment.scale or "standard"]),
        ("Validation", study.plan.description),
        *_options_set(experiment),
        ("Score", results.score.formula),
        ("Seed", str(experiment.seed)),
        ("Cost", f"{cost}; a plain loop would train {study.plain_fits:,} models"),
        *((f"Pin {number}", _pinned_method(run)) for number, run in other_pinned(results, pinned).items()),
        ("Figures show", results.label(index) + (", picked by hand" if index != results.selected else "")),
        *(("Note", text) for text in candidate_warnings(results)),
    ]
    checks = [(check.kind.replace("-", " ").capitalize(), check.message) for check in all_checks(results)]
    return Opening(
        f"Model selection: {table.name}",
        f"MDL Lab {__version__}, {date.today().isoformat()}",
        verdict,
        notes.strip(),
        answer=_filled({"Checks": checks, "Why": [(one.topic, one.text) for one in verdict.reasons]}),
        background=_filled({"Data": about_data, "Method": method}),
    )


@dataclass(frozen=True)
class PrintedSheet:
    """A Sheet in print, where there are no tooltips: remarks become footnotes."""

    sheet: Sheet
    rows: list[list[str]]
    left: list[bool]
    footnotes: list[str]


def printed(sheet: Sheet) -> PrintedSheet:
    rows = [[cell_text(cell, sheet.digits) for cell in row] for row in sheet.rows[:MOST_ROWS]]
    remarks = {position: text for position, text in sheet.remarks.items() if position[0] < MOST_ROWS}
    letters = dict(zip(dict.fromkeys(remarks.values()), "abcdefgh"[:MOST_REMARKS], strict=False))
    for (row, column), text in remarks.items():
        rows[row][column] += f" ({letters[text]})" if text in letters else ""
    footnotes = [f"({letter}) {text}" for text, letter in letters.items()]
    if len(sheet.rows) > MOST_ROWS:
        footnotes.append(
            f"The first {MOST_ROWS} of {len(sheet.rows):,} rows. Saved as CSV, the table has all."
        )
    return PrintedSheet(sheet, rows, sheet.text_columns(), footnotes)


@dataclass(frozen=True)
class Section:
    """`figures` pairs each title with its SVG."""

    title: str
    figures: list[tuple[str, bytes]]
    text: str
    sheets: Sequence[Sheet]


def report_html(opening: Opening, sections: Sequence[Section], markdown: Callable[[str], str]) -> str:
    """`markdown` gives the HTML of a lesson's text."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["base64"] = lambda content: base64.b64encode(content).decode()
    environment.filters["markdown"] = markdown
    environment.filters["printed"] = printed
    template = environment.from_string(resource("report.html").read_text(encoding="utf-8"))
    return template.render(opening=opening, sections=sections)
