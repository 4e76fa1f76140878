"""The way from a table's inputs to the columns that a model sees: its input steps, one after another."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import TypeVar

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.data.prepared import CompactRows
from mdlgui.engine.experiment import Scale
from mdlgui.engine.steps import INPUT_STEPS
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.components import Components
from mdlgui.engine.steps.expansions.words import Words
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.step import Step, TrainingRows

S = TypeVar("S", bound=Step)


@storable("preparation")
@dataclass(frozen=True, eq=False)
class Preparation:
    inputs: tuple[Input, ...]
    steps: tuple[Step, ...]

    @cached_property
    def columns(self) -> Columns:
        columns = Columns.of(self.inputs)
        for step in self.steps:
            columns = step.describe(columns)
        return columns

    @property
    def key(self) -> Hashable:
        """Equal for two that give the same columns."""
        return tuple(step.key for step in self.steps)

    def transform(self, x: Array) -> Array:
        """(rows, inputs) in the file's units to a new (rows, columns) array, in float32 for images."""
        for step in self.steps:
            x = step.transform(x)
        return x

    def compact(self, x: Array) -> CompactRows:
        """The same rows, where possible without ever making a column for each level."""
        *earlier, last = self.steps
        if not isinstance(last, OneHotEncoding):
            return CompactRows.of(self.transform(x), self.columns.one_hot)
        return last.compact(Preparation(self.inputs, tuple(earlier)).transform(x))

    def step(self, kind: type[S]) -> S | None:
        return next((step for step in self.steps if isinstance(step, kind)), None)

    def before(self, kind: type[Step] | tuple[type[Step], ...]) -> "Preparation":
        """The steps up to the first of this kind, or all if there is none."""
        earlier = tuple(takewhile(lambda step: not isinstance(step, kind), self.steps))
        return self if len(earlier) == len(self.steps) else Preparation(self.inputs, earlier)

    def then(self, step: Step) -> "Preparation":
        return Preparation(self.inputs, (*self.steps, step))

    def with_texts(self, inputs: tuple[Input, ...]) -> "Preparation":
        """The same steps, for new rows whose texts are the levels of these `inputs`."""
        texts = tuple(item.levels for item in inputs if item.form == "text")
        steps = (replace(step, texts=texts) if isinstance(step, Words) else step for step in self.steps)
        return Preparation(inputs, tuple(steps))

    def kept_inputs(self) -> Array:
        """The indices of the table's inputs that reach the model."""
        origin = self.before(Components).columns.origin
        return np.arange(len(self.inputs)) if (origin < 0).any() else np.unique(origin)

    def unseen_levels(self, x: Array) -> Array:
        """(rows, inputs) bool: the cells that reach the model with a level that no training row had."""
        unseen = np.zeros(x.shape, bool)
        if (encoding := self.step(OneHotEncoding)) is not None:
            earlier = self.before(OneHotEncoding)
            rows = encoding.compact(earlier.transform(x))
            origins = earlier.columns.origin[[encoding.source[start] for start, _ in rows.one_hot]]
            np.logical_or.at(unseen.T, origins, rows.levels.T < 0)  # a date has several categories
        return unseen & np.isin(np.arange(x.shape[1]), self.kept_inputs())


def learn_preparation(
    data: Dataset, scale: Scale, params: Params | None = None
) -> tuple[Preparation, CompactRows]:
    """The INPUT_STEPS that a candidate takes, learned from these rows, and the rows after them."""
    params = params or {}
    rows = TrainingRows(data.x, data.y, len(data.classes), Columns.of(data.inputs), scale, params)
    steps: list[Step] = []
    for kind in INPUT_STEPS:
        if kind.wanted(params, data):
            steps.append(step := kind.learn(rows))
            if isinstance(step, OneHotEncoding):  # the last step, whose columns may be too many to hold
                return Preparation(data.inputs, tuple(steps)), step.compact(rows.x)
            rows = replace(rows, x=step.transform(rows.x), columns=step.describe(rows.columns))
    return Preparation(data.inputs, tuple(steps)), CompactRows.of(rows.x, ())


def transformed(preparations: Iterable[Preparation], x: Array) -> Iterator[Array]:
    """`x` after each preparation. The steps that one has in common with the one before are done once."""
    done: list[tuple[Step, Array]] = []
    for preparation in preparations:
        pairs = zip(done, preparation.steps[:-1], strict=False)
        shared = sum(1 for _ in takewhile(lambda pair: pair[0][0] is pair[1], pairs))
        del done[shared:]
        for step in preparation.steps[shared:]:
            done.append((step, step.transform(done[-1][1] if done else x)))
        yield done[-1][1]
