"""Writing a report: pages are made on a worker, drawn on the GUI thread a step at a time, then saved."""

import base64
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop
from shiboken6 import delete

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.reporting.verdict import Verdict, full_verdict
from mdlgui.files.atomic import atomic_write
from mdlgui.files.lessons.printing import with_lesson
from mdlgui.files.project import Project
from mdlgui.files.report import (
    AUTHOR,
    TITLE,
    FigurePanel,
    Opening,
    Section,
    opening_of,
    report_html,
    split_notes,
)
from mdlgui.gui.exporting.figures import Figure
from mdlgui.gui.exporting.printing import LINE, report_pdf
from mdlgui.gui.plotting.chart import Cells, Chart, Points
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.tabs import Tabs
from mdlgui.gui.views.base.view import Chapter
from mdlgui.gui.widgets.prose import printed_html

LANE = "report"
SVG = "data:image/svg+xml;base64,"
Steps = Generator[None, None, bytes]


def _figures(charts: Sequence[Chart]) -> list[Figure]:
    """Two stand side by side. One alone has the line to itself, unless its shape is compact."""
    rows = max((len(chart.y.ticks or ()) for chart in charts), default=0)
    height = min(max(110 + 26 * rows, 300), 520)
    if len(charts) != 1:
        return [
            Figure(chart, LINE // 2 - 6, max(height, 370 * any(one.compact for one in charts)))
            for chart in charts
        ]
    chart = replace(charts[0], title="")  # its caption has that
    if chart.compact:
        return [Figure(chart, 480 if rows < 8 else 620, height if rows else 400)]
    return [Figure(chart, LINE, 400 if chart.y.hidden else height)]


def _subject(chart: Chart) -> Hashable:
    """Equal for two charts that show the same. Mistakes are known by their numbers, whatever their title."""
    first = next(iter(chart.marks), None)
    if chart.compact and isinstance(first, Cells | Points):
        return np.asarray(first.values if isinstance(first, Cells) else first.y).tobytes()
    return chart.title or chart


def _once_each(pages: Mapping[str, Page], comments: Mapping[str, str]) -> Iterator[tuple[str, Page, str]]:
    """Of a chart that several tabs have, the last and fullest stays. It takes over the others' comments."""
    owner = {_subject(chart): title for title, page in pages.items() for chart in page.charts}
    said = {title: [comments.get(title, "")] for title in pages}
    sheets_seen: list[tuple[object, ...]] = []
    for title, page in pages.items():
        charts = tuple(chart for chart in page.charts if owner[_subject(chart)] == title)
        sheets = tuple(sheet for sheet in page.sheets if (sheet.header, sheet.rows) not in sheets_seen)
        sheets_seen += [(sheet.header, sheet.rows) for sheet in sheets]
        if page.charts and not charts and not sheets:
            said[owner[_subject(page.charts[0])]] += said[title]
        else:
            yield title, replace(page, charts=charts, sheets=sheets), "\n".join(filter(None, said[title]))


def _steps(opening: Opening, pages: Mapping[str, Page], comments: Mapping[str, str], pdf: bool) -> Steps:
    """A web page holds its figures as SVG. For a PDF they are only given their places."""
    sections, figures = [], dict[str, Figure]()
    for title, page, comment in _once_each(pages, comments):
        panels = []
        for chart, figure in zip(page.charts, _figures(page.charts), strict=True):
            yield
            source = f"figure-{len(figures)}" if pdf else SVG + base64.b64encode(figure.svg()).decode()
            figures[source] = figure
            panels.append(FigurePanel(chart.title, source, figure.width, figure.height))
        sections.append(Section(title, panels, page.text, comment, page.sheets))
    html = report_html(opening, sections, printed_html, on_paper=pdf)
    return (yield from report_pdf(html, opening.title, figures)) if pdf else html.encode()


def write_report(
    session: Session,
    chapters: Sequence[Chapter],
    path: Path,
    done: Callable[[], object],
    written: Mapping[str, str] | None = None,
) -> None:
    """Of the results on screen. Each step is a task of the Runner, so Stop ends it at any point.

    The title, the author and the comments are those in the notes, unless others are `written`.
    """
    results, ran = session.results, session.results_setup
    index, table = (session.selected, ran.table) if results and ran else (0, None)
    notes, pinned, lab = session.notes, session.pinned, session.lab
    free, in_notes = split_notes(notes)
    own = in_notes if written is None else written
    submit = partial(session.runner.submit, f"{LANE} {path}", title=path.name)

    def gather(monitor: Monitor) -> tuple[Opening, dict[str, Page]]:
        pages = {}
        for step, chapter in enumerate(chapters):
            share = monitor.part(step / len(chapters), (step + 1) / len(chapters), chapter.title)
            pages[chapter.title] = chapter.work(share)
        if results is None or table is None:  # a lab can be handed in without a run
            opening = Opening("Lab", "", Verdict("The experiment was not run"), free)
        else:
            opening = opening_of(results, full_verdict(results, monitor.quiet()), index, table, free, pinned)
        opening = with_lesson(opening, lab, notes)
        byline = " · ".join(filter(None, ("" if lab.name else own.get(AUTHOR), opening.byline)))
        return replace(opening, title=own.get(TITLE) or opening.title, byline=byline), pages

    def save(content: bytes, _: Monitor) -> None:
        with atomic_write(path) as file:
            file.write(content)

    def advance(steps: Steps, _: object = None) -> None:
        try:
            next(steps)
        except StopIteration as end:
            submit(partial(save, end.value), lambda _: done())
        else:
            submit(Monitor.check, partial(advance, steps))

    submit(gather, lambda found: advance(_steps(found[0], found[1], own, path.suffix.lower() == ".pdf")))


def write_report_alone(project: Project, path: Path) -> None:
    """For the command line: the usual chapters, from tabs that are never shown."""
    session, loop = Session(), QEventLoop()
    tabs = Tabs(session)
    endings: list[InputError | None] = []
    session.runner.refused.connect(lambda error: endings.append(error))
    session.runner.busy_changed.connect(lambda: loop.quit() if session.runner.idle else None)
    try:
        session.restore(project)
        write_report(session, tabs.usual_chapters(), path, lambda: endings.append(None))
        loop.exec()
    finally:
        session.close()
        delete(tabs)
    if endings != [None]:
        raise next(filter(None, endings), RuntimeError("the report was not written"))
