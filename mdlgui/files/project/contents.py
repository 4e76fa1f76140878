"""What a project holds."""

from dataclasses import dataclass, field

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.run.results import Results


@storable("lab")
@dataclass(frozen=True)
class Lab:
    """A student's work on the project's lesson.

    `text` is the lesson in a students' copy; in the instructor's it is empty, and the notes are the lesson.
    `answers` pairs the questions' numbers with what was typed or chosen. Start again returns to `start`.
    `reached` has, for each step that was opened, the last stage shown. Merely reading is no change.
    `origin` is drawn at the first answer, so that only a copy of the student's file has the same.
    """

    text: str = ""
    answers: tuple[tuple[int, str], ...] = ()
    name: str = ""
    number: str = ""
    start: Experiment | None = field(default=None, compare=False)
    step: int = field(default=0, compare=False)
    reached: tuple[int, ...] = field(default=(), compare=False)
    origin: str = field(default="", compare=False)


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
    lab: Lab = field(default_factory=Lab)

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
