"""The registry of validation schemes, and the Plan that applies one to some rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.schemes.exhaustive import UNCOUNTED, CompleteKFold, LeaveOneOut, LeaveOut
from mdlgui.engine.schemes.holdout import Holdout, StratifiedHoldout
from mdlgui.engine.schemes.kfold import KFold, StratifiedKFold
from mdlgui.engine.schemes.none import NoValidation
from mdlgui.engine.schemes.scheme import Rows, Scheme, Split, holding_out, refusal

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
        return self.scheme.exhaustive and self.held_out == 1 and not self.sampled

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
        return self.count > 1 and (self.held_out <= 2 or self.scheme.name == "leave-out")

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
        return f"{self.scheme.title}{size}{repeats}{order}"

    def __iter__(self) -> Iterator[Split]:
        if self.sampled:
            yield from self._sample()
            return
        # Repeats go on drawing from one legacy stream, as scikit-learn's do.
        random = np.random.RandomState(self.seed) if self.shuffle else None
        for _ in range(self.repeats):
            yield from self.scheme.splits(self.rows, self.size, random)

    def _sample(self) -> Iterator[Split]:
        random = np.random.default_rng(self.seed)
        seen: set[int] = set()
        while len(seen) < self.count:
            subset = np.sort(random.choice(len(self.rows), self.held_out, replace=False))
            if (key := hash(tuple(subset.tolist()))) not in seen:
                seen.add(key)
                yield holding_out(subset, len(self.rows))


def is_fold_count(text: str) -> bool:
    return text.strip().removesuffix(".0").isdecimal()


def parse_scheme(text: str) -> tuple[Scheme, float]:
    """'kfold:10' as the scheme and its size."""
    name, _, size_text = (part.strip() for part in text.lower().partition(":"))
    if is_fold_count(text):
        name, size_text = "kfold", name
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
    if experiment.repeats < 1:
        raise refusal("The number of repeats must be at least 1.")
    repeats = 1 if scheme.exhaustive else experiment.repeats
    if repeats > 1 and not experiment.shuffle:
        raise refusal("Without shuffling every repeat would be the same. Shuffle, or use 1 repeat.")
    count = scheme.count(rows, size) * repeats
    sample = experiment.sample_splits
    if sample is not None and not 1 <= sample <= MAX_SPLITS:
        raise refusal(f"A sample holds 1 to {MAX_SPLITS:,} splits, not {sample:,}.")
    if scheme.exhaustive and sample is not None and sample < count:
        return Plan(scheme, size, rows, sample, experiment.seed, sampled=True)
    if count > max(MAX_SPLITS, len(rows)):
        found = f"{scheme.title} on {len(rows):,} rows has {count_text(count)} splits"
        too_many = f"{found}; the limit is {MAX_SPLITS:,}."
        if not scheme.exhaustive:
            raise refusal(f"{too_many} Use fewer repeats.")
        raise InputError(
            f"{too_many} Use k-fold, or a random sample of the splits (--sample-splits 1000).",
            "validation",
            ("Use a sample of 1,000 splits", {"sample_splits": 1000}),
        )
    return Plan(scheme, size, rows, count, experiment.seed, repeats, experiment.shuffle)


def count_text(count: int) -> str:
    if count >= UNCOUNTED:
        return "more than 1e+300"
    return f"{count:,}" if count < 10**15 else f"{count:.2g}"
