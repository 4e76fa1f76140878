"""The registry of validation schemes, and the Plan that applies one to some rows.

A scheme is written as its name and a size, such as `kfold:10`. The Plan adds the rows, the seed and the
repeats, so that every model of a run is judged on the very same splits.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.schemes.bootstrap import Bootstrap
from mdlgui.engine.schemes.exhaustive import UNCOUNTED, CompleteKFold, LeaveOneOut, LeaveOut
from mdlgui.engine.schemes.forward import Forward
from mdlgui.engine.schemes.given import Given
from mdlgui.engine.schemes.groups import StratifiedGroupKFold, respecting_groups
from mdlgui.engine.schemes.holdout import Holdout, StratifiedHoldout
from mdlgui.engine.schemes.kfold import KFold, StratifiedKFold
from mdlgui.engine.schemes.none import NoValidation
from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, refusal, smallest_class

SCHEMES: dict[str, Scheme] = {
    scheme.name: scheme
    for scheme in (
        KFold(),
        StratifiedKFold(),
        Holdout(),
        StratifiedHoldout(),
        LeaveOneOut(),
        LeaveOut(),
        CompleteKFold(),
        NoValidation(),
        Forward(),
        Bootstrap(),
    )
}

MAX_SPLITS = 200_000  # leave-one-out is exempt: it has one split per row, and often a closed form
MAX_SEED = 2**32 - 1


@dataclass(frozen=True, eq=False)
class Plan:
    """The splits of a run. Iterating gives the same ones every time."""

    scheme: Scheme
    size: float
    rows: Rows
    count: int
    seed: int = 0
    repeats: int = 1
    shuffle: bool = True
    sampled: bool = False

    @property
    def folds(self) -> int:
        """If each run of so many splits holds out every row once, that number; otherwise 0."""
        return self.count // self.repeats if self.scheme.partitions and not self.sampled else 0

    @property
    def leaves_one_out(self) -> bool:
        """Split i holds out row i and nothing else."""
        return self.scheme.takes_every_subset and self.held_out == 1 and not self.sampled and not self.grouped

    @property
    def grouped(self) -> bool:
        return self.rows.groups is not None and self.count > 0

    @property
    def trained(self) -> int:
        """The fewest rows in one training part."""
        return self.scheme.trained(self.rows, self.size)

    @property
    def held_out(self) -> int:
        """The most rows in one validation part."""
        return self.scheme.held_out(self.rows, self.size)

    @cached_property
    def mean_held_out(self) -> float:
        """The rows in a typical validation part, judged by the first splits."""
        return float(np.mean([len(split.validation) for split in islice(self, 20)]))

    @property
    def tiny(self) -> bool:
        """The validation parts are too small for scores such as R²."""
        if self.grouped and self.scheme.takes_every_subset and self._has_plain_group:
            return True
        return self.count > 1 and (self.held_out <= 2 or self.scheme.name == "leave-out")

    @cached_property
    def _has_plain_group(self) -> bool:
        """Some group has one target throughout, as a patient has one diagnosis."""
        rows = self.rows
        first_target = rows.y[np.unique(rows.group_of, return_index=True)[1]]
        return bool((np.bincount(rows.group_of, rows.y != first_target[rows.group_of]) == 0).any())

    @property
    def warnings(self) -> tuple[str, ...]:
        if not (self.scheme.stratified and self.scheme.partitions):
            return ()
        name, members = smallest_class(self.rows, "k-fold (kfold)")
        if members >= self.size:
            return ()
        return (
            f"Class '{name}' has only {members} row{plural(members)}, fewer than the {self.size:g} "
            "stratified folds, so some folds hold none of it.",
        )

    @property
    def description(self) -> str:
        size = "" if self.scheme.size_kind is None else f", {self.scheme.size_label}: {self.size:g}"
        repeats = f", repeated {self.repeats} times" if self.repeats > 1 else ""
        if self.sampled:
            order = f", a sample of {self.count:,} splits with seed {self.seed}"
        elif self.scheme.exhaustive:
            order = ""
        else:
            order = f", seed {self.seed}" if self.shuffle else ", not shuffled"
        groups = f", {len(self.rows.group_sizes):,} groups kept whole" if self.grouped else ""
        return f"{self.scheme.title}{size}{repeats}{order}{groups}"

    def __iter__(self) -> Iterator[Split]:
        if self.sampled:
            return self.scheme.sample(self.rows, self.size, self.count, self.seed)
        most_kept = (
            5e6 if isinstance(self.scheme, StratifiedGroupKFold) else 1e5
        )  # its splits are slow to make
        return iter(self._listed) if self.count * len(self.rows) < most_kept else self._rounds()

    @cached_property
    def _listed(self) -> list[Split]:
        return list(self._rounds())

    def _rounds(self) -> Iterator[Split]:
        # Repeats go on drawing from one legacy stream, as scikit-learn's do.
        random = np.random.RandomState(self.seed) if self.shuffle else None
        for _ in range(self.repeats):
            yield from self.scheme.splits(self.rows, self.size, random)


@dataclass(frozen=True, eq=False)
class GivenPlan(Plan):
    """The splits are listed in full, so `repeats` only says how they fall into rounds of folds."""

    @property
    def description(self) -> str:
        return f"{self.scheme.title}, {self.count:,} split{plural(self.count)}"

    def __iter__(self) -> Iterator[Split]:
        return self.scheme.splits(self.rows, self.size, None)


def _given_plan(experiment: Experiment, rows: Rows) -> Plan:
    if experiment.nested or experiment.repeats > 1:
        raise refusal(
            "Given splits are fixed, so they cannot be repeated or made again inside nested folds. "
            "Use a scheme such as kfold:5, or leave out the repeats and the nested folds."
        )
    scheme = Given(experiment.splits, rows)
    count = scheme.count(rows, 0)
    if scheme.is_leave_one_out:  # for which many models have a closed form
        return plan_of(LeaveOneOut(), LeaveOneOut.default_size, rows, experiment.seed)
    return GivenPlan(scheme, 0, rows, count, experiment.seed, repeats=count // (scheme.folds or count))


def is_fold_count(text: str) -> bool:
    return text.strip().removesuffix(".0").isdecimal()


def parse_scheme(text: str) -> tuple[Scheme, float]:
    """'kfold:10' as the scheme and its size."""
    name, _, size_text = (part.strip() for part in text.lower().partition(":"))
    if is_fold_count(text):
        name, size_text = "kfold", name
    if name == Given.name:
        return Given(), 0
    if name not in SCHEMES:
        raise refusal(
            f"'{text}' is not a validation scheme. Choose from {', '.join(SCHEMES)}; a size follows a colon, "
            "as in kfold:5."
        )
    scheme = SCHEMES[name]
    if not size_text:
        return scheme, scheme.default_size
    if scheme.size_kind is None:
        raise refusal(f"The scheme {name} takes no number; write it without '{size_text}'.")
    try:
        size = float(size_text)
    except ValueError:
        size = math.nan
    if not math.isfinite(size) or (scheme.size_kind == "count" and size != int(size)):
        raise refusal(
            f"'{size_text}' will not do for {scheme.size_label}; try {name}:{scheme.default_size:g}."
        )
    return scheme, size


def plan_splits(experiment: Experiment, rows: Rows) -> Plan:
    scheme, size = parse_scheme(experiment.cv or "none")
    if isinstance(scheme, Given):
        return _given_plan(experiment, rows)
    scheme = respecting_groups(scheme, rows)
    if experiment.repeats < 1:
        raise refusal("The number of repeats must be at least 1.")
    repeats = 1 if scheme.exhaustive else experiment.repeats
    if repeats > 1 and not experiment.shuffle:
        raise refusal("Without shuffling every repeat would be the same. Shuffle, or use 1 repeat.")
    count = scheme.count(rows, size) * repeats
    sample = experiment.sample_splits
    if sample is not None and not 1 <= sample <= MAX_SPLITS:
        raise refusal(f"A sample holds 1 to {MAX_SPLITS:,} splits, not {sample:,}.")
    if scheme.takes_every_subset and sample is not None and sample < count:
        return Plan(scheme, size, rows, sample, experiment.seed, sampled=True)
    if count > max(MAX_SPLITS, len(rows)):
        found = f"{scheme.title} on {len(rows):,} rows has {count_text(count)} splits"
        too_many = f"{found}; the limit is {MAX_SPLITS:,}."
        if not scheme.exhaustive:
            raise refusal(f"{too_many} Use fewer {'repeats' if repeats > 1 else scheme.size_label}.")
        raise InputError(
            f"{too_many} Use k-fold, or a random sample of the splits.",
            "validation",
            Mend("Use a sample of 1,000 splits", {"sample_splits": 1000}),
            option="--sample-splits 1000",
        )
    return Plan(scheme, size, rows, count, experiment.seed, repeats, experiment.shuffle)


def plan_of(scheme: Scheme, size: float, rows: Rows, seed: int, shuffle: bool = True) -> Plan:
    """One round of a scheme other than the run's own, which keeps the same groups whole."""
    scheme = respecting_groups(scheme, rows)
    return Plan(scheme, size, rows, scheme.count(rows, size), seed, shuffle=shuffle)


def count_text(count: int) -> str:
    if count >= UNCOUNTED:
        return "more than 1e+300"
    return f"{count:,}" if count < 10**15 else f"{count:.2g}"
