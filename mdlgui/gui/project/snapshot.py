"""The state of a window as a Project."""

from contextlib import suppress
from dataclasses import replace

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.project import Project
from mdlgui.files.sources import load_table
from mdlgui.gui.session import Session


def snapshot(session: Session) -> Project:
    """Half-validated results are left out, and so are those of a file that has changed and been reread."""
    experiment, results, ran, known = (
        session.experiment,
        session.results,
        session.results_setup,
        session.tables,
    )
    tables = {ref: known[ref] for ref in (experiment.data, experiment.test) if ref and ref in known}
    if results is not None and ran is not None and results.stage != "validating":
        used = Project.tables_of(results.experiment, ran.table, ran.test_table)
        if all(tables.get(ref, table) is table for ref, table in used):
            pairs = tuple((tables | dict(used)).items())
            return Project(
                experiment, pairs, results, session.picked, session.pinned, session.notes, session.outdated
            )
    return Project(experiment, tuple(tables.items()), pinned=session.pinned, notes=session.notes)


def with_all_tables(project: Project, monitor: Monitor) -> Project:
    """On a worker: add the data that the window had yet to read. What cannot be read stays a name."""
    tables = dict(project.tables)
    for ref in (project.experiment.data, project.experiment.test):
        if ref and ref not in tables:
            with suppress(InputError):
                tables[ref] = load_table(ref, monitor.quiet())
    return replace(project, tables=tuple(tables.items()))
