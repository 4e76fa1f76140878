"""What a check is: one sentence on why the scores may mislead, and the changes that would mend it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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
    "totals",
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
    the setting that was `made`. Otherwise `brief` names the doubt, and `mends` are the remedies on offer.
    """

    kind: CheckKind
    mended: bool = False
    brief: str = ""
    made: Mend | None = field(default=None, compare=False)

    @property
    def flatters(self) -> bool:
        """Whether the scores promise nothing about new rows, as long as this stands."""
        return self.kind in FLATTERING and not self.mended


@dataclass(frozen=True, eq=False)
class DataToCheck:
    """What the checks look at. `chosen` is the Experiment as given.

    `resolved` has the guesses too, and the mends made so far. Unless the user has chosen to drop them, `data`
    still has the rows with gaps.
    """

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

    @property
    def splits_are_open(self) -> bool:
        """Whether the user has left it to us how the rows are split."""
        chosen = self.chosen
        scheme = (chosen.cv, chosen.groups, chosen.order_by, chosen.sample_splits, not chosen.shuffle)
        return not (any(scheme) or chosen.repeats > 1 or self.data.test is not None)

    @cached_property
    def target_column(self) -> str:
        """The column that the target is, or is made from."""
        condition = target_condition(self.data.target, self.table)
        return condition.column if condition else self.data.target

    def is_named_input(self, name: str) -> bool:
        return self.chosen.features is not None and name in (self.resolved.features or ())

    def leaving_out(self, *names: str) -> Mend:
        label = "Leave it out" if len(names) == 1 else "Leave them out"
        return Mend(label, {"ignore": (*self.chosen.ignore, *names)})

    def treating_as_missing(self, cells: Iterable[tuple[str, float]]) -> Mend:
        return Mend("Treat as missing", {"missing_codes": (*self.chosen.missing_codes, *cells)})

    def mend(self, check: Check, message: str, brief: str, undo: str, free: bool = True) -> Check:
        """The check with its first remedy made, if we are `free` to and it is not declined. Else as it is."""
        if not (free and self.chosen.may_mend(check.kind, check.column)):
            return check
        key = check.kind if check.column is None else f"{check.kind}:{check.column}"
        back = Mend(undo, {"declined": (*self.chosen.declined, key)})
        return replace(check, message=message, mends=(back,), mended=True, brief=brief, made=check.mends[0])
