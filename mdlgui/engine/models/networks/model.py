"""A fitted network."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.fitting.model import History
from mdlgui.engine.models.class_outputs import class_outputs, present_classes, score_count
from mdlgui.engine.models.networks.activations import ACTIVATIONS

MAX_WEIGHTS = 10_000_000


@storable("network")
@dataclass(frozen=True, eq=False)
class NetworkModel:
    """Layer i maps a to a @ weights[i] + biases[i], in float32; the `activation` follows all but the last.

    `present` is (classes,) bool, as for a LinearClassifier: the last layer has a score per class
    present, or one for two, and the outputs are their softmax. For numbers `present` is empty and the
    prediction is score * target_spread + target_offset. `epochs` is how long these weights were trained.
    """

    weights: tuple[Array, ...]
    biases: tuple[Array, ...]
    present: Array
    target_offset: float = 0.0
    target_spread: float = 1.0
    epochs: int = 0
    history: History | None = None
    caution: str = ""
    activation: str = "relu"

    def scores(self, x: Array) -> Array:
        """(rows, scores) from the last layer."""
        x, step = x.astype(np.float32, copy=False), self.rows_at_once
        blocks = (x[at : at + step] for at in range(0, max(len(x), 1), step))
        return np.concatenate(
            [activations(self.weights, self.biases, block, self.activation)[-1] for block in blocks]
        )

    @property
    def rows_at_once(self) -> int:
        """As many as go through the layers in a few hundredths of a second and a few megabytes."""
        weights, units = sum(weight.size for weight in self.weights), sum(map(len, self.biases))
        return max(min(1_000_000_000 // weights, 2_000_000 // units), 32)

    def outputs(self, x: Array) -> Array:
        scores = self.scores(x)
        if len(self.present):
            return class_outputs(scores.T.astype(x.dtype), self.present, probabilistic=True)
        return np.asarray(scores[:, 0].astype(float) * self.target_spread + self.target_offset)

    @property
    def parameter_count(self) -> float:
        """The biases, and the weights that are not zero."""
        return float(sum(map(np.count_nonzero, self.weights)) + sum(map(len, self.biases)))

    def flat_weights(self) -> Array:
        """The weights layer by layer, then the biases."""
        return np.concatenate([part.ravel() for part in (*self.weights, *self.biases)])

    def intercept_mask(self) -> Array:
        return np.repeat([False, True], [sum(w.size for w in self.weights), sum(map(len, self.biases))])


def activations(
    weights: Sequence[Array], biases: Sequence[Array], x: Array, activation: str = "relu"
) -> list[Array]:
    """The (rows, units) values of every layer: `x` first, the scores last."""
    layers = [x]
    for position, (weight, bias) in enumerate(zip(weights, biases, strict=True)):
        layer = layers[-1] @ weight
        layer += bias
        layers.append(layer if position == len(weights) - 1 else ACTIVATIONS[activation].bend(layer))
    return layers


def layer_sizes(inputs: int, hidden: int | str, classes: int) -> list[int]:
    """`hidden` is 256 or "64x32"."""
    return [inputs, *map(int, str(hidden).split("x")), score_count(classes)]


def weight_count(sizes: Sequence[int]) -> int:
    return sum(below * above for below, above in pairwise(sizes))


def initial_network(training: Training, hidden: int | str, activation: str = "relu") -> NetworkModel:
    """Glorot's uniform weights. Random biases spread the units' kinks over the inputs' range."""
    random = np.random.default_rng(training.seed)
    present = present_classes(training.y, training.classes) if training.classes else np.zeros(0, bool)
    weights, biases = [], []
    for below, above in pairwise(layer_sizes(training.x.shape[1], hidden, int(present.sum()))):
        bound = np.sqrt(6 / (below + above))
        weights.append(random.uniform(-bound, bound, (below, above)).astype(np.float32))
        biases.append(random.uniform(-bound, bound, above).astype(np.float32))
    if training.classes:
        return NetworkModel(tuple(weights), tuple(biases), present, activation=activation)
    offset, spread = float(training.y.mean()), float(training.y.std()) or 1.0
    return NetworkModel(tuple(weights), tuple(biases), present, offset, spread, activation=activation)
