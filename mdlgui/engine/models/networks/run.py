"""One training run, from which the networks for every epoch count and patience are taken."""

import math
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from threading import Lock

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.side_by_side import warm_up_blas
from mdlgui.engine.fitting.family import Failure, Training
from mdlgui.engine.models.class_outputs import among_present, log_loss, loss_of_guessing
from mdlgui.engine.models.iterative.tracking import Tracker
from mdlgui.engine.models.networks.model import (
    MAX_WEIGHTS,
    NetworkModel,
    initial_network,
    layer_sizes,
    weight_count,
)
from mdlgui.engine.models.networks.trainer import Trainer, automatic_batch

DIVERGED = Failure(
    "Training diverged: the loss grew instead of falling. Lower the learning rate, or scale the inputs."
)
STALLED = (
    "Training did not converge: the network fits its training rows worse than a constant guess does. "
    "Lower the learning rate, train for more epochs, or scale the inputs."
)

# A small network's step is dozens of numpy calls of a microsecond or two. Two threads would hand the
# interpreter back and forth at each of them, so they take turns at whole epochs.
SMALL_STEP, SHORT_EPOCH = 1_000_000, 200  # batch × weights; steps
_turn = Lock()


def epochs_of(params: Params, rows: int) -> int:
    """Left automatic, they are enough for 300 steps on the smallest tables and 2,800 on large ones."""
    if params["epochs"] is not None:
        return int(params["epochs"])
    steps = min(max(25 * math.sqrt(rows), 300), 2800)
    return max(round(steps / math.ceil(rows / (params["batch"] or automatic_batch(rows)))), 5)


def mean_loss(network: NetworkModel, x: Array, y: Array) -> float:
    """The log loss, or the mean squared error in the target's units."""
    with np.errstate(all="ignore"):
        if not len(network.present):
            return float(np.mean((network.outputs(x) - y) ** 2))
        x, y = among_present(x, y, network.present)
        return float(log_loss(network.scores(x).T, y) / len(y))


def train_networks(training: Training, grid: Sequence[Params]) -> list[NetworkModel | Failure]:
    """The entries of `grid` differ only in `epochs`, and in `patience` if all have one."""
    shared, x, y, stopping = grid[0], training.x, training.y, None
    if refusal := _refusal(training, shared):
        return [Failure(refusal)] * len(grid)
    wanted = [epochs_of(params, len(x)) for params in grid]
    if shared["patience"] is not None:
        aside, kept = _put_aside(training)
        x, y, stopping = x[kept], y[kept], (x[aside], y[aside])
    best = initial_network(training, shared["hidden"], shared["activation"])
    trainer = Trainer(best, training.seed, shared["rate"], shared["batch"], shared["l2"], shared["l1"])
    tracker = Tracker(x, y, training.watch)
    name = "log loss" if training.classes else "MSE"
    lowest, guess = math.inf, loss_of_guessing(y) if training.classes else float(y.var())
    ceiling = 100 * max(mean_loss(best, *tracker.rows), guess)

    batch = min(shared["batch"] or automatic_batch(len(x)), len(x))
    small = batch * best.parameter_count < SMALL_STEP and len(x) < batch * SHORT_EPOCH
    if not small:
        warm_up_blas()
    found: dict[int, NetworkModel | Failure] = {}
    longest = max(wanted)
    for epoch in range(longest + 1):
        if epoch:
            step = training.monitor.part((epoch - 1) / longest, epoch / longest)
            step = replace(step, text=", ".join(filter(None, (step.text, f"epoch {epoch} of {longest}"))))
            step.advance(0)
            with _turn if small else nullcontext():
                trainer.epoch(x, y, step)
            if trainer.diverged:
                break
            network = trainer.network()
            tracker.record(partial(mean_loss, network))
            if stopping is None:
                best = network
            elif (loss := mean_loss(network, *stopping)) < lowest:
                best, lowest = network, loss
            if training.show is not None and tracker.due():
                ahead = max((at for at in range(len(grid)) if at not in found), key=wanted.__getitem__)
                training.show(ahead, replace(network, history=tracker.history("epoch", name)))
        for at, params in enumerate(grid):
            if at not in found and (epoch == wanted[at] or epoch - best.epochs == params["patience"]):
                history = tracker.history("epoch", name)
                reached = history.train[best.epochs - 1] if best.epochs else 0.0
                caution = STALLED if reached > 1.1 * guess > 0 else ""
                found[at] = (
                    replace(best, history=history, caution=caution) if reached <= ceiling else DIVERGED
                )
        if len(found) == len(grid):
            break
    return [found.get(at, DIVERGED) for at in range(len(grid))]


def _refusal(training: Training, params: Params) -> str:
    rows, inputs = training.x.shape
    if (weights := weight_count(layer_sizes(inputs, params["hidden"], training.classes))) > MAX_WEIGHTS:
        return (
            f"This network has {weights:,} weights and the limit is {MAX_WEIGHTS:,}. Use fewer hidden units."
        )
    if params["patience"] is not None and rows < 10:
        return "Early stopping needs at least 10 training rows. Set patience to none."
    return ""


def _put_aside(training: Training) -> tuple[Array, Array]:
    """Every tenth row of a shuffled line-up by class, to judge when to stop, and then the others."""
    order = np.random.default_rng([training.seed, 2]).permutation(len(training.y))
    if training.classes:
        order = order[np.argsort(training.y[order], kind="stable")]
    return order[5::10], np.delete(order, slice(5, None, 10))
