"""What a report says about the data and the method, and its one layout, for HTML and PDF alike."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import PurePath
from typing import TypeAlias

import numpy as np

from mdlgui.engine.analysis.contenders import other_pinned
from mdlgui.engine.analysis.inspection.description import brief_text
from mdlgui.engine.analysis.result_checks import all_checks
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure, plural
from mdlgui.engine.base.option import several
from mdlgui.engine.base.parameters import Parameter, Value, value_text
from mdlgui.engine.base.sheet import Cell, Sheet, cell_text
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import OPTIONS, Experiment
from mdlgui.engine.models import family_named
from mdlgui.engine.reporting.naming import notes_on
from mdlgui.engine.reporting.verdict import Verdict
from mdlgui.engine.run.candidates import grid_values, has_effect
from mdlgui.engine.run.results import Results
from mdlgui.files.builtin import resource
from mdlgui.files.column_texts import column_texts
from mdlgui.files.note_headings import DONE, DOUBTS, HEADINGS, REMARKS, heading_of
from mdlgui.version import __version__

TITLE, AUTHOR = "Title", "Author"
MOST_ROWS, ROWS_UNDER_FIGURE, MOST_COLUMNS = 500, 40, 100
LINE_CHARACTERS = 112  # of a table on paper
WIDEST, WRAPPED = 66, 40  # of one of its columns; the second where the line would otherwise be too long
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
    """A report's words. `background` has the facts under "Data" and "Method", and `done` the mends."""

    title: str
    byline: str
    verdict: Verdict
    notes: str
    doubts: Sequence[str] = ()
    done: Sequence[str] = ()
    background: Facts = field(default_factory=dict)
    columns: Sheet | None = None
    lesson: tuple[Passage, ...] = ()


def split_notes(notes: str) -> tuple[str, dict[str, str]]:
    """The student's free notes, and what they wrote for the report: by TITLE, AUTHOR or a figure's name.

    Those follow the notes, each under a line such as `[Report: Author]`, and so are saved with the project.
    """
    free, *parts = re.split(r"^\[Report: (.+)\]$", notes, flags=re.MULTILINE)
    return free.strip(), {name: text.strip() for name, text in zip(parts[::2], parts[1::2], strict=True)}


def joined_notes(free: str, written: Mapping[str, str]) -> str:
    parts = (f"[Report: {name}]\n{text.strip()}" for name, text in written.items() if text.strip())
    return "\n\n".join(filter(None, (free, *parts)))


def _listed(names: Sequence[str], most: int = 30) -> str:
    return ", ".join(names) if len(names) <= most else f"{', '.join(names[:5])}, … ({len(names):,} in all)"


def _values_text(parameter: Parameter, values: tuple[Value, ...], typed: str) -> str:
    if ":" in typed and len(values) > 1:
        return f"{len(values):,} values from {value_text(values[0])} to {value_text(values[-1])} ({typed})"
    return typed or (parameter.unset if values[0] is None else value_text(values[0]))


