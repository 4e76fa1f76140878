"""The leaderboard: each kind of model at its best, with its error and its bits. A click selects one."""

from functools import partial

import numpy as np

from mdlgui.engine.analysis.leaderboard import Standing, leaderboard, outscores_winner
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import with_error
from mdlgui.engine.reporting.bits import bits_of, in_bits, whole
from mdlgui.engine.reporting.expectation import guess_score
from mdlgui.engine.reporting.naming import capitalised
from mdlgui.engine.reporting.picks import compression_pick
from mdlgui.engine.reporting.standings import TITLE
from mdlgui.engine.run.results import Results
from mdlgui.files.column_texts import column_texts
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark, Numbers, Points, Segments, Texts
from mdlgui.gui.plotting.page import Change, Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import Look
from mdlgui.gui.views.base.part import PartView

CLOSE = "too close to call"
FEWEST_ROWS = 5  # two models keep the spacing of a longer list
# The chart runs from 0 to 1: the scores, room for their numbers, and the bars of bits.
SCORES_END, SHADE_END, BITS_START, BITS_END = 0.42, 0.61, 0.65, 0.96
HEADING, TOP = -1.45, -1.05  # in rows; under the headings is a line for the name of the shaded band


def has_leaderboard(results: Results) -> bool:
    return results.study.plan.count > 0 and len({candidate.family for candidate in results.candidates}) > 1


def _as_shown(results: Results, scores: Numbers) -> Array:
    """An MSE becomes its root, which is in the target's own unit, as in the headline."""
    return np.sqrt(np.maximum(scores, 0)) if results.score.name == "mse" else np.asarray(scores)


def _span(sign: float, values: Array, lows: Array, highs: Array, guess: float) -> tuple[float, float]:
    """The scores that the axis covers. One far worse than guessing would squeeze the others together."""
    losses = sign * values
    sane = losses <= max(sign * guess + 0.25 * abs(guess), losses.min() + 0.5 * abs(losses.min()))
    low, high = float(lows[sane].min()), float(highs[sane].max())
    width = high - low or abs(high) / 5 or 0.1
    if low - width / 4 <= guess <= high + width / 4:
        low, high = min(low, guess), max(high, guess)
    return low - 0.06 * width, max(high, low + width) + 0.02 * width


def _tip(results: Results, one: Standing) -> str:
    scores = results.scores
    lines = [
        results.label(one.index),
        f"{results.score.title} {with_error(scores.validation[one.index], scores.standard_error[one.index])}",
    ]
    if one.stopped:
        lines.append(f"It was clearly behind, and was {one.remark}.")
    if np.isfinite(one.wins):
        lines.append(f"This kind comes first in {one.wins:.0%} of the resamplings of the held-out rows.")
    if (bits := bits_of(results, one.index)) is not None:
        lines.append(f"{in_bits(bits)}, if each row is sent with a model trained on those before it.")
    return "\n".join(lines)


def _labels(results: Results, standings: list[Standing], values: Array, low: float, high: float) -> list[str]:
    texts = column_texts("", [float(f"{value:.3g}") for value in values])
    if results.score.name in ("error", "accuracy"):
        texts = [f"{value:.1%}" for value in values]
    return [
        f"   {text}{'' if one.finished else ' so far'}{'' if low <= value <= high else ' →'}"
        for one, value, text in zip(standings, values, texts, strict=True)
    ]


def _bits(results: Results, indices: list[int]) -> list[Mark]:
    """A bar for each kind, from 0. MDL's pick is dark, and has its symbol."""
    if (found := results.compression) is None:
        return []
    plain, pick = found.no_model_bits, compression_pick(results).index
    longest = min(max([plain, *(float(bits[-1]) for bits in found.lengths.values())]), 1.3 * plain) or 1.0

    def place(bits: float) -> float:
        return BITS_START + (BITS_END - BITS_START) * min(bits / longest, 1)

    sample = f"{found.rows:,}" if found.rows < results.data.rows else "the"
    bottom = len(indices) - 0.5
    marks: list[Mark] = [
        Texts([1], [HEADING], [f"Bits to send {sample} answers"], (1, 0.5), colour="muted"),
        Segments([place(plain)], [TOP + 0.3], [place(plain)], [bottom], 1.4, "dotted", colour="no_model"),
        Texts([1], [bottom], [f"no model: {whole(plain)}"], (1, 0), colour="muted"),
    ]
    for row, index in enumerate(indices):
        if (bits := found.bits(index)) is None:
            blank = " –" if results.stage == "done" else " …"
            marks.append(Texts([BITS_START], [row], [blank], (0, 0.5), colour="muted"))
            continue
        best = index == pick
        sides = [BITS_START], [row - 0.28], [place(bits)], [row + 0.28]
        marks += [
            Boxes(*sides, colour="total", alpha=0.75 if best else 0.3),
            Texts([BITS_START], [row], [f" {whole(bits)}{' ■' if best else ''}"], (0, 0.5), bold=best),
        ]
    return marks


