"""Generated data, whose true distribution is known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.table import Column, Table, Truth
from mdlgui.engine.experiment import GeneratorOptions
from mdlgui.engine.schemes import MAX_SEED

MAX_ROWS = 2_000_000
MAX_ORDER = 20
DECIMALS = 4  # values are recorded like measurements, which gives them a finite code length
LEAST_CLASS_NOISE = 0.02  # below it the grid of the Truth would miss the classes


@dataclass(frozen=True)
class Generator:
    """`draw(random, rows, noise, order)` gives the columns, target last, and their Truth."""

    title: str
    rows: int
    noise: float
    draw: Callable[[np.random.RandomState, int, float, int], tuple[tuple[Column, ...], Truth]]
    has_order: bool = False

    def table(self, options: GeneratorOptions) -> Table:
        rows = self.rows if options.rows is None else options.rows
        noise = self.noise if options.noise is None else options.noise
        if not 2 <= rows <= MAX_ROWS:
            raise InputError(f"Generated data has 2 to {MAX_ROWS:,} rows, not {rows:,}.")
        if not (0 <= noise <= 1e6 and 0 <= options.order <= MAX_ORDER and 0 <= options.seed <= MAX_SEED):
            raise InputError(
                f"Generated data needs a noise of 0 to 1e6, an order of 0 to {MAX_ORDER} "
                f"and a seed of 0 to {MAX_SEED}."
            )
        # The legacy stream is frozen, so a seed gives the same data with every numpy.
        columns, truth = self.draw(np.random.RandomState(options.seed), rows, noise, options.order)
        note = f"Generated: {rows:,} rows, noise {noise:g}, seed {options.seed}."
        return Table(self.title, columns, (note,), target=columns[-1].name, truth=truth)


def _numbers(name: str, values: Array) -> Column:
    return Column(name, "numeric", values.round(DECIMALS) + 0.0)


def _noisy_curve(
    curve: Callable[[Array], Array],
    low: float,
    high: float,
    random: np.random.RandomState,
    rows: int,
    noise: float,
) -> tuple[tuple[Column, ...], Truth]:
    # One point in each of `rows` equal cells: uniform overall, but with no large gaps.
    x = _numbers("x", low + (high - low) * (random.permutation(rows) + random.uniform(size=rows)) / rows)
    t = _numbers("t", curve(x.values) + noise * random.standard_normal(rows))
    nodes, weights = np.polynomial.legendre.leggauss(4)
    cells = 250
    grid = low + (high - low) * (np.arange(cells)[:, None] + (nodes + 1) / 2).ravel() / cells
    return (x, t), Truth(grid[:, None], np.tile(weights, cells) / (2 * cells), curve(grid), noise)


def _sine(
    random: np.random.RandomState, rows: int, noise: float, order: int
) -> tuple[tuple[Column, ...], Truth]:
    return _noisy_curve(lambda x: np.sin(2 * np.pi * x), 0, 1, random, rows, noise)


def _polynomial(
    random: np.random.RandomState, rows: int, noise: float, order: int
) -> tuple[tuple[Column, ...], Truth]:
    """Chebyshev weights of ±0.5 to ±1, so that the top order always shows."""
    weights = random.uniform(0.5, 1, order + 1) * random.choice([-1, 1], order + 1)
    return _noisy_curve(lambda x: np.polynomial.chebyshev.chebval(x, weights), -1, 1, random, rows, noise)


def _two_classes(
    centres: Array, random: np.random.RandomState, rows: int, noise: float
) -> tuple[tuple[Column, ...], Truth]:
    """Each class is an even mixture of round Gaussians about its `centres`, (2, components, 2)."""
    if noise < LEAST_CLASS_NOISE:
        raise InputError(f"Generated classes need a noise of at least {LEAST_CLASS_NOISE}.")
    labels = random.permutation(np.arange(rows) % 2).astype(np.int32)
    points = centres[labels, random.randint(centres.shape[1], size=rows)] + noise * random.standard_normal(
        (rows, 2)
    )
    axes = np.linspace(centres.min(axis=(0, 1)) - 4.5 * noise, centres.max(axis=(0, 1)) + 4.5 * noise, 160).T
    across, up = (np.exp(-0.5 * ((axes[d] - centres[..., d, None]) / noise) ** 2) for d in (0, 1))
    joint = np.einsum("kci,kcj->ijk", across, up).reshape(-1, 2)
    density = joint.sum(axis=1)
    used = density > 1e-5 * density.max()
    grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, 2)
    truth = Truth(grid[used], density[used] / density[used].sum(), joint[used] / density[used, None])
    classes = Column("class", "categorical", labels, ("A", "B"))
    return (_numbers("x1", points[:, 0]), _numbers("x2", points[:, 1]), classes), truth


def _gaussians(
    random: np.random.RandomState, rows: int, noise: float, order: int
) -> tuple[tuple[Column, ...], Truth]:
    return _two_classes(np.array([[[-1.0, -0.5]], [[1.0, 0.5]]]), random, rows, noise)


def _moons(
    random: np.random.RandomState, rows: int, noise: float, order: int
) -> tuple[tuple[Column, ...], Truth]:
    angles = np.linspace(0, np.pi, 100)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    return _two_classes(np.stack([arc, [1, 0.5] - arc]), random, rows, noise)


GENERATORS = {
    "sine": Generator("Noisy sine", 30, 0.25, _sine),
    "polynomial": Generator("Noisy polynomial", 60, 0.3, _polynomial, has_order=True),
    "gaussians": Generator("Two Gaussian classes", 200, 1.0, _gaussians),
    "moons": Generator("Two moons", 200, 0.3, _moons),
}
