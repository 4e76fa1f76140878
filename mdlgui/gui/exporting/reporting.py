"""Writing a report: pages are made on a worker, drawn on the GUI thread a step at a time, then saved."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop
from shiboken6 import delete

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.reporting.verdict import Verdict, full_verdict
from mdlgui.files.atomic import atomic_write
from mdlgui.files.lessons.printing import with_lesson
from mdlgui.files.project import Project
from mdlgui.files.report import Opening, Section, opening_of, report_html
from mdlgui.gui.exporting.typesetting import figures_of, report_pdf
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.tabs import Tabs
from mdlgui.gui.views.base.view import Chapter, Work
from mdlgui.gui.widgets.prose import printed_html

LANE = "report"
Steps = Generator[None, None, Callable[[], bytes]]


def _html_steps(opening: Opening, pages: Sequence[tuple[str, Page]]) -> Steps:
    sections = []
    for title, page in pages:
        figures = []
        for figure in figures_of(page):
            yield
            figures.append((figure.chart.title, figure.svg()))
        sections.append(Section(title, figures, page.text, page.sheets))
    html = {
        passage.text: printed_html(passage.text) for passage in opening.lesson
    }  # Qt's, so not on a worker
    return lambda: report_html(opening, sections, html.__getitem__).encode()


def _pdf_steps(opening: Opening, pages: Sequence[tuple[str, Page]]) -> Steps:
    content = yield from report_pdf(opening, pages)
    return lambda: content


def write_report(
    session: Session, chapters: Sequence[Chapter], path: Path, done: Callable[[], object]
) -> None:
    """Of the results on screen. Each step is a task of the Runner, so Stop ends it at any point."""
    results, ran = session.results, session.results_setup
    index, table = (session.selected, ran.table) if results and ran else (0, None)
    notes, pinned, lab = session.notes, session.pinned, session.lab
    works: list[tuple[str, Work]] = []
    submit = partial(session.runner.submit, f"{LANE} {path}", title=path.name)

    def gather(monitor: Monitor) -> tuple[Opening, list[tuple[str, Page]]]:
        pages = []
        for step, (title, work) in enumerate(works):
            try:
                pages.append((title, work(monitor.part(step / len(works), (step + 1) / len(works), title))))
            except InputError as error:
                pages.append((title, Page(text=str(error))))
        if results is None or table is None:  # a lab can be handed in without a run
            opening = Opening("Lab", "", Verdict("The experiment was not run"), notes.strip())
        else:
            opening = opening_of(results, full_verdict(results, monitor.quiet()), index, table, notes, pinned)
        return with_lesson(opening, lab, notes), pages

    def save(content: Callable[[], bytes], _: Monitor) -> None:
        with atomic_write(path) as file:
            file.write(content())

    def advance(steps: Steps, _: object = None) -> None:
        try:
            next(steps)
        except StopIteration as end:
            submit(partial(save, end.value), lambda _: done())
        else:
            submit(Monitor.check, partial(advance, steps))

    def plan_next(_: object = None) -> None:
        """One at a time, as a chapter may have to build its view."""
        if len(works) < len(chapters):
            chapter = chapters[len(works)]
            works.append((chapter.title, chapter.plan()))
            submit(Monitor.check, plan_next)
        else:
            submit(gather, lambda found: advance(steps_for(*found)))

    steps_for = _pdf_steps if path.suffix.lower() == ".pdf" else _html_steps
    submit(Monitor.check, plan_next)


def write_report_alone(project: Project, path: Path) -> None:
    """For the command line: the usual chapters, from tabs that are never shown."""
    session, loop = Session(), QEventLoop()
    tabs = Tabs(session)
    endings: list[InputError | None] = []
    session.runner.refused.connect(lambda error: endings.append(error))
    session.runner.busy_changed.connect(lambda: loop.quit() if session.runner.idle else None)
    try:
        results, picked = project.results, project.picked
        session.restore(
            project.experiment,
            dict(project.tables),
            results,
            picked,
            project.pinned,
            project.notes,
            project.lab,
        )
        write_report(session, tabs.usual_chapters(), path, lambda: endings.append(None))
        loop.exec()
    finally:
        session.close()
        delete(tabs)
    if endings != [None]:
        raise next(filter(None, endings), RuntimeError("the report was not written"))
