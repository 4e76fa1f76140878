"""Taking an Experiment as far towards a Study as it will go, so that the panels can show a faulty one."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.preparing.formulas import prepared_table
from mdlgui.engine.data.rows.comparisons import rows_named
from mdlgui.engine.data.rows.grouping import IDENTICAL_ROWS
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import OPTIONS, DataRef, Experiment
from mdlgui.engine.run.assessing import with_settings
from mdlgui.engine.run.settling_roles import adapt, resolve_roles
from mdlgui.engine.run.study import Study, checked, examine, plan_study, with_models
from mdlgui.files.sources import load_tables


@dataclass(frozen=True, eq=False)
class Setup:
    """`chosen` is the user's Experiment and `resolved` the same with as many guesses as could be made.

    There is either a `study`, with the `seconds` it should take, or a `problem`. `runs` says whether
    the study is being run now. `prepared` is the `table` with the user's new columns, if they can be made.
    """

    chosen: Experiment
    resolved: Experiment
    table: Table | None = None
    test_table: Table | None = None
    study: Study | None = None
    seconds: float = 0.0
    problem: InputError | None = None
    runs: bool = False
    prepared: Table | None = None

    def same_run(self, other: "Setup | None") -> bool:
        return (
            other is not None
            and self.resolved == other.resolved
            and self.table is other.table
            and self.test_table is other.test_table
        )

    def same_fits(self, other: "Setup | None") -> bool:
        """The same run but for the criteria's settings. A nested run's inner choices may depend on those."""
        if other is None or self.study is None or self.resolved.nested:
            return False
        return replace(self, resolved=with_settings(self.resolved, other.resolved)).same_run(other)


def set_up(experiment: Experiment, known: Mapping[DataRef, Table], adapting: bool, monitor: Monitor) -> Setup:
    """With `adapting`, choices that a new target or task has made impossible return to their guesses."""
    setup = Setup(experiment, experiment)
    try:
        table, _ = load_tables(replace(experiment, test=None), monitor, known)
        setup = replace(setup, table=table, prepared=table)
        _, test = load_tables(experiment, monitor, {**known, experiment.data: table})
        setup = replace(setup, test_table=test)
        setup = replace(setup, prepared=(table := prepared_table(table, experiment)))
        setup = replace(setup, chosen=adapt(experiment, table) if adapting else experiment)
        setup = replace(setup, resolved=resolve_roles(setup.chosen, table))
        examined = examine(setup.chosen, table, test)
        setup = replace(setup, resolved=examined.resolved)
        resolved, data, warnings = with_models(examined, table)
        setup = replace(setup, resolved=resolved)
        study = checked(plan_study(resolved, data, warnings), examined, table)
        return replace(setup, study=study, seconds=study.seconds)
    except InputError as error:
        return replace(setup, problem=error.with_traceback(None))


def _applies(name: str, table: Table) -> bool:
    """Whether a column, a comparison or a list of row numbers still makes sense for this table."""
    try:
        return name in {"", IDENTICAL_ROWS, *table.by_name()} or bool(rows_named(name, table).any())
    except InputError:
        return False


def with_surviving_columns(experiment: Experiment, table: Table) -> Experiment:
    """After a file is read in another way, forget the choices about columns that it no longer has."""
    with suppress(InputError):  # a formula that no longer works stays, and its mistake is shown
        table = prepared_table(table, replace(experiment, levels=()))
    changes: dict[str, Any] = {"edits": (), "without_rows": (), "forms": ()}
    for option in OPTIONS.values():
        if (columns := option.columns) is None or not (value := getattr(experiment, option.name)):
            continue
        if option.default == ():  # each item stands alone
            changes[option.name] = tuple(
                item for item in value if all(_applies(name, table) for name in columns((item,)))
            )
        elif not all(_applies(name, table) for name in columns(value)):
            changes[option.name] = option.default
    return replace(experiment, **changes)


def without_column(experiment: Experiment, table: Table, name: str) -> Experiment:
    """Without one of the new columns of the prepared `table`, and the choices about it."""
    columns = tuple(pair for pair in experiment.columns if pair[0] != name)
    features = tuple(other for other in experiment.features or () if other != name)
    rest = replace(table, columns=tuple(column for column in table.columns if column.name != name))
    surviving = with_surviving_columns(replace(experiment, columns=columns, features=features or None), rest)
    return replace(
        surviving, edits=experiment.edits, without_rows=experiment.without_rows, forms=experiment.forms
    )
