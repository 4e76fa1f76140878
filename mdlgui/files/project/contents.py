"""What a project holds."""

from dataclasses import dataclass

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.run.results import Results


@storable("project")
@dataclass(frozen=True, eq=False)
class Project:
    """`tables` are the experiment's data and test set as they were read, so that no file is needed.

    `picked` is the candidate that the user chose by hand, if any. With `outdated`, the experiment was
    changed after `results` were found.
    """

    experiment: Experiment
    tables: tuple[tuple[DataRef, Table], ...] = ()
    results: Results | None = None
    picked: int | None = None
    pinned: tuple[Results, ...] = ()
    notes: str = ""
    outdated: bool = False

    @staticmethod
    def tables_of(
        experiment: Experiment, table: Table | None, test: Table | None
    ) -> tuple[tuple[DataRef, Table], ...]:
        pairs = ((experiment.data, table), (experiment.test, test))
        return tuple((ref, found) for ref, found in pairs if ref and found)

    def chosen(self) -> tuple[Results, int]:
        """The results and their selected candidate: the user's pick, or else the winner."""
        if self.results is None:
            raise InputError("The project has no results yet. Run it, and save it again.")
        return self.results, self.results.selected if self.picked is None else self.picked

    @property
    def runs(self) -> tuple[Results, ...]:
        return self.pinned if self.results is None else (self.results, *self.pinned)
