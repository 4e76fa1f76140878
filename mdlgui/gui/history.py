"""What a Session can go back to: the steps of Undo, and runs that have left the screen."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.run.results import Results
from mdlgui.gui.running.preparation import Setup


@dataclass(frozen=True, eq=False)
class UndoStep:
    """The choices to return to. `tables` are those that reading a changed file replaced."""

    experiment: Experiment
    tables: Mapping[DataRef, Table] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class KeptRun:
    """Fully validated results, the tables that they came from, and the candidate picked by hand."""

    setup: Setup
    results: Results
    picked: int | None

    @staticmethod
    def from_tables(results: Results, tables: Mapping[DataRef, Table], picked: int | None) -> "KeptRun":
        ran = results.experiment
        test_table = tables.get(ran.test) if ran.test else None
        return KeptRun(Setup(ran, ran, tables.get(ran.data), test_table), results, picked)


def same_source(one: DataRef, other: DataRef) -> bool:
    """The same file, generator or pasted cells, however they are read."""
    return one.source == other.source and one.pasted == other.pasted
