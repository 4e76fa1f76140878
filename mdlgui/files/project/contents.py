"""What a project holds."""

from dataclasses import dataclass

from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.results import Results
from mdlgui.engine.storable import storable
from mdlgui.engine.table import Table


@storable("project")
@dataclass(frozen=True, eq=False)
class Project:
    """`tables` are the experiment's data and test set as they were read, so that no file is needed.

    `picked` is the candidate that the user chose by hand, if any.
    """

    experiment: Experiment
    tables: tuple[tuple[DataRef, Table], ...] = ()
    results: Results | None = None
    picked: int | None = None
    pinned: tuple[Results, ...] = ()
    notes: str = ""

    @staticmethod
    def of(experiment: Experiment, table: Table | None, test: Table | None = None) -> "Project":
        pairs = ((experiment.data, table), (experiment.test, test))
        return Project(experiment, tuple((ref, found) for ref, found in pairs if ref and found))

    @property
    def runs(self) -> tuple[Results, ...]:
        return self.pinned if self.results is None else (self.results, *self.pinned)
