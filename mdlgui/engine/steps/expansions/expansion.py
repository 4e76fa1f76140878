"""What the steps for dates, texts and large categories share: each replaces a column where it stands."""

from abc import abstractmethod
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.data.dataset import Dataset, Form, Input
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.step import Step


@dataclass(frozen=True, eq=False)
class Expansion(Step):
    """It acts on the inputs of one `form`, which are the columns at `places`, and copies the others."""

    form: ClassVar[Form]
    places: tuple[int, ...]

    @classmethod
    def wanted(cls, params: Params, data: Dataset) -> bool:
        return any(item.form == cls.form for item in data.inputs)

    @classmethod
    def places_in(cls, columns: Columns) -> tuple[int, ...]:
        return tuple(place for place, item in enumerate(columns.quantities) if item.form == cls.form)

    @abstractmethod
    def expand(self, index: int, values: Array) -> Array:
        """(rows, new columns) from the (rows,) values at `places[index]`."""

    @abstractmethod
    def quantities(self, index: int, item: Input) -> list[Input]:
        """What those new columns stand for."""

    def transform(self, x: Array) -> Array:
        blocks, done = [], 0
        for index, place in enumerate(self.places):
            blocks += [x[:, done:place], self.expand(index, x[:, place])]
            done = place + 1
        return np.hstack([*blocks, x[:, done:]])

    def describe(self, before: Columns) -> Columns:
        made = [[item] for item in before.quantities]
        for index, place in enumerate(self.places):
            made[place] = self.quantities(index, before.quantities[place])
        origin = np.repeat(before.origin, [len(items) for items in made])
        return Columns.made(chain.from_iterable(made), origin)
