"""The leaderboard: each kind of model at its best, with its standard error. A click selects one."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent

from mdlgui.engine.analysis.leaderboard import Standing, leaderboard
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import significant, with_error
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.reporting.expectation import guess_score
from mdlgui.engine.reporting.standings import TITLE
from mdlgui.engine.run.candidates import Candidate
from mdlgui.engine.run.results import Results
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark, Points, Rule, Segments, Texts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work

CLOSE = "too close to call"
FEWEST_ROWS = 5  # two models keep the spacing of a longer list
STEP_KEYS = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}
LABEL_ROOM = 0.2  # of the axis, for the numbers beside the bars
TOP = -1.1  # in rows, which leaves a line above the winner for the name of the shaded band


@dataclass(frozen=True, eq=False)
class LeaderboardPage(Page):
    candidates: tuple[Candidate, ...] = ()
    indices: tuple[int, ...] = ()  # from the top row down


def has_leaderboard(results: Results) -> bool:
    return results.study.plan.count > 0 and len({candidate.family for candidate in results.candidates}) > 1


def _span(results: Results, values: Array, errors: Array) -> tuple[float, float]:
    """The scores that the axis covers. One far worse than guessing would squeeze the others together."""
    sign, guess = results.score.sign, guess_score(results)
    losses = sign * values
    sane = losses <= max(sign * guess + 0.25 * abs(guess), losses.min() + 0.5 * abs(losses.min()))
    low, high = float((values - errors)[sane].min()), float((values + errors)[sane].max())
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
    if np.isfinite(one.wins):
        lines.append(f"This kind comes first in {one.wins:.0%} of the resamplings of the held-out rows.")
    return "\n".join(lines)


def _label(value: float, finished: bool, in_sight: bool) -> str:
    so_far = "" if finished else " so far"
    beyond = "" if in_sight else ", off the scale"
    return f"   {significant(value)}{so_far}{beyond}"


def _caption(errors: Array, close: Array) -> str:
    """The test pairs the kinds row by row, so a narrow loss can be clear where a wider one is not."""
    if (close[1:] & ~close[:-1]).any():
        return "Bars are ± one standard error. A grey kind lost more steadily than the shaded ones below it."
    return "Bars are ± one standard error." if errors.any() else ""


def leaderboard_page(results: Results, index: int, monitor: Monitor) -> Page:
    standings = [one for one in leaderboard(results) if np.isfinite(results.scores.validation[one.index])]
    if not standings:
        return Page(text="Training…")
    indices = [one.index for one in standings]
    values, errors = results.scores.validation[indices], np.nan_to_num(results.scores.standard_error[indices])
    low, high = _span(results, values, errors)
    right = high + LABEL_ROOM * (high - low)
    x, left_ends, right_ends = (np.clip(at, low, high) for at in (values, values - errors, values + errors))
    y = np.arange(len(standings), dtype=float)
    close = np.array([one.close for one in standings])
    finished = np.array([one.finished for one in standings])

    marks: list[Mark] = []
    if close.sum() > 1:
        sides = np.full(close.sum(), np.inf)
        tops = np.where(y[close] == 0, TOP, y[close] - 0.5)
        marks.append(Boxes(-sides, tops, sides, y[close] + 0.5, colour="tint", framed=False))
    for row, one in enumerate(standings):
        if one.model == results.candidates[index].family and index != results.selected:
            marks.append(
                Boxes([-np.inf], [row - 0.5], [np.inf], [row + 0.5], "accent", alpha=0, framed=False)
            )
    if low <= (guess := guess_score(results)) <= high:
        marks.append(Rule(guess, colour="muted", name="guessing"))
    if close.sum() > 1:
        marks.append(Texts([np.inf], [TOP], [CLOSE], (1.04, -0.1), bold=True, colour="accent"))
    for rows, colour, symbol in ((close, "validation", "o"), (~close & finished, "muted", "s")):
        marks.append(Segments(left_ends[rows], y[rows], right_ends[rows], y[rows], 2, colour=colour))
        marks.append(Points(x[rows], y[rows], 11 if symbol == "o" else 9, symbol, colour=colour))
    under_way = ~close & ~finished
    marks.append(Points(x[under_way], y[under_way], 9, hollow=True, colour="muted"))
    labels = [
        _label(value, done, in_sight=low <= value <= high)
        for value, done in zip(values.tolist(), finished, strict=True)
    ]
    marks.append(Texts(right_ends[:1], y[:1], labels[:1], (0, 0.5), bold=True))
    marks.append(Texts(right_ends[1:], y[1:], labels[1:], (0, 0.5), colour="muted"))

    listed = {one.model for one in standings}
    absent = {c.family: at for at, c in enumerate(results.candidates) if c.family not in listed}
    rest = np.arange(len(absent)) + len(standings)
    state = " to come" if results.stage == "validating" else " could not be fitted"
    marks.append(Texts(np.full(len(rest), low), rest, [state] * len(rest), (0, 0.5), colour="disabled"))
    indices += absent.values()

    def tip(_: float, at: float) -> str:
        row = int(np.clip(round(at), 0, len(indices) - 1))
        return (
            _tip(results, standings[row]) if row < len(standings) else results.failures.get(indices[row], "")
        )

    better = "higher" if results.score.higher_is_better else "lower"
    across = Axis(
        f"{results.score.title} on held-out rows ({better} is better)", limits=(low, right), zooms=False
    )
    down = Axis(
        ticks=[(row, results.family(at).title) for row, at in enumerate(indices)],
        limits=(TOP, max(len(indices), FEWEST_ROWS) - 0.4),
        inverted=True,
        zooms=False,
    )
    return LeaderboardPage(
        (Chart(TITLE, across, down, marks, tip),),
        text=_caption(errors, close[finished]),
        hint="Click one to see how it was tuned.",
        candidates=results.candidates,
        indices=tuple(indices),
    )


class LeaderboardView(View):
    title = "Leaderboard"
    clicked = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page_widget.note.reserve(2)
        self.page_widget.clicked.connect(self._pick)

    @staticmethod
    def unavailable(results: Results) -> str:
        return (
            "" if has_leaderboard(results) else "A leaderboard needs several kinds of model, and validation."
        )

    def plan(self, results: Results, index: int) -> Work:
        return partial(leaderboard_page, results, index)

    def _pick(self, _: int, x: float, y: float) -> None:
        self._select_row(round(y))
        self.clicked.emit()

    def step(self, by: int) -> None:
        """Select the kind so many rows further down."""
        if (results := self.session.results) is not None:
            kinds = [results.candidates[index].family for index in self._rows()]
            selected = results.candidates[self.session.selected].family
            self._select_row(kinds.index(selected) + by if selected in kinds else 0)

    def _rows(self) -> tuple[int, ...]:
        """The candidates on screen, unless they belong to an earlier run."""
        page, results = self.page, self.session.results
        if isinstance(page, LeaderboardPage) and results and page.candidates is results.candidates:
            return page.indices
        return ()

    def _select_row(self, row: int) -> None:
        if (rows := self._rows()) and (results := self.session.results):
            index = rows[min(max(row, 0), len(rows) - 1)]
            self.session.pick(None if index == results.selected else index)

    @called_by_qt
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if by := STEP_KEYS.get(Qt.Key(event.key())):
            self.step(by)
        else:
            super().keyPressEvent(event)
