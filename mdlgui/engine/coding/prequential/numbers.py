"""Sending numbers prequentially.

Each target goes under Student's t about the model's prediction. Both ends work out its scale from the rows
so far, so no noise level is sent.

    regression on a basis   s√(1 + h), with s² = SSE / (n − k) and n − k degrees of freedom
    any other model         the root mean square of its errors on the block before
    until it has either     the first line for the constant model; the first three rows go with no model

While there are too few rows for a candidate's degree, it uses the largest degree that they allow. So all
degrees pay alike for the early rows, and differ only once the rows can tell them apart.

The best few of many inputs fit part of the noise, which makes s too small. So keeping some of p inputs adds
2 · keep · ln(p / keep) to k, as in Foster and George's risk inflation criterion (1994).
"""

import math
from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.exact import from_level, total
from mdlgui.engine.coding.prequential.learner import Block, Learner
from mdlgui.engine.coding.prequential.leverage import leverages
from mdlgui.engine.coding.prequential.student import (
    MOST_FREEDOM,
    Forecast,
    TransformedCells,
    read_cells,
    write_cells,
)
from mdlgui.engine.coding.residuals import read_residuals
from mdlgui.engine.coding.stream import Reader, Writer
from mdlgui.engine.coding.targets import read_evenly
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.regression.family import BasisFamily
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.steps import target_step_for

SPARE_ROWS = 2  # beyond a model's weights, to estimate the noise from
LEAST_SIZES = {"bases": 1, "knots": 2, "degree": 0, "keep": 1, "components": 1}  # in the order they give way
LEAST_NOISE = 0.05  # cells
FINEST_SHARE = 2.0**-34  # of the targets' range: anything finer would be the trainer's own rounding
WILDEST = 2.0**20  # ranges of the targets


def has_fine_blocks(family: Family) -> bool:
    return isinstance(family, BasisFamily)


def _searched(params: Params, inputs: int) -> float:
    """The degrees of freedom that choosing the inputs uses up."""
    kept = min(params.get("keep") or inputs, inputs)
    return 2 * kept * math.log(inputs / kept)


def _capped(params: Params, rows: int, inputs: int) -> Params:
    most = rows - 1 - SPARE_ROWS
    sizes = {name: max(most, least) for name, least in LEAST_SIZES.items() if params.get(name)}
    capped = {**params, **{name: min(params[name], size) for name, size in sizes.items()}}
    while (capped.get("keep") or 1) > 1 and min(capped["keep"], inputs) + _searched(capped, inputs) > most:
        capped["keep"] -= 1
    return capped