def _models(results: Results) -> list[str]:
    """Each grid, with the values of those parameters that have an effect in it."""
    models = []
    for entry, grid in enumerate(results.experiment.models or ()):
        typed, members = dict(grid.settings), results.study.members(entry)
        settings = "; ".join(
            f"{p.label} = {_values_text(p, values, typed.get(p.name, ''))}"
            for p, values in grid_values(grid).items()
            if p.task in (None, results.data.task) and (not p.advanced or values != (p.default,))
            if any(has_effect(results.candidates[at], p) for at in members)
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


def _summary(values: Array, levels: Sequence[str]) -> str:
    if len(known := values[values >= 0 if levels else np.isfinite(values)]) == 0:
        return "no values"
    if levels:
        counts = np.bincount(known.astype(int))
        if counts.max() < 0.05 * len(known):
            return f"{np.count_nonzero(counts):,} different values"
        commonest = np.argsort(-counts, kind="stable")[: min(3, np.count_nonzero(counts))]
        others = np.count_nonzero(counts) - len(commonest)
        shares = [f"{levels[at][:30]}: {counts[at] / len(known):.0%}" for at in commonest]
        return ", ".join(shares) + (f", and {others:,} more" if others else "")
    numbers = (
        known.mean(),
        known.std(ddof=min(1, len(known) - 1)),
        np.median(known),
        known.min(),
        known.max(),
    )
    mean, spread, median, low, high = (
        f"{x:,.0f}" if x % 1 == 0 and abs(x) < 1e9 else figure(x, 3) for x in numbers
    )
    return f"mean {mean}, s.d. {spread}, median {median}, from {low} to {high}"


def _summary_of(kind: str, values: Array, levels: Sequence[str]) -> str:
    if kind == "date":
        return brief_text(Column("", "date", values[~np.isnan(values)]))
    return (
        f"{len(np.unique(values[values >= 0])):,} different" if kind == "text" else _summary(values, levels)
    )


def _columns_sheet(data: Dataset) -> Sheet:
    """The target, and the inputs unless they are pixels."""
    columns = [(data.target, "target", data.y, data.classes)]
    for at, item in enumerate(() if data.image_shape else data.inputs[:MOST_COLUMNS]):
        kind = "ordered" if item.order else "category" if item.levels else "number"
        kind = "date" if item.dated else "text" if item.form == "text" else kind
        columns.append((item.name, kind, data.x[:, at], item.levels or item.order))
    rows: list[list[Cell]] = [
        [name, kind, _summary_of(kind, values, levels), int(np.isnan(values).sum())]
        for name, kind, values, levels in columns
    ]
    some = f" (the first {MOST_COLUMNS} inputs)" * (len(data.inputs) > MOST_COLUMNS and not data.image_shape)
    return Sheet(
        f"The columns, over the {data.rows:,} rows used{some}", ["column", "kind", "summary", "gaps"], rows
    )


def opening_of(
    results: Results, verdict: Verdict, index: int, table: Table, notes: str, pinned: Sequence[Results] = ()
) -> Opening:
    import sklearn

    experiment, data, study = results.experiment, results.data, results.study
    said: dict[str, list[str]] = {heading: [] for heading in (*HEADINGS, "reading")}
    for note in (*all_checks(results), *notes_on(results)):
        said["reading" if note.kind == "reading" else heading_of(note)].append(note.message)
    pixels = " × ".join(map(str, data.image_shape or ()))
    about_data = [
        ("Source", ". ".join(filter(None, (table.name, table.credit)))),
        ("How it was read", " ".join((*table.notes, *said["reading"]))),
        ("Rows", f"{data.rows:,} used" + (f", and {data.test.rows:,} in the test set" if data.test else "")),
        ("Task", f"{data.task} of {data.target} from {len(data.inputs):,} input{plural(len(data.inputs))}"),
        ("Images", pixels and f"{pixels} pixels"),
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
        ("Notes", "\n".join(said[REMARKS])),
        ("Software", f"MDL Lab {__version__}, scikit-learn {sklearn.__version__}, NumPy {np.__version__}"),
    ]
    facts = {"Data": about_data, "Method": method}
    return Opening(
        f"Predicting {data.target} in {table.name}",
        date.today().isoformat(),
        verdict,
        notes.strip(),
        doubts=said[DOUBTS],
        done=said[DONE],
        background={heading: [row for row in rows if row[1]] for heading, rows in facts.items()},
        columns=_columns_sheet(data),
    )


@dataclass(frozen=True)
class PrintedColumn:
    """Its `width` is in characters, and each of its `cells` is a text and whether that is bold."""

    title: str
    words: bool
    width: int
    cells: list[tuple[str, bool]]


@dataclass(frozen=True)
class PrintedSheet:
    """A Sheet in print, where remarks become footnotes. Its `pieces` each start with the first column."""

    title: str
    pieces: list[list[PrintedColumn]]
    footnotes: list[str]


def printed(sheet: Sheet, under_figure: bool = False) -> PrintedSheet:
    """Rows with only a name are left out, and columns that most rows lack: they would be a page of dashes."""
    header, left, dash = sheet.header, sheet.text_columns(), cell_text(None)
    worthwhile = [at for at, row in enumerate(sheet.rows) if {*map(cell_text, row[1:])} - {dash, ""}]
    rows = worthwhile[: ROWS_UNDER_FIGURE if under_figure else MOST_ROWS]
    cells = ([sheet.rows[row][at] for row in rows] for at in range(len(header)))
    written = (
        column_texts(title, column, sheet.digits > 4) for title, column in zip(header, cells, strict=True)
    )
    texts = [dict(zip(rows, column, strict=True)) for column in written]
    filled = [sum(text != dash for text in column.values()) for column in texts]
    kept = [at for at, count in enumerate(filled) if 2 * count >= len(rows) or (count and len(rows) <= 12)]
    remarks = {(row, at): text for (row, at), text in sheet.remarks.items() if row in rows and at in kept}
    letters = dict(zip(dict.fromkeys(remarks.values()), "abcdefgh"[:MOST_REMARKS], strict=False))
    for (row, at), text in remarks.items():
        texts[at][row] += f" ({letters[text]})" if text in letters else ""
    footnotes = [f"({letter}) {text}" for text, letter in letters.items()]
    if sparse := [title for at, title in enumerate(header) if filled[at] and at not in kept]:
        footnotes.append(f"Left out, since few rows have them: {', '.join(sparse)}.")
    if len(rows) < len(sheet.rows):
        which = "are printed" if len(rows) < len(worthwhile) else "have values"
        footnotes.append(f"Only {len(rows)} of the {len(sheet.rows):,} rows {which}.")
    longest = {at: max(map(len, [*header[at].split(), *texts[at].values(), ""])) for at in kept}
    fits = sum(3 + min(length, WIDEST) for length in longest.values()) <= LINE_CHARACTERS
    widths = {at: 3 + min(length, WIDEST if fits else WRAPPED) for at, length in longest.items()}
    groups = [kept[:1]]
    for at in kept[1:]:
        if sum(widths[one] for one in (*groups[-1], at)) > LINE_CHARACTERS:
            groups.append(kept[:1])
        groups[-1].append(at)
    columns = {
        at: PrintedColumn(
            header[at], left[at], widths[at], [(texts[at][row], (row, at) in sheet.marked) for row in rows]
        )
        for at in kept
    }
    return PrintedSheet(sheet.title, [[columns[at] for at in group] for group in groups], footnotes)


@dataclass(frozen=True)
class FigurePanel:
    """One chart of a figure. `source` is the address of its picture."""

    title: str
    source: str
    width: int
    height: int


@dataclass(frozen=True)
class Section:
    """A numbered figure with its caption and the student's comment, and then its tables."""

    title: str
    panels: Sequence[FigurePanel]
    text: str
    comment: str
    sheets: Sequence[Sheet]


def report_html(
    opening: Opening, sections: Sequence[Section], markdown: Callable[[str], str], on_paper: bool
) -> str:
    """It keeps to the HTML that QTextDocument can print. `markdown` gives the HTML of a lesson's text."""
    from jinja2 import Environment, StrictUndefined

    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["markdown"] = markdown
    environment.filters["printed"] = printed
    template = environment.from_string(resource("report.html").read_text(encoding="utf-8"))
    return template.render(opening=opening, sections=sections, on_paper=on_paper)
