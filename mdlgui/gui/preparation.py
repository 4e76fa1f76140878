"""Taking an Experiment as far towards a Study as it will go, so that the panels can show a faulty one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.rows.comparisons import rows_named
from mdlgui.engine.data.rows.grouping import IDENTICAL_ROWS
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.run.assessing import with_settings
from mdlgui.engine.run.study import Study, adapt, checked, gather, plan_study, settle_roles
from mdlgui.files.sources import load_tables


@dataclass(frozen=True, eq=False)
class Setup:
    """`chosen` is the user's Experiment and `settled` the same with as many guesses as could be made.

    There is either a `study`, with the `seconds` it should take, or a `problem`. `runs` says whether
    the study is being run now.
    """

    chosen: Experiment
    settled: Experiment
    table: Table | None = None
    test_table: Table | None = None
    study: Study | None = None
    seconds: float = 0.0
    problem: InputError | None = None
    runs: bool = False

    def same_run(self, other: "Setup | None") -> bool:
        return (
            other is not None
            and self.settled == other.settled
            and self.table is other.table
            and self.test_table is other.test_table
        )

    def same_fits(self, other: "Setup | None") -> bool:
        """The same run but for the criteria's settings. A nested run's inner choices may depend on those."""
        if other is None or self.study is None or self.settled.nested:
            return False
        return replace(self, settled=with_settings(self.settled, other.settled)).same_run(other)


def set_up(experiment: Experiment, known: Mapping[DataRef, Table], adapting: bool, monitor: Monitor) -> Setup:
    """With `adapting`, choices that a new target or task has made impossible return to their guesses."""
    setup = Setup(experiment, experiment)
    try:
        table, _ = load_tables(replace(experiment, test=None), monitor, known)
        setup = replace(setup, table=table)
        _, test = load_tables(experiment, monitor, {**known, experiment.data: table})
        setup = replace(setup, test_table=test, chosen=adapt(experiment, table) if adapting else experiment)
        setup = replace(setup, settled=settle_roles(setup.chosen, table))
        settled, data, warnings = gather(setup.settled, table, test)
        setup = replace(setup, settled=settled)
        study = checked(plan_study(settled, data, warnings), setup.chosen, table)
        return replace(setup, study=study, seconds=study.seconds)
    except InputError as error:
        return replace(setup, problem=error.with_traceback(None))


def _applies(rows: str | None, table: Table) -> bool:
    """Whether a comparison, or a list of row numbers, still makes sense for this table."""
    try:
        return rows is not None and bool(rows_named(rows, table).any())
    except InputError:
        return False


def with_surviving_columns(experiment: Experiment, table: Table) -> Experiment:
    """After a file is read in another way, forget the choices about columns that it no longer has."""
    names = set(table.by_name())
    return replace(
        experiment,
        edits=(),
        target=experiment.target
        if experiment.target in names or _applies(experiment.target, table)
        else None,
        groups=experiment.groups if experiment.groups in {IDENTICAL_ROWS, *names} else None,
        order_by=experiment.order_by if experiment.order_by in names else None,
        test_rows=experiment.test_rows if _applies(experiment.test_rows, table) else None,
        missing_codes=tuple(pair for pair in experiment.missing_codes if pair[0] in names),
        features=experiment.features if names.issuperset(experiment.features or ()) else None,
        ignore=tuple(name for name in experiment.ignore if name in names),
        split_column=experiment.split_column if experiment.split_column in {"", *names} else None,
    )
