"""Training a network by Adam on mini-batches, an epoch at a time, from any weights and on any rows."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.models.class_outputs import among_present, log_loss_slopes
from mdlgui.engine.models.iterative.penalties import shrink_towards_zero
from mdlgui.engine.models.networks.activations import ACTIVATIONS
from mdlgui.engine.models.networks.model import NetworkModel, activations

MOMENTUM, MEMORY = 0.9, 0.999  # Adam's β₁ and β₂
WIDE_LAYER = 30_000  # weights
NEGLIGIBLE = 0.01
HALF_RATE_STEP = 1400
LOWEST_RATE_SHARE = 0.05


def automatic_batch(rows: int) -> int:
    return int(np.clip(2 ** round(math.log2(rows) / 2 + 1), 32, 256))


def automatic_rate(network: NetworkModel) -> float:
    """Adam moves every weight by about the rate, so a unit with many inputs needs a lower one."""
    return min(0.01, 0.14 / math.sqrt(max(map(len, network.weights))))


def rate_share(step: int) -> float:
    """The schedule. It knows nothing of how long training will last, so a run holds every shorter one."""
    return max(1 / (1 + (step / HALF_RATE_STEP) ** 4), LOWEST_RATE_SHARE)


def backpropagate(
    weights: Sequence[Array],
    biases: Sequence[Array],
    x: Array,
    y: Array,
    into: Sequence[Array],
    activation: str = "relu",
) -> None:
    """Write the gradient of the mean loss `into` arrays shaped as (*weights, *biases).

    The loss is the log loss if `y` holds integers, and otherwise half the squared error.
    """
    used: Array | slice = slice(None)
    wide = weights[0].size >= WIDE_LAYER
    if wide and (lit := x.any(axis=0)).mean() < 0.85:
        # A third of MNIST's pixels are dark in every image of a batch, and need no arithmetic.
        used = np.flatnonzero(lit)
        x, weights = x.take(used, axis=1, mode="wrap"), (weights[0][used], *weights[1:])
        into[0].fill(0)
    *layers, scores = activations(weights, biases, x, activation)
    slopes = scores - y[:, None] if y.dtype.kind == "f" else log_loss_slopes(scores.T, y).T
    slopes /= len(x)
    if wide:
        # Most rows are soon learned so well that they add next to nothing. Those left out here hold
        # under 1% of the batch's error between them, which is far less than its sampling noise.
        errors = np.abs(slopes).sum(axis=1)
        if len(rows := np.flatnonzero(~(errors < NEGLIGIBLE * errors.mean()))) < 0.85 * len(x):
            slopes, layers = slopes[rows], [layer[rows] for layer in layers]
    for position in reversed(range(len(weights))):
        np.add.reduce(slopes, axis=0, out=into[len(weights) + position])
        if position:
            np.matmul(layers[position].T, slopes, out=into[position])
            slopes = slopes @ weights[position].T
            slopes *= ACTIVATIONS[activation].slope(layers[position])
    into[0][used] = layers[0].T @ slopes


class Trainer:
    """Minimises Σ loss + (l2 / 2)‖w‖² + l1‖w‖₁, or for numbers Σ(t − y)² + l2‖w‖² + l1‖w‖₁.

    It starts from the weights of `network`, which it leaves unchanged. Each `epoch` may be given other
    rows, such as a growing prefix; the sum is over those. `steps` is the clock of the rate's schedule.
    """

    def __init__(
        self,
        network: NetworkModel,
        seed: int = 0,
        rate: float | None = None,
        batch: int | None = None,
        l2: float = 0.0,
        l1: float = 0.0,
    ) -> None:
        self._start, self._random = network, np.random.default_rng([seed, 1])
        self.rate, self.batch = automatic_rate(network) if rate is None else rate, batch
        self.l2, self.l1 = l2, l1 if len(network.present) else l1 / 2
        self.steps, self.epochs = 0, network.epochs
        # One flat array each, so that Adam takes the same few numpy calls however many layers there are.
        self._values = network.flat_weights().astype(np.float32)
        self._gradient, self._mean, self._square = np.zeros((3, len(self._values)), np.float32)
        self._parts, self._gradients = self._layered(self._values), self._layered(self._gradient)
        self._piece = network.rows_at_once
        self._penalised = slice(sum(weight.size for weight in network.weights))
        self._signs = np.sign(self._values[self._penalised])

    @property
    def diverged(self) -> bool:
        return not (np.isfinite(self._values).all() and np.isfinite(self._square).all())

    def network(self) -> NetworkModel:
        """A copy of the present state."""
        parts, depth = self._layered(self._values.copy()), len(self._start.weights)
        return replace(
            self._start, weights=parts[:depth], biases=parts[depth:], epochs=self.epochs, history=None
        )

    def epoch(self, x: Array, y: Array, monitor: Monitor = SILENT) -> None:
        """One pass in random order over (rows, prepared inputs) and their class indices or numbers."""
        start = self._start
        if len(start.present):
            x, y = among_present(x, y, start.present)
        else:
            y = ((y - start.target_offset) / start.target_spread).astype(np.float32)
        order, size = self._random.permutation(len(x)), self.batch or automatic_batch(len(x))
        count = -(-len(x) // size)
        with np.errstate(all="ignore"):
            for number in range(count):
                if number % 32 == 31:
                    monitor.advance(number / count)
                # Batches of even size: a last one of a few rows would end the epoch on a wild step.
                self._find_gradient(x, y, order[number::count], monitor)
                self._step(len(x))
        self.epochs += 1

    def _find_gradient(self, x: Array, y: Array, rows: Array, monitor: Monitor) -> None:
        monitor.check()
        if len(rows) > self._piece:  # too long for one call that cannot be stopped
            total = np.zeros_like(self._gradient)
            for piece in np.array_split(rows, -(-len(rows) // self._piece)):
                self._find_gradient(x, y, piece, monitor)
                total += self._gradient * (len(piece) / len(rows))
            self._gradient[:] = total
            return
        batch, depth = x.take(rows, axis=0).astype(np.float32, copy=False), len(self._start.weights)
        weights, biases = self._parts[:depth], self._parts[depth:]
        backpropagate(weights, biases, batch, y[rows], self._gradients, self._start.activation)

    def _layered(self, flat: Array) -> tuple[Array, ...]:
        parts, at = [], 0
        for like in (*self._start.weights, *self._start.biases):
            parts.append(flat[at : at + like.size].reshape(like.shape))
            at += like.size
        return tuple(parts)

    def _step(self, rows: int) -> None:
        """Adam, with its two averages kept as plain decaying sums, then the penalties' proximal step."""
        self.steps += 1
        work, mean, square = self._gradient, self._mean, self._square
        mean *= MOMENTUM
        mean += work
        square *= MEMORY
        square += np.square(work, out=work)
        if self.steps % 64 == 1:
            # Values that get no gradient would decay into subnormal numbers, which are very slow.
            mean *= np.abs(mean) > 1e-25
            self._values *= ~(np.abs(self._values) < 1e-25)
            np.maximum(square, 1e-14, out=square)
        rate = self.rate * rate_share(self.steps) * math.sqrt((1 - MEMORY**self.steps) / (1 - MEMORY))
        to_mean = (1 - MOMENTUM) / (1 - MOMENTUM**self.steps)
        np.divide(rate * to_mean, np.sqrt(square, out=work), out=work)
        if not (self.l1 or self.l2):
            self._values -= np.multiply(work, mean, out=work)
            return
        self._values -= work * mean
        weights, strides = self._values[self._penalised], work[self._penalised]
        if self.l1:
            shrink_towards_zero(weights, strides * (self.l1 / rows / to_mean), self._signs)
        if self.l2:
            strides *= self.l2 / rows / to_mean
            weights /= np.add(strides, 1, out=strides)
