"""The inputs as sender and receiver both prepare them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.exact import total
from mdlgui.engine.coding.stream import VERSION, Reader, Writer
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.impute import Impute
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.preparation import Preparation, learn_preparation
from mdlgui.engine.steps.reach import Reach
from mdlgui.engine.steps.scale import Rescale, scaling_from
from mdlgui.engine.steps.select import KeepColumns

SCALES: tuple[Scale, ...] = ("none", "standard", "minmax", "pixels")
BLOCK_ROWS = 512
FRAME_STEPS = (Reach, Impute, Rescale, OneHotEncoding, KeepColumns)  # both ends work these out exactly


@dataclass(frozen=True, eq=False)
class Frame:
    """`kept` is (inputs,) bool. Means and scales are not sent, as the receiver has the inputs."""

    data: Dataset
    scale: Scale
    kept: Array
    version: int = VERSION

    @cached_property
    def preparation(self) -> Preparation:
        """`learn_preparation`'s, but for the rounding of its sums, which here have a fixed order."""
        x, inputs = self.data.x, Columns.of(self.data.inputs)
        imputing, _, *encoding = learn_preparation(self.data, "none")[0].steps
        assert isinstance(imputing, Impute)
        low = high = mean = deviation = np.zeros(x.shape[1])
        if x.dtype != np.uint8 or self.scale in ("standard", "minmax"):
            mean, deviation = moments(x)
            low, high = (np.nan_to_num(pick.reduce(x, axis=0).astype(float)) for pick in (np.fmin, np.fmax))
        imputing = Impute(np.where(inputs.categorical, imputing.fill, mean))
        scaling = Rescale.of_numbers(*scaling_from(self.scale, low, high, mean, deviation), inputs)
        whole = Preparation(self.data.inputs, (imputing, scaling, *encoding))
        return (
            whole
            if self.kept.all()
            else whole.then(KeepColumns(np.flatnonzero(self.kept[whole.columns.source])))
        )

    @property
    def columns(self) -> Columns:
        return self.preparation.columns

    @cached_property
    def x(self) -> Array:
        """(rows, prepared columns)."""
        return self.preparation.transform(self.data.x)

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
