"""Naive Bayes: each class's count, and its mean and spread for each number or counts for each category.

Every value goes in steps of its own standard error. Means and spreads are measured from those of all
rows, which the receiver knows, so an input that says nothing about the class costs two zeros.
"""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.codec import TRIES, Codec, SharedEncoding, Workload
from mdlgui.engine.coding.codecs.frame import Frame, moments
from mdlgui.engine.coding.codecs.hypothesis import (
    Hypothesis,
    Quantiser,
    quantise,
    read_step,
    step_size,
    write_step,
)
from mdlgui.engine.coding.exact import exp, log, total
from mdlgui.engine.coding.integers import read_integers, write_integers
from mdlgui.engine.coding.stream import Reader, Writer
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.naive_bayes import NaiveBayesModel

UNSEEN = 1 / 8  # the share of one step's count that a count of 0 stands for
WIDEST = 30.0  # a class's spread is within e^30 of the overall one
BLOCK_VALUES = 60_000


class _Columns:
    """What both ends know of the prepared columns: which are `levels`, and which are `numbers` that vary."""

    def __init__(self, frame: Frame, monitor: Monitor) -> None:
        self.frame, x, one_hot = frame, frame.x, frame.columns.level >= 0
        mean, deviation = moments(x, monitor)
        self.levels = np.flatnonzero(one_hot)
        self.numbers = np.flatnonzero(~one_hot & (deviation > 0) & (x != x[0]).any(axis=0))
        self.mean, self.deviation = mean[self.numbers], deviation[self.numbers]

    def errors(self, roots: Array, size: Array) -> Array:
        """(classes, 1) steps for a mean, in standard deviations, from the counts' quantised square roots."""
        return np.asarray(size / np.maximum(roots * size, 1)[:, None])

    def spreads(self, widths: Array, errors: Array) -> Array:
        return np.asarray(self.deviation * exp(np.clip(widths * errors, -WIDEST, WIDEST)))

    def scores(self, integers: list[Array], size: Array, x: Array, monitor: Monitor) -> Array:
        """(rows, classes) log joint probabilities, up to a constant."""
        roots, widths, shifts, seen = integers
        errors = self.errors(roots, size)
        spreads = self.spreads(widths, errors)
        means = self.mean + shifts * errors * spreads
        counts = np.square(seen.astype(float)) + UNSEEN
        for start, stop in np.searchsorted(self.levels, self.frame.columns.one_hot):
            counts[:, start:stop] /= total(counts[:, start:stop])[:, None]
        constants = total(np.column_stack([log(np.square(roots.astype(float)) + UNSEEN), -log(spreads)]))
        scores = np.tile(constants, (len(x), 1))
        step = BLOCK_VALUES // x.shape[1] + 1
        log_shares = log(counts)
        for start in range(0, len(x), step):
            monitor.check()
            block, found = x[start : start + step].astype(float), scores[start : start + step]
            numbers, levels = block[:, self.numbers], block[:, self.levels]
            for label in range(len(roots)):
                if len(self.numbers):
                    found[:, label] -= total(np.square((numbers - means[label]) / spreads[label])) / 2
                if len(self.levels):
                    found[:, label] += total(levels * log_shares[label])
        return scores


class BayesQuantiser(Quantiser):
    def __init__(self, frame: Frame, model: NaiveBayesModel, monitor: Monitor) -> None:
        self.frame, self.model, self.columns = frame, model, _Columns(frame, monitor)
        self.coarsest = int(np.log2(len(frame.x))) + 2
        self.precisions = range(self.coarsest + 5)

    def at(self, precision: int, monitor: Monitor) -> Hypothesis:
        model, columns, step = self.model, self.columns, self.coarsest - precision
        size, numbers = step_size(step), columns.numbers
        roots = quantise(np.sqrt(model.counts), size)
        errors = columns.errors(roots, size)
        spreads = np.sqrt(model.variance[:, numbers] + model.extra_variance)
        widths = quantise(np.log(spreads / columns.deviation), errors)
        shifts = quantise(model.mean[:, numbers] - columns.mean, errors * columns.spreads(widths, errors))
        seen = quantise(np.sqrt(model.level_probabilities()[:, columns.levels] * model.counts[:, None]), size)
        integers = [roots, widths, shifts, seen]

        def write(writer: Writer) -> None:
            writer.begin("weights")
            write_step(writer, step)
            for part in integers:
                if part.size:
                    write_integers(writer, part)

        def predict(x: Array, monitor: Monitor) -> Array:
            return columns.scores(integers, size, x, monitor)

        sent = np.concatenate([part.ravel() for part in integers])
        return Hypothesis(write, predict(self.frame.x, monitor), predict, sent, float(size))


def read_bayes(reader: Reader, frame: Frame, monitor: Monitor) -> Array:
    """The outputs of the model that comes next."""
    columns, classes, size = _Columns(frame, monitor), len(frame.data.classes), read_step(reader)
    reader.require(classes)
    integers = [read_integers(reader, classes)]
    for width in map(len, (columns.numbers, columns.numbers, columns.levels)):
        part = read_integers(reader, classes * width, (), monitor) if width else np.zeros(0, int)
        integers.append(part.reshape(classes, width))
    return columns.scores(integers, size, frame.x, monitor)


class BayesCodec(Codec[NaiveBayesModel]):
    def quantiser(
        self, model: NaiveBayesModel, fit: Pipeline, params: Params, shared: SharedEncoding
    ) -> Quantiser:
        return BayesQuantiser(shared.frame(fit), model, shared.monitor)

    def seconds(self, model: NaiveBayesModel, fit: Pipeline, workload: Workload) -> float:
        return TRIES * (2 * workload.counting + 4e-9 * workload.data.rows * model.mean.size)