def _smaller(params: Params) -> Params | None:
    for name, least in LEAST_SIZES.items():
        if params.get(name) and params[name] > least:
            return {**params, name: params[name] - 1 - params[name] // 8}
    return None


class Forecaster:
    """Gives every candidate of a grid a Forecast for each block in turn. They share their target's step.

    It works on the model's scale: in cells, or else in the transformed target's units.
    """

    def __init__(self, learner: Learner, grid: Sequence[Params]) -> None:
        self.learner, self.grid = learner, grid
        self.possible = learner.alphabet.possible
        step = target_step_for(grid[0])
        self.target = None if step is None else TransformedCells(learner.alphabet, step)
        self.least_noise = max(LEAST_NOISE, FINEST_SHARE * len(self.possible))
        self.unit = learner.alphabet.unit  # of about the targets' spread
        self.model_unit = learner.alphabet.cell  # one step of this scale, in the units that the model fits
        if self.target is not None:
            self.least_noise *= float(self.target.slope_at(np.array(self.possible[-1])))
            self.unit = self.model_unit = 1.0
        self._predicted: dict[int, Array] = {}  # by place, for the block before

    def forecasts(self, block: Block, known: Array) -> Iterator[tuple[list[list[int]], Forecast]]:
        """Each Forecast comes with the places in the grid that share each of its models."""
        by_model = self._from_leverage if has_fine_blocks(self.learner.family) else self._from_past_errors
        left = set(range(len(self.grid)))
        for sharing, forecast in by_model(block, known):
            left.difference_update(*sharing)
            yield sharing, forecast
        if left:
            yield [sorted(left)], self._from_mean(block, known)

    def _of_cells(self, cells: Array) -> Array:
        if self.target is None:
            return cells
        return self.target.of_cells(np.maximum(cells, 0.25 - self.learner.alphabet.origin))

    def _of_predictions(self, predictions: Array) -> Array:
        return (
            self.learner.alphabet.in_cells(predictions)
            if self.target is None
            else self.target.step.transform(predictions)
        )

    def _from_mean(self, block: Block, known: Array) -> Forecast:
        rows, known = len(known), self._of_cells(known)
        mean = total(known) / rows
        noise = max(float(np.sqrt(total(np.square(known - mean)) / (rows - 1))), self.least_noise)
        location = np.full((1, len(block.rows)), mean)
        return self._rounded(location, np.array([[noise * np.sqrt(1 + 1 / rows)]]), np.array([rows - 1]))

    def _from_leverage(self, block: Block, known: Array) -> Iterator[tuple[list[list[int]], Forecast]]:
        learner, x = self.learner, self.learner.data.x
        fits, freedoms, sharing = self._largest_allowed(block, known)
        for batch, predictions in learner.outputs(dict(enumerate(fits)), block):
            models = [cast(BasisModel, fits[at].model) for at in batch]
            freedom = np.array([freedoms[at] for at in batch])
            noise = np.sqrt([model.squared_error for model in models] / freedom) / self.model_unit
            with np.errstate(all="ignore"):
                leverage = leverages([fits[at] for at in batch], x[block.sent], x[block.rows], block.monitor)
                scale = np.maximum(noise, self.least_noise)[:, None] * np.sqrt(1 + leverage)
            location = self._of_predictions(predictions)
            yield [sharing[at] for at in batch], self._rounded(location, scale, freedom)

    def _largest_allowed(
        self, block: Block, known: Array
    ) -> tuple[list[Pipeline], list[float], list[list[int]]]:
        """Distinct fits that leave SPARE_ROWS, their degrees of freedom, and the places they stand for."""
        fits, freedoms, sharing = [], [], []
        inputs = len(self.learner.data.inputs)
        waiting = {position: _capped(params, len(known), inputs) for position, params in enumerate(self.grid)}
        while waiting:
            alike: dict[tuple[object, ...], list[int]] = {}
            for position, params in waiting.items():
                alike.setdefault(tuple(params.values()), []).append(position)
            grid = [waiting[positions[0]] for positions in alike.values()]
            trained, waiting = self.learner.train(grid, block, known), {}
            for at, positions in enumerate(alike.values()):
                count = cast(BasisModel, trained[at].model).parameter_count if at in trained else np.inf
                freedom = len(known) - count - _searched(grid[at], inputs)
                if freedom >= SPARE_ROWS - 1e-6:
                    fits.append(trained[at])
                    freedoms.append(freedom)
                    sharing.append(positions)
                elif smaller := _smaller(grid[at]):
                    waiting |= dict.fromkeys(positions, smaller)
        return fits, freedoms, sharing

    def _from_past_errors(self, block: Block, known: Array) -> Iterator[tuple[list[list[int]], Forecast]]:
        learner, before, self._predicted = self.learner, self._predicted, {}
        for positions, predictions in learner.outputs(learner.train(self.grid, block, known), block):
            low, high = self._of_cells(np.array([self.possible[0], self.possible[-1]]))
            within_range = np.fmin(np.fmax(self._of_predictions(predictions), low), high)
            self._predicted.update(zip(positions, within_range, strict=True))
            if tried := [position for position in positions if position in before]:
                earlier = np.array([before[position] for position in tried])
                errors = earlier - self._of_cells(known[-earlier.shape[1] :])
                noise = np.maximum(np.sqrt(np.square(errors).mean(axis=1)), self.least_noise)
                location = np.array([self._predicted[position] for position in tried])
                freedom = np.full(len(tried), errors.shape[1])
                yield [[position] for position in tried], self._rounded(location, noise[:, None], freedom)

    def _rounded(self, location: Array, scale: Array, freedom: Array) -> Forecast:
        """Coarsely, so that the last digits of the training do not reach the coder."""
        unit = self.unit
        farthest = WILDEST * unit
        levels = np.rint(8 * np.log2(np.fmin(scale, farthest) / unit)).astype(np.int64)
        scale = np.broadcast_to(unit * from_level(levels), location.shape)
        # The grain is no simple fraction, or a mean of whole numbers could fall exactly between two steps.
        grain = scale / (10 * np.pi)
        location = np.rint(np.fmin(np.fmax(location, -farthest), farthest) / grain) * grain
        even = np.clip(2 * np.floor(freedom / 2 + 1e-6), 2, MOST_FREEDOM)
        return Forecast(location, scale, even[:, None], self.possible, self.target)


def write_numbers(
    writers: Sequence[Writer], learner: Learner, grid: Sequence[Params], cells: Array, monitor: Monitor
) -> Array:
    """Only a single writer can be coding. Returns the (blocks, writers) bits."""
    forecaster, possible, by_block = Forecaster(learner, grid), learner.alphabet.possible, []
    for block in learner.blocks(monitor, has_fine_blocks(learner.family)):
        due = cells[block.rows]
        by_block.append(bits := np.full(len(grid), len(due) * math.log2(len(possible))))
        if len(block.sent) <= SPARE_ROWS:
            writers[0].uncounted_uniforms(due - possible.start, np.full(len(due), len(possible)))
            continue
        for sharing, forecast in forecaster.forecasts(block, cells[block.sent]):
            for positions, length in zip(sharing, forecast.bits(due).tolist(), strict=True):
                bits[positions] = length
            if writers[0].coding:
                write_cells(writers[0], due, forecast)
    for writer, length in zip(writers, np.sum(by_block, axis=0).tolist(), strict=True):
        writer.begin("residuals")
        writer.count(length)
    return np.array(by_block)


def read_numbers(reader: Reader, learner: Learner, params: Params, monitor: Monitor) -> Array:
    forecaster, cells = Forecaster(learner, [params]), np.zeros(learner.data.rows, np.int64)
    for block in learner.blocks(monitor, has_fine_blocks(learner.family)):
        if len(block.sent) <= SPARE_ROWS:
            cells[block.rows] = read_evenly(reader, len(block.rows), learner.alphabet.possible)
        else:
            ((_, forecast),) = forecaster.forecasts(block, cells[block.sent])
            cells[block.rows] = read_cells(reader, forecast)
    return cells


def read_numbers_of_version_1(reader: Reader, learner: Learner, params: Params, monitor: Monitor) -> Array:
    """There each block has a flag, and then goes under a Gaussian whose σ is sent, or with no model."""
    possible, cells = learner.alphabet.read_range(reader), np.zeros(learner.data.rows, np.int64)
    low, high = possible[0], possible[-1]
    grain = 2.0 ** max((high - low).bit_length() + np.log2(FINEST_SHARE), -4)
    for block in learner.blocks(monitor):
        if not reader.flag():
            cells[block.rows] = read_evenly(reader, len(block.rows), possible)
            continue
        fits = learner.train([params], block, cells[block.sent])
        reader.require(fits)
        ((_, predictions),) = learner.outputs(fits, block)
        predicted = np.fmin(np.fmax(learner.alphabet.in_cells(predictions[0]), low), high)
        cells[block.rows] = read_residuals(reader, np.rint(predicted / grain) * grain)
        reader.require(low <= cells[block.rows].min() <= cells[block.rows].max() <= high)
    return cells
