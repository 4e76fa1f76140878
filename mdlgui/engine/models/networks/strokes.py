"""A network that sees an image as strokes: how much edge runs in each direction around each place.

The image is first set upright. Both steps are fixed, and are usual in reading handwriting. The decoder of
a code repeats them, so they use only sums of whole numbers and single rounded operations.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.family import Failure, Training
from mdlgui.engine.fitting.model import History, Model
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.models.networks.run import train_networks

DIRECTIONS, PLACES = 8, 5  # places along each side
STROKES = DIRECTIONS * PLACES * PLACES
WIDEST = 1024  # up to here a row's sums are exact in float32
BLOCK_PIXELS = 50_000
NO_IMAGES = Failure(
    f"The strokes view needs whole images up to {WIDEST:,} pixels wide, with their default scaling. "
    "Use view=plain."
)


def upright(images: Array) -> Array:
    """(images, height, width) whole numbers, each row slid sideways so that the ink stands centred."""
    count, height, width = images.shape
    down, across = np.arange(height, dtype=float), np.arange(width, dtype=float)
    ink, sideways = images.sum(axis=2, dtype=float), images @ across
    mass = np.maximum(ink.sum(axis=1), 1)
    row, column = ink @ down / mass, sideways.sum(axis=1) / mass
    # The slant is the slope of the least-squares line through the ink.
    slant = (sideways @ down / mass - row * column) / np.maximum(ink @ (down * down) / mass - row * row, 1)
    slide = (column - (width - 1) / 2)[:, None] + slant[:, None] * (down - row[:, None])
    slide = np.clip(slide, -width, width - 1)
    windows = sliding_window_view(np.pad(images, ((0, 0), (0, 0), (width, width))), width + 1, axis=2)
    taken = windows[np.arange(count)[:, None], np.arange(height), np.floor(slide).astype(int) + width]
    share = (slide - np.floor(slide)).astype(np.float32)[..., None]
    return np.asarray(np.rint(taken[..., :-1] + share * (taken[..., 1:] - taken[..., :-1])))


def _hills(size: int) -> Array:
    """(size, PLACES) overlapping whole weights, one hill about each place."""
    away = ((np.arange(size)[:, None] + 0.5) / size * (PLACES + 1) - np.arange(1, PLACES + 1)) / 1.3
    return np.asarray(np.rint(16 * np.square(np.maximum(1 - away * away, 0))), np.float32)


def edges(images: Array) -> Array:
    """(images, DIRECTIONS, PLACES, PLACES): Sobel's gradient, split between its two nearest directions.

    Direction 0 is brightness rising to the right, and each further one turns 45° downwards.
    """
    count, height, width = images.shape
    padded = np.pad(images, ((0, 0), (1, 1), (1, 1)))
    right, down = padded[:, :, 2:] - padded[:, :, :-2], padded[:, 2:] - padded[:, :-2]
    right = right[:, :-2] + 2 * right[:, 1:-1] + right[:, 2:]
    down = down[:, :, :-2] + 2 * down[:, :, 1:-1] + down[:, :, 2:]
    maps = np.empty((DIRECTIONS, count, height, width), np.float32)
    for quarter in range(4):
        maps[2 * quarter] = 2 * (right - np.abs(down))
        maps[2 * quarter + 1] = 3 * np.minimum(right, down)  # 3/2 stands for √2
        right, down = down, -right
    np.maximum(maps, 0, out=maps)
    rows = (maps.reshape(-1, width) @ _hills(width)).reshape(-1, height, PLACES).swapaxes(1, 2)
    pooled = rows.reshape(-1, height).astype(float) @ _hills(height)
    return np.asarray(pooled.reshape(DIRECTIONS, count, PLACES, PLACES).transpose(1, 0, 3, 2))


def strokes_of(x: Array, shape: tuple[int, int], monitor: Monitor = SILENT) -> Array:
    """(rows, STROKES) float32 with a mean square of 1 in each row, from pixels scaled to [0, 1]."""
    found, step = np.empty((len(x), STROKES), np.float32), BLOCK_PIXELS // x.shape[1] + 1
    for start in range(0, len(x), step):
        monitor.check()
        images = np.rint(np.clip(x[start : start + step], 0, 1) * 255).astype(np.float32)
        counts = edges(upright(images.reshape(-1, *shape))).reshape(-1, STROKES)
        found[start : start + step] = np.sqrt(counts * STROKES / np.maximum(counts.sum(axis=1)[:, None], 1))
    return found


@storable("stroke-network")
@dataclass(frozen=True, eq=False)
class StrokeNetwork:
    """`network` takes the strokes of an image less `centre`, their (STROKES,) mean over the training rows."""

    network: NetworkModel
    image_shape: tuple[int, int]
    centre: Array

    def outputs(self, x: Array) -> Array:
        return self.network.outputs(strokes_of(x, self.image_shape) - self.centre)

    @property
    def history(self) -> History | None:
        return self.network.history

    @property
    def caution(self) -> str:
        return self.network.caution

    @property
    def parameter_count(self) -> float:
        return self.network.parameter_count

    def flat_weights(self) -> Array:
        return self.network.flat_weights()

    def intercept_mask(self) -> Array:
        return self.network.intercept_mask()


def suits_strokes(x: Array, shape: tuple[int, int] | None) -> bool:
    return bool(shape is not None and shape[1] <= WIDEST and x.min() >= 0 and x.max() <= 1)


def train_in_view(training: Training, grid: Sequence[Params]) -> Sequence[Model | Failure]:
    """`train_networks`, for entries that share their `view`."""
    if grid[0]["view"] == "plain":
        return train_networks(training, grid)
    shape, watch, show = training.image_shape, training.watch, training.show
    if shape is None or not suits_strokes(training.x, shape):
        return [NO_IMAGES] * len(grid)
    x = strokes_of(training.x, shape, training.monitor)
    centre = x.mean(axis=0, dtype=float).astype(np.float32)

    def wrapped(network: Model) -> StrokeNetwork:
        assert isinstance(network, NetworkModel)
        return StrokeNetwork(network, shape, centre)

    seen = replace(
        training,
        x=x - centre,
        watch=watch and (strokes_of(watch[0], shape, training.monitor) - centre, watch[1]),
        show=show and (lambda position, network: show(position, wrapped(network))),
    )
    return [found if isinstance(found, Failure) else wrapped(found) for found in train_networks(seen, grid)]
