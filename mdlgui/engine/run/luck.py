"""How much of the winner's lead is luck: bootstrap bias-corrected cross-validation.

Among a hundred candidates one scores well by chance, so the best validation score flatters the winner.
To measure by how much, repeat the choice without training anything:

1. Draw a bootstrap sample of the rows, and pick a candidate by the run's own rule, from its held-out
   predictions for them.
2. Score that pick on the rows that the sample missed, which had no say in the choice.

The mean of those scores is what picking the best really delivers (Tsamardinos, Greasidou and Borboudakis,
Machine Learning 107, 2018). The same samples tell how often each rival wins, and how often the pick beats
a guess that ignores the inputs.

Rows are drawn in up to 100 blocks, which keeps the work small. A row that was held out several times
stays in one block, and so does a group. On large runs the splits themselves are the blocks.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.one_thread import one_thread
from mdlgui.engine.fitting.cross_validation import held_out_outputs
from mdlgui.engine.run.choosing import tie_rank
from mdlgui.engine.run.finer_losses import (
    MANY_OUTPUTS,
    held_out_rows,
    row_losses,
    row_losses_of_guess,
    score_may_hide_skill,
)
from mdlgui.engine.run.results import Luck, Results
from mdlgui.engine.schemes.forward import Forward

SAMPLES = 400
BLOCKS, BLOCKS_IN_TIME = 100, 30
MOST_CANDIDATES = 200  # the best so many; the others would not win a sample


@dataclass(frozen=True, eq=False)
class _Blocks:
    """`all_statistics` is (blocks, contenders, sums): the `indices`, winner first, then the guesses.

    `finer` is (blocks, contenders) sums of any finer loss, and `sizes` the (blocks,) numbers of rows.
    """

    indices: list[int]
    all_statistics: Array
    value: Callable[[Array], Array]
    finer: Array | None = None
    sizes: Array | None = None


def with_luck(results: Results, monitor: Monitor, may_train: bool = True) -> Results:
    """Results that cross-validation chose for, with their Luck.

    A large run with only one or two splits has to train again for the predictions that it did not keep.
    """
    if results.luck is not None or "cv" not in results.choice or results.stage == "validating":
        return results
    with np.errstate(all="ignore"), one_thread():
        blocks = _blocks_of(results, monitor, may_train)
        if blocks is None or len(blocks.all_statistics) < 2:
            return results
        return replace(results, luck=_resampled(results, blocks))


def _resampled(results: Results, blocks: _Blocks) -> Luck:
    count, candidates = len(blocks.all_statistics), len(blocks.indices)
    random = np.random.default_rng(results.experiment.seed)
    drawn = random.integers(count, size=(SAMPLES, count)) + count * np.arange(SAMPLES)[:, None]
    times_drawn = np.bincount(drawn.ravel(), minlength=SAMPLES * count).reshape(SAMPLES, count)
    times_drawn = times_drawn[(times_drawn == 0).any(axis=1)]

    by_sum = np.ascontiguousarray(
        np.moveaxis(blocks.all_statistics, -1, 0)
    )  # so that a score reads each in one run

    def losses(weights: Array, contenders: Array | slice) -> Array:
        """(samples, contenders), from (samples, blocks) weights."""
        sums = weights.astype(float) @ by_sum[..., contenders]
        found = results.score.sign * blocks.value(np.moveaxis(sums, 0, -1))
        found[np.isnan(found)] = np.inf
        return found

    # The run's own rule picks. Giving ties to the winner would use the rows that were missed.
    ranks = [tie_rank(results.candidates[at]) for at in blocks.indices]
    order = np.array(sorted(range(candidates), key=ranks.__getitem__))
    inside, missed = losses(times_drawn, order), times_drawn == 0
    chosen = _least(inside)
    if blocks.finer is not None and results.weighs_finer_losses:
        chosen = _least(
            np.where(_least(inside, results.margin), times_drawn @ blocks.finer[:, order], np.inf)
        )
    picks = order[chosen.argmax(axis=1)]
    best_guess = candidates + int(losses(np.ones((1, count)), slice(candidates, None)).argmin())
    picked, place_of_pick = np.unique(picks, return_inverse=True)
    outside = losses(missed, np.array([0, best_guess, *picked]))
    of_pick = outside[np.arange(len(picks)), 2 + place_of_pick]
    of_winner, of_guess = losses(times_drawn, np.array([0, best_guess])).T
    scored = np.isfinite(outside[:, :2]).all(axis=1) & np.isfinite(of_winner + of_guess)
    if not scored.any():
        return Luck(0.0, 0.0, *np.zeros((2, len(results.candidates))))

    # Taken against the winner's loss on the same rows, most of the sampling noise cancels.
    excess = (of_pick - outside[:, 0])[scored]
    # A wild curve can miss one row by any amount, and one such sample must not outweigh the rest.
    perfect = -1.0 if results.score.higher_is_better else 0.0
    optimism = max(float(np.minimum(excess, outside[scored, 1] - perfect).mean()), 0.0)
    wins, level = np.zeros((2, len(results.candidates)))
    in_order = np.array(blocks.indices)[order]
    shares = chosen.astype(float)  # a tie is shared among the kinds, and then within each
    for kind in (own[in_order] for own in results.kinds.values()):
        shares[:, kind] /= np.maximum(chosen[:, kind].sum(axis=1, keepdims=True), 1)
    wins[in_order] = (shares / shares.sum(axis=1, keepdims=True)).mean(axis=0)
    level[in_order] = (inside <= inside[:, order == 0]).mean(axis=0)
    return Luck(
        optimism=optimism,
        beats_guessing=_share_ahead(of_winner[scored] + optimism, of_guess[scored]),
        wins=wins,
        level_with_winner=level,
        blocks=count,
        spread=float(of_winner[scored].std() * math.sqrt(count / (count - 1))),
        finer_beats_guessing=_ahead_by_finer_loss(blocks, times_drawn, picks)
        if score_may_hide_skill(results)
        else 0.0,
    )


def _least(losses: Array, margin: float = 0.0) -> Array:
    """(samples, contenders) bool: those within `margin` of each sample's least loss."""
    least = losses.min(axis=1, keepdims=True)
    return np.asarray(losses <= least + 1e-12 * np.abs(least) + margin)


