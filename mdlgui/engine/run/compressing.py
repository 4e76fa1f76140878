"""Counting the prequential code of each kind's best candidate; `criteria/compression.py` has the idea.

It may take half as long as the run. Blocks grow faster where training is dear, and of a large table one
sample is sent. Those choices follow from forecasts and never from a clock, so every machine makes the same.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.side_by_side import WorkItem, side_by_side, workers_for
from mdlgui.engine.coding.preamble import origin_of
from mdlgui.engine.coding.prequential.learner import sending_order
from mdlgui.engine.coding.prequential.message import write_prequential
from mdlgui.engine.coding.prequential.schedule import Schedule
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.coding.stream import Writer
from mdlgui.engine.criteria.compression import Compression
from mdlgui.engine.data.assembly import draw_subsample
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.fitting.family import Cost, Family
from mdlgui.engine.fitting.shared_parameters import default_params
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.results import Results

SHARE_OF_RUN, LEAST_SECONDS = 0.5, 0.5
LONG_SECONDS, LONG_SHARE = 2.0, 0.1  # a long run takes a sample rather than half as long again
FINE, COARSE = 150, 200  # the growth from one block's end to the next, in percent
SAMPLES = (100_000, 50_000, 20_000, 10_000, 5_000, 2_000)
FIRST_SHARE = 128  # with classes, no model is trained on less than about this fraction of the rows


def kinds_at_their_best(results: Results) -> list[int]:
    """A candidate for each kind of model, the winner first."""
    losses, winner = results.losses("cv"), results.selected
    bests = (results.best_among(own) for own in results.kinds.values() if not own[winner])
    return [winner, *sorted((index for index in bests if index is not None), key=losses.item)]


def compress(results: Results, monitor: Monitor, publish: Callable[[Results], None] | None) -> Results:
    """Whoever is shown partial results need not wait for them, and so gets every kind, however slow."""
    indices = kinds_at_their_best(results)
    budget = max(SHARE_OF_RUN * results.seconds, LEAST_SECONDS)
    rows, growth = _plan(results, indices, min(budget, LONG_SECONDS + LONG_SHARE * results.seconds))
    costs = {index: _cost(results, index, rows, growth) for index in indices}
    if publish is None:
        costs = _affordable(costs, budget)
    sender, schedule = sender_and_schedule(results, rows, growth)
    sent = np.array(schedule.ends(rows)[1:])
    found = Compression(growth, sent, _without_model(sender, schedule, sent, monitor.quiet()))

    seconds, share = sum(cost.seconds for cost in costs.values()), 1 / len(costs)
    workers = workers_for(seconds, len(costs), max(cost.peak_bytes for cost in costs.values()))
    steps = [
        WorkItem(
            partial(_bits_so_far, results.family(at), results.candidates[at].params, sender, schedule),
            share,
            "counting bits",
        )
        for at in costs
    ]
    with closing(side_by_side(steps, monitor, workers)) as lengths:
        for index in costs:
            if publish is not None:
                publish(replace(results, compression=found))
            if (bits := next(lengths)) is not None:
                found = replace(found, lengths=found.lengths | {index: bits})
    return replace(results, compression=found)


def _without_model(sender: Sender, schedule: Schedule, sent: Array, monitor: Monitor) -> Array:
    """(blocks,) the bits so far, if the inputs are ignored.

    Learning a number's mean and spread on the way takes about ten bits fewer than stating them. Every model
    gains that, even on pure noise, so none gets the credit for it.
    """
    symbols = sender.symbols[sending_order(len(sender.symbols), sender.seed, schedule)]
    stated, family = np.array([sender.plain_bits(symbols[:end]) for end in sent]), FAMILIES["polynomial"]
    if sender.data.classes:
        return stated
    learned = _bits_so_far(family, default_params(family) | {"degree": 0}, sender, schedule, monitor)
    return stated if learned is None else np.minimum(stated, learned)


def _bits_so_far(
    family: Family, params: Params, sender: Sender, schedule: Schedule, monitor: Monitor
) -> Array | None:
    try:
        by_block = write_prequential([Writer()], sender, family, [params], monitor, schedule)[0]
    except InputError:
        return None
    return np.cumsum(by_block) if np.isfinite(by_block).all() else None


def _plan(results: Results, indices: Sequence[int], budget: float) -> tuple[int, int]:
    """The most rows, and then the smallest growth, that all kinds can afford together."""
    rows = min(results.data.rows, SAMPLES[0])
    plans = [(rows, FINE), (rows, COARSE), *((sample, COARSE) for sample in SAMPLES if 1.5 * sample < rows)]
    for plan in plans[:-1]:
        if sum(_cost(results, index, *plan).seconds for index in indices) <= budget:
            return plan
    return plans[-1]


def _cost(results: Results, index: int, rows: int, growth: int) -> Cost:
    shape, grid = replace(shape_of(results.data), replayed=True), [results.candidates[index].params]
    trained_on = _schedule(results.data, rows, growth).ends(rows)[1:-1]
    costs = [results.family(index).cost(replace(shape, rows=known), grid, 0) for known in trained_on]
    return Cost(sum(cost.seconds for cost in costs), max((cost.peak_bytes for cost in costs), default=0))


def _affordable(costs: dict[int, Cost], budget: float) -> dict[int, Cost]:
    """The winner whatever it costs, and then each of the others for which there is time left."""
    kept: dict[int, Cost] = {}
    for index, cost in costs.items():
        if not kept or cost.seconds <= max(budget, 0.02):
            kept[index] = cost
            budget -= cost.seconds
    return kept


def _schedule(data: Dataset, rows: int, growth: int) -> Schedule:
    """Numbers begin with three rows, since a model's noise is judged by the block before."""
    return Schedule(growth, max(4, rows // FIRST_SHARE) if data.classes else 3)


def sender_and_schedule(results: Results, rows: int, growth: int) -> tuple[Sender, Schedule]:
    """For so many of the run's rows. The same arguments give the same message."""
    seed = results.experiment.seed
    data = _sample(results.data, rows, seed)
    sender, schedule = Sender(results.experiment, data), _schedule(data, rows, growth)
    if results.experiment.order_by:
        rows_before = np.arange(rows)  # the Dataset is in the order of time
    elif data.groups is not None:
        _, group_of, sizes = np.unique(data.groups, return_inverse=True, return_counts=True)
        turns = np.random.RandomState(seed).permutation(len(sizes))
        rows_before = (np.cumsum(sizes[turns]) - sizes[turns])[np.argsort(turns)][group_of]
    else:
        return sender, schedule
    return sender, schedule.listing(rows_before[np.argsort(data.source_rows)])


def _sample(data: Dataset, rows: int, seed: int) -> Dataset:
    """The rows that a subsample of this size would have drawn, which is how a message names them."""
    if rows == data.rows:
        return data
    origin = origin_of(data)
    pool = origin.rows - len(origin.blank) - len(origin.aside)
    drawn = np.searchsorted(draw_subsample(pool, data.rows, seed), draw_subsample(pool, rows, seed))
    return replace(data.take(np.sort(np.argsort(data.source_rows)[drawn])), origin=data.origin)