def _caption(results: Results, standings: list[Standing], errors: Array, close: Array) -> str:
    """The test pairs the kinds row by row, so a narrow loss can be clear where a wider one is not."""
    sentences = ["Lines are ± one standard error."] if errors.any() else []
    if results.stage != "validating" and any(outscores_winner(results, one.index) for one in standings):
        finer = "the probabilities" if results.data.classes else "the errors on a log scale"
        sentences.append(f"The scores nearly tie, so {finer} decided.")
    if (close[1:] & ~close[:-1]).any():
        sentences.append("A grey kind lost more steadily than the shaded ones below it.")
    return " ".join(sentences)


def _finish(look: Look, index: int, session: Session) -> None:
    look.select(index)(session)
    family = look.results.candidates[index].family
    session.apply(finish=(*session.experiment.finish, family))
    session.run()


def leaderboard_page(look: Look) -> Page:
    results, index = look.results, look.index
    standings = [one for one in leaderboard(results) if np.isfinite(results.scores.validation[one.index])]
    if not standings:
        return Page(text="No kind of model has a score yet.")
    indices = [one.index for one in standings]
    means, errors = results.scores.validation[indices], np.nan_to_num(results.scores.standard_error[indices])
    values, lows, highs, guessed = (
        _as_shown(results, scores)
        for scores in (means, means - errors, means + errors, [guess_score(results)])
    )
    low, high = _span(results.score.sign, values, lows, highs, guessed[0])
    x, left_ends, right_ends, guess = (
        np.asarray(np.interp(at, (low, high), (0, SCORES_END))) for at in (values, lows, highs, guessed)
    )
    y = np.arange(len(standings), dtype=float)
    close = np.array([one.close for one in standings])
    finished = np.array([one.finished for one in standings])

    heading = {"error": "Mistakes", "mse": "RMSE"}.get(results.score.name, capitalised(results.score.title))
    marks: list[Mark] = [Texts([0], [HEADING], [f"{heading} on held-out rows"], (0, 0.5), colour="muted")]
    if close.sum() > 1:
        sides = np.full(close.sum(), SHADE_END)
        tops = np.where(y[close] == 0, TOP, y[close] - 0.5)
        marks.append(Boxes(0 * sides, tops, sides, y[close] + 0.5, colour="tint", framed=False))
    for row, one in enumerate(standings):
        if one.model == results.candidates[index].family and index != results.selected:
            marks.append(
                Boxes([-np.inf], [row - 0.5], [np.inf], [row + 0.5], "accent", alpha=0, framed=False)
            )
    if low <= guessed[0] <= high:
        marks.append(Segments(guess, [TOP + 0.3], guess, [len(y) - 0.5], 1.4, "dotted", colour="no_model"))
        marks.append(Texts(guess, [len(y) - 0.5], ["guessing"], (0.5, 0), colour="muted"))
    if close.sum() > 1:
        marks.append(Texts([SHADE_END], [TOP], [CLOSE], (1.04, -0.1), bold=True, colour="accent"))
    for rows, colour, symbol in ((close, "validation", "o"), (~close & finished, "muted", "s")):
        marks.append(Segments(left_ends[rows], y[rows], right_ends[rows], y[rows], 2, colour=colour))
        marks.append(Points(x[rows], y[rows], 11 if symbol == "o" else 9, symbol, colour=colour))
    under_way = ~close & ~finished
    marks.append(Points(x[under_way], y[under_way], 9, hollow=True, colour="muted"))
    labels = _labels(results, standings, values, low, high)
    marks.append(Texts(right_ends[:1], y[:1], labels[:1], (0, 0.5), bold=True))
    marks.append(Texts(right_ends[1:], y[1:], labels[1:], (0, 0.5), colour="muted"))
    marks += _bits(results, indices)

    listed = {one.model for one in standings}
    absent = {c.family: at for at, c in enumerate(results.candidates) if c.family not in listed}
    rest = np.arange(len(absent)) + len(standings)
    state = " to come" if results.stage == "validating" else " could not be fitted"
    marks.append(Texts(0 * rest, rest, [state] * len(rest), (0, 0.5), colour="disabled"))
    indices += absent.values()

    stopped = {one.index for one in standings if one.stopped}

    def candidate_at(_: float, y: float) -> int:
        return indices[int(np.clip(round(y), 0, len(indices) - 1))]

    def tip(x: float, y: float) -> str:
        row = indices.index(at := candidate_at(x, y))
        return _tip(results, standings[row]) if row < len(standings) else results.failures.get(at, "")

    def clicked(_: int, x: float, y: float) -> Change:
        at = candidate_at(x, y)
        return partial(_finish, look, at) if at in stopped else look.select(at)

    look.interaction.on_click = clicked
    across = Axis(limits=(0, 1), hidden=True, zooms=False)
    down = Axis(
        ticks=[
            (row, results.family(at).title + " (stopped)" * (at in stopped)) for row, at in enumerate(indices)
        ],
        limits=(HEADING - 0.4, max(len(indices), FEWEST_ROWS) + 0.25),
        inverted=True,
        zooms=False,
    )
    hint = "Click a stopped kind to finish it." if stopped else "Click a kind to see its mistakes and tuning."
    text = _caption(results, standings, errors, close[finished])
    return Page((Chart(TITLE, across, down, marks, tip, candidate_at=candidate_at),), text=text, hint=hint)


class LeaderboardView(PartView):
    title = "Leaderboard"
    page_of = staticmethod(leaderboard_page)
    caption_lines = 2