def _share_ahead(own: Array, of_guess: Array) -> float:
    """The share of the samples in which its loss is the lower. A tie counts half."""
    tied = np.abs(own - of_guess) <= 1e-9 * np.abs(of_guess)
    return float(np.where(tied, 0.5, own < of_guess).mean())


def _ahead_by_finer_loss(blocks: _Blocks, times_drawn: Array, picks: Array) -> float:
    """The same test against guessing, by the finer loss."""
    if blocks.finer is None or blocks.sizes is None:
        return 0.0
    inside, outside = (
        weights @ blocks.finer / (weights @ blocks.sizes)[:, None]
        for weights in (times_drawn, times_drawn == 0)
    )
    optimism = max(float((outside[np.arange(len(picks)), picks] - outside[:, 0]).mean()), 0.0)
    return _share_ahead(inside[:, 0] + optimism, inside[:, len(blocks.indices)])


def _blocks_of(results: Results, monitor: Monitor, may_train: bool) -> _Blocks | None:
    losses = results.score.sign * results.finished_scores
    bests = map(results.best_of, range(len(results.sweeps)))
    leaders = [best for best in bests if best is not None and np.isfinite(losses[best])]
    ranked = np.argsort(losses, kind="stable")[:MOST_CANDIDATES]
    indices = list(dict.fromkeys([results.selected, *leaders, *ranked[np.isfinite(losses[ranked])].tolist()]))
    kept = {at: outputs for at in indices if (outputs := results.records[at].held_out) is not None}
    at_hand = len(kept) == len(indices)
    needs_rows = results.margin > 0 or score_may_hide_skill(results)
    small = at_hand and (needs_rows or sum(outputs.size for outputs in kept.values()) <= MANY_OUTPUTS)
    splits, baseline = results.scores.splits, results.baseline.splits
    if not small and splits is not None and baseline is not None and splits.shape[1] >= (5 if at_hand else 3):
        return _blocks_of_splits(indices, np.concatenate([splits[indices], baseline]))
    if not at_hand:
        indices = list(dict.fromkeys([results.selected, *leaders]))
    if not may_train and not kept.keys() >= set(indices):
        return None
    held_out = [kept[at] if at in kept else held_out_outputs(results.job(at), monitor) for at in indices]
    return _blocks_of_rows(results, indices, held_out, monitor)


def _blocks_of_splits(indices: list[int], scores: Array) -> _Blocks:
    """`scores` is (contenders, splits). A block's statistics are the sum of its scores, and their number."""
    count = min(scores.shape[1], BLOCKS)
    parts = [scores[:, block::count] for block in range(count)]
    all_statistics = [
        np.column_stack([part.sum(axis=1), np.full(len(part), part.shape[1])]) for part in parts
    ]
    return _Blocks(
        indices, np.array(all_statistics), lambda statistics: statistics[..., 0] / statistics[..., 1]
    )


def _blocks_of_rows(results: Results, indices: list[int], outputs: list[Array], monitor: Monitor) -> _Blocks:
    job, random = results.job(results.selected), np.random.default_rng(results.experiment.seed)
    rows = held_out_rows(job.plan)
    units, unit_of = np.unique(job.plan.rows.group_of[rows], return_inverse=True)
    if job.plan.scheme.name == Forward.name:  # neighbours in time are alike, so they stay together
        block_of = unit_of * min(BLOCKS_IN_TIME, len(units)) // len(units)
    else:
        block_of = (random.permutation(len(units)) % BLOCKS)[unit_of]
    order = np.argsort(block_of.astype(np.uint8), kind="stable")  # bytes are sorted in one pass
    contenders = np.stack([*outputs, *_guesses(results, outputs[0], random)])[:, order]
    y = results.data.y[rows[order]]
    edges = [0, *np.cumsum(np.bincount(block_of)).tolist()]
    all_statistics = []
    for start, stop in pairwise(edges):
        monitor.check()
        all_statistics.append(job.statistics(y[start:stop], contenders[:, start:stop]))
    blocks = _Blocks(indices, np.array(all_statistics), results.score.value)
    if not np.isfinite(results.records.finer_losses[indices]).all():
        return blocks
    finer = [
        row_losses(results.family(index), results.records[index].calibration, own, y)
        for index, own in zip(indices, contenders, strict=False)
    ]
    finer.append(row_losses_of_guess(y, len(results.data.classes)))
    return replace(blocks, finer=np.add.reduceat(finer, edges[:-1], axis=1).T, sizes=np.diff(edges))


def _guesses(results: Results, of_winner: Array, random: np.random.Generator) -> list[Array]:
    """Predictions that ignore the inputs. Which is the hardest to beat depends on the score."""
    y, classes = results.data.y, len(results.data.classes)
    if not classes:
        return [np.full(len(of_winner), y.mean()), np.full(len(of_winner), np.median(y))]
    shares = np.broadcast_to(np.bincount(y, minlength=classes) / len(y), of_winner.shape)
    if results.score.name == "macro-f":  # it rewards naming every class, rightly or not
        return [shares, random.permutation(of_winner)]
    return [shares]
