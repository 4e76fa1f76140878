"""Sending classes prequentially.

Each block goes under the model's probabilities, with a gain of its own. Where that would be longer, or no
model can be trained yet, it goes under the shares of the classes so far. One bit says which.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.labels import FARTHEST, read_labels, write_labels
from mdlgui.engine.coding.prequential.learner import Block, Learner
from mdlgui.engine.coding.stream import Reader, Writer, frequencies, symbol_bits
from mdlgui.engine.coding.targets import read_evenly

LEAST_PROBABILITY = 1e-6
SCORE_STEPS = 32  # per unit of log-probability


def _scores(
    learner: Learner, grid: Sequence[Params], block: Block, known: Array
) -> Iterator[tuple[int, Array]]:
    """Each place in the grid that has a model, with its rounded (rows, classes) scores."""
    for positions, outputs in learner.outputs(learner.train(grid, block, known), block):
        if not learner.family.probabilistic:
            # The gain makes probabilities of any scores. A class not yet seen is as unlikely as the worst.
            logits = np.array([learner.family.logits(own) for own in outputs])
            scores = np.fmax(logits, np.where(logits > -FARTHEST, logits, np.inf).min(axis=-1, keepdims=True))
        elif learner.schedule is None:
            scores = np.log(np.fmax(outputs, LEAST_PROBABILITY))
        else:
            # A pure leaf says "never", but n rows cannot show that anything is rarer than 1 in n.
            scores = np.log(np.fmax(outputs, 0) + 1 / len(known))
        yield from zip(positions, np.rint(scores * SCORE_STEPS) / SCORE_STEPS, strict=True)


def _shares(known: Array, classes: int) -> Array:
    return frequencies(np.bincount(known, minlength=classes) + 0.5)


def write_classes(
    writers: Sequence[Writer], learner: Learner, grid: Sequence[Params], labels: Array, monitor: Monitor
) -> Array:
    """Returns the (blocks, writers) bits."""
    so_far = [[writer.bits for writer in writers]]
    for block in learner.blocks(monitor):
        known, due = labels[block.sent], labels[block.rows]
        shares = _shares(known, learner.alphabet.classes)
        unmodelled = set(range(len(grid)))
        for position, scores in _scores(learner, grid, block, known):
            trial = Writer(monitor=block.monitor)
            write_labels(trial, due, scores)
            if trial.bits < symbol_bits(shares[due]).sum():
                unmodelled.remove(position)
                _write_modelled(writers[position], trial, due, scores)
        for position in unmodelled:
            writers[position].begin("noise level")
            writers[position].flag(False)
            writers[position].begin("residuals")
            writers[position].symbols(due, shares)
        so_far.append([writer.bits for writer in writers])
    return np.diff(so_far, axis=0)


def _write_modelled(writer: Writer, trial: Writer, labels: Array, scores: Array) -> None:
    writer.begin("noise level")
    writer.flag(True)
    if writer.coding:
        write_labels(writer, labels, scores)
        return
    for name, bits in trial.parts.items():
        writer.begin(name)
        writer.count(bits)


def read_classes(reader: Reader, learner: Learner, params: Params, monitor: Monitor) -> Array:
    labels, classes = np.zeros(learner.data.rows, np.int64), learner.alphabet.classes
    for block in learner.blocks(monitor):
        known = labels[block.sent]
        if reader.flag():
            found = dict(_scores(learner, [params], block, known))
            reader.require(found)
            labels[block.rows] = read_labels(reader, found[0])
        elif reader.version == 1:
            labels[block.rows] = read_evenly(reader, len(block.rows), range(classes))
        else:
            labels[block.rows] = reader.symbols(_shares(known, classes), len(block.rows))
    return labels
