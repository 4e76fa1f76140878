"""From a DataRef to its Table, whatever kind of source it names."""

from collections.abc import Mapping
from pathlib import Path

from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.files.builtin import builtin_name, load_builtin
from mdlgui.files.reading import read_pasted, read_table


def load_table(ref: DataRef, monitor: Monitor = SILENT, inputs_only: bool = False) -> Table:
    if ref.pasted is not None:
        return read_pasted(ref.pasted, ref.source, ref.reading, monitor)
    if (name := builtin_name(ref)) is not None:
        return load_builtin(name, ref, monitor)
    return read_table(Path(ref.source), ref.reading, monitor, inputs_only)


def load_tables(
    experiment: Experiment, monitor: Monitor = SILENT, known: Mapping[DataRef, Table] | None = None
) -> tuple[Table, Table | None]:
    """The data and the separate test file, if any; tables in `known` are not read again."""

    def load(ref: DataRef) -> Table:
        return (known or {}).get(ref) or load_table(ref, monitor)

    return load(experiment.data), None if experiment.test is None else load(experiment.test)
