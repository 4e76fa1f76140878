"""The state of a window as a Project."""

from contextlib import suppress
from dataclasses import replace

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.project import Project
from mdlgui.files.sources import load_table
from mdlgui.gui.history import same_source
from mdlgui.gui.session import Session


def snapshot(session: Session) -> Project:
    """Its results are the latest on this data that were validated to the end, even if they left the screen.

    Results on a file that has since changed and been read again are left out.
    """
    experiment, known = session.experiment, session.tables
    start = session.lab.start or experiment  # a lab can start again, whatever has been opened since
    needed = (experiment.data, experiment.test, start.data, start.test)
    tables = {ref: known[ref] for ref in needed if ref and ref in known}
    project = Project(
        experiment, tuple(tables.items()), pinned=session.pinned, notes=session.notes, lab=session.lab
    )
    for run in session.kept_runs:
        ran = run.results.experiment
        used = dict(Project.tables_of(ran, run.setup.table, run.setup.test_table))
        unchanged = all(tables.get(ref, table) is table for ref, table in used.items())
        if unchanged and same_source(ran.data, experiment.data):
            return replace(
                project,
                tables=tuple((tables | used).items()),
                results=run.results,
                picked=run.picked,
                outdated=experiment != session.setup.chosen or not session.setup.same_run(run.setup),
            )
    return project


def with_all_tables(project: Project, monitor: Monitor) -> Project:
    """On a worker: add the data that the window had yet to read. What cannot be read stays a name."""
    tables = dict(project.tables)
    for ref in (project.experiment.data, project.experiment.test):
        if ref and ref not in tables:
            with suppress(InputError):
                tables[ref] = load_table(ref, monitor.quiet())
    return replace(project, tables=tuple(tables.items()))
