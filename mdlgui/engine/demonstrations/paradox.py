"""What a network's weights cost at one fixed precision, epoch by epoch.

Every weight is rounded to a multiple of STEP. A value that a share p of the weights have costs −log₂ p
bits, so weights that are nearly all 0 are cheap. The labels are then coded under the rounded network.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.networks.model import NetworkModel, initial_network
from mdlgui.engine.models.networks.run import mean_loss
from mdlgui.engine.models.networks.trainer import Trainer

STEP, BITS_PER_WEIGHT = 1 / 32, 8
HIDDEN, DIGITS = 16, 10


@dataclass(frozen=True, eq=False)
class PricedNetwork:
    """`network` has its weights rounded."""

    network: NetworkModel
    model_bits: float
    data_bits: float
    accuracy: float

    @property
    def total(self) -> float:
        return self.model_bits + self.data_bits

    @property
    def estimate(self) -> int:
        """The lecture's stand-in for the model's bits, ‖w‖₁·B."""
        return round(BITS_PER_WEIGHT * float(np.abs(self.network.flat_weights()).sum()))

    @property
    def zero_share(self) -> float:
        return float(np.mean(self.network.flat_weights() == 0))


def entropy_bits(values: Array) -> float:
    counts = np.unique(values, return_counts=True)[1]
    return float(-(counts * np.log2(counts / len(values))).sum())


def priced(network: NetworkModel, x: Array, y: Array) -> PricedNetwork:
    def rounded(layers: tuple[Array, ...]) -> tuple[Array, ...]:
        return tuple(np.round(layer / STEP) * STEP for layer in layers)

    sent = replace(network, weights=rounded(network.weights), biases=rounded(network.biases))
    data_bits = len(y) * mean_loss(sent, x, y) / np.log(2)
    accuracy = float(np.mean(sent.scores(x).argmax(axis=1) == y))
    return PricedNetwork(sent, entropy_bits(sent.flat_weights()), float(data_bits), accuracy)


def learning(x: Array, y: Array, l1: float, epochs: int, monitor: Monitor) -> Iterator[PricedNetwork]:
    """Before learning and after each epoch, on (rows, pixels) from 0 to 1 and (rows,) digits."""
    network = initial_network(Training(x=x, y=y, classes=DIGITS, seed=0), HIDDEN)
    trainer = Trainer(network, l1=l1)
    yield priced(network, x, y)
    for epoch in range(epochs):
        trainer.epoch(x, y, monitor.part(epoch / epochs, (epoch + 1) / epochs))
        yield priced(trainer.network(), x, y)
