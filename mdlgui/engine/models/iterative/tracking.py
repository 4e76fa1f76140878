"""Keeping the History of a model that learns in steps."""

import math
import time
from collections.abc import Callable

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.fitting.model import History

TRACKED_ROWS = 2500  # measuring all of MNIST after each epoch would take half as long as the training
SHOW_EVERY = 0.1  # seconds


class Tracker:
    """The losses on the training and the watched rows, or on a fixed sample if they are many."""

    def __init__(self, x: Array, y: Array, watch: tuple[Array, Array] | None) -> None:
        self.rows = tracked_rows(x, y)
        self._watched = None if watch is None or not len(watch[1]) else tracked_rows(*watch)
        self._shown = -math.inf
        self.restart()

    def restart(self) -> None:
        """Begin another model's History on the same rows."""
        self._train: list[Array | float] = []
        self._validation: list[Array | float] = []

    def record(self, loss: Callable[[Array, Array], Array | float], train: float | None = None) -> None:
        """`loss(x, y)` is a mean over rows, for one model or several. `train` is its value, if known."""
        self._train.append(loss(*self.rows) if train is None else train)
        if self._watched is not None:
            self._validation.append(loss(*self._watched))

    def history(self, step: str, loss: str, model: int | None = None) -> History:
        """The first entry is the loss after one step."""
        train, validation = (
            np.array(losses if model is None else [np.asarray(each)[model] for each in losses], float)
            for losses in (self._train, self._validation)
        )
        return History(step, loss, train, None if self._watched is None else validation)

    def due(self) -> bool:
        """Whether it is time to show the half-trained model again."""
        if (now := time.perf_counter()) - self._shown < SHOW_EVERY:
            return False
        self._shown = now
        return True


def tracked_rows(x: Array, y: Array) -> tuple[Array, Array]:
    """The rows on which a History measures its loss."""
    if len(x) <= TRACKED_ROWS:
        return x, y
    rows = np.random.default_rng(0).choice(len(x), TRACKED_ROWS, replace=False)
    return x[rows], y[rows]
