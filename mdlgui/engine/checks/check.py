"""What a check is: one sentence on why the scores may mislead, and the changes that would mend it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

from mdlgui.engine.base.notes import Mend, Note
from mdlgui.engine.base.storable import storable
from mdlgui.engine.checks.sample import Sample
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.rows.comparisons import target_condition
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment

# The most harmful first, which is the order in which checks are shown.
CheckKind: TypeAlias = Literal[
    "guessed-target",
    "leak",
    "test-overlap",
    "duplicates",
    "groups",
    "time-order",
    "sorted",
    "counts",
    "count-target",
    "missing-code",
    "extreme",
    "telling-gaps",
    "imbalance",
    "edge-of-sweep",
    "identifier",
    "constant",
]
FLATTERING = ("leak", "test-overlap", "duplicates", "groups", "time-order")


@storable("check")
@dataclass(frozen=True)
class Check(Note):
    """A note on why the scores may mislead, or on what was done so that they do not.

    If it is `mended`, the message says what was done, `brief` says so in a few words, and `mends[0]` undoes
    it. Otherwise `brief` names the doubt, and `mends` are the remedies on offer.
    """

    kind: CheckKind
    mended: bool = False
    brief: str = ""

    @property
    def flatters(self) -> bool:
        """Whether the scores promise nothing about new rows, as long as this stands."""
        return self.kind in FLATTERING and not self.mended


@dataclass(frozen=True, eq=False)
class DataToCheck:
    """What the checks look at. `chosen` is the Experiment as given, and `resolved` has the guesses too."""

    chosen: Experiment
    resolved: Experiment
    table: Table
    data: Dataset

    @cached_property
    def sample(self) -> Sample:
        return Sample.of(self.data)

    @property
    def validates(self) -> bool:
        return self.resolved.cv != "none"

    @cached_property
    def target_column(self) -> str:
        """The column that the target is, or is made from."""
        condition = target_condition(self.data.target, self.table)
        return condition.column if condition else self.data.target

    def leaving_out(self, *names: str) -> Mend:
        label = "Leave it out" if len(names) == 1 else "Leave them out"
        return Mend(label, {"ignore": (*self.chosen.ignore, *names)})
