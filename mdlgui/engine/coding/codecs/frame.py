"""The inputs as sender and receiver both prepare them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.exact import total
from mdlgui.engine.coding.stream import VERSION, Reader, Writer
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.steps.scale import Preprocessor, learn_preprocessor, scaling_from

SCALES: tuple[Scale, ...] = ("none", "standard", "minmax", "pixels")
BLOCK_ROWS = 512


@dataclass(frozen=True, eq=False)
class Frame:
    """`kept` is (inputs,) bool. Means and scales are not sent, as the receiver has the inputs."""

    data: Dataset
    scale: Scale
    kept: Array
    version: int = VERSION

    @cached_property
    def preprocessor(self) -> Preprocessor:
        """`learn_preprocessor`'s, but for the rounding of its sums, which here have a fixed order."""
        x = self.data.x
        plain = learn_preprocessor(x, self.data.inputs, "none")
        low = high = mean = deviation = np.zeros(x.shape[1])
        if x.dtype != np.uint8 or self.scale in ("standard", "minmax"):
            mean, deviation = moments(x)
            low, high = (np.nan_to_num(pick.reduce(x, axis=0).astype(float)) for pick in (np.fmin, np.fmax))
        offset, spread = scaling_from(self.scale, low, high, mean, deviation)
        numeric = plain.level < 0
        return replace(
            plain,
            fill=np.where(numeric, mean[plain.source], plain.fill),
            offset=np.where(numeric, offset[plain.source], 0.0),
            spread=np.where(numeric, spread[plain.source], 1.0),
        ).restricted(np.flatnonzero(self.kept[plain.source]))

    @cached_property
    def x(self) -> Array:
        """(rows, prepared columns)."""
        return self.preprocessor.transform(self.data.x)

    @property
    def image_shape(self) -> tuple[int, int] | None:
        return self.data.image_shape if self.kept.all() else None

    def write(self, writer: Writer) -> None:
        writer.uniform(SCALES.index(self.scale), len(SCALES))
        if len(self.kept) > 1:
            writer.subset(self.kept)

    @staticmethod
    def read(reader: Reader, data: Dataset) -> "Frame":
        scale, inputs = SCALES[reader.uniform(len(SCALES))], len(data.inputs)
        kept = reader.subset(inputs) if inputs > 1 else np.ones(1, bool)
        reader.require(kept.any())
        return Frame(data, scale, kept, reader.version)


def moments(x: Array, monitor: Monitor = SILENT) -> tuple[Array, Array]:
    """Each column's mean and standard deviation, with the mean in place of its gaps."""

    def summed(term: Callable[[Array], Array]) -> Array:
        sums = np.zeros(x.shape[1])
        for start in range(0, len(x), BLOCK_ROWS):
            monitor.check()
            terms = term(x[start : start + BLOCK_ROWS])
            sums += total(np.where(np.isnan(terms), 0, terms), 0)
        return sums

    mean = summed(np.asarray) / np.maximum(len(x) - np.isnan(x).sum(axis=0), 1)
    return mean, np.sqrt(summed(lambda block: np.square(block - mean)) / len(x))
