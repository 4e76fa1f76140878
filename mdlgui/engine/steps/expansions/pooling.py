"""A category with hundreds of levels keeps the common ones, and pools the rest as "other".

A level with a single row tells a model little that it could trust. It is scikit-learn's
OneHotEncoder(min_frequency=…, max_categories=…), and a level that training never saw is "other" too.
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Input
from mdlgui.engine.steps.expansions.expansion import Expansion
from mdlgui.engine.steps.impute import level_counts
from mdlgui.engine.steps.step import TrainingRows

FEWEST_ROWS, MOST_LEVELS = 2, 200
OTHER = "(other)"


def common_levels(category: Array) -> Array:
    """The ascending indices of the common levels among a category's (rows,) indices."""
    counts = level_counts(category)
    commonest = np.argsort(-counts, kind="stable")[:MOST_LEVELS]
    return np.sort(commonest[counts[commonest] >= FEWEST_ROWS])


@storable("pooling")
@dataclass(frozen=True, eq=False)
class Pooling(Expansion):
    """`kept` lists each category's common levels. "Other" comes before them, as level 0."""

    title = "the pooling of rare levels"
    form = "pooled"
    kept: tuple[tuple[int, ...], ...]

    @classmethod
    def learn(cls, rows: TrainingRows) -> "Pooling":
        places = cls.places_in(rows.columns)
        return Pooling(places, tuple(tuple(common_levels(rows.x[:, place]).tolist()) for place in places))

    def expand(self, index: int, values: Array) -> Array:
        kept = np.array(self.kept[index])
        pooled = np.where(np.isin(values, kept), np.searchsorted(kept, values) + 1, 0)
        return np.where(np.isnan(values), np.nan, pooled)[:, None]

    def quantities(self, index: int, item: Input) -> list[Input]:
        return [Input(item.name, (OTHER, *(item.levels[level] for level in self.kept[index])))]
