"""Scores across candidates: a curve along one parameter, a heatmap over two, or the candidates in a row."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from mdlgui.engine.analysis.contenders import bests, run_tags, same_problem
from mdlgui.engine.analysis.neighbourhood import in_order, slice_through
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import significant, with_error
from mdlgui.engine.base.parameters import Parameter, Value
from mdlgui.engine.reporting.bits import across_kinds
from mdlgui.engine.reporting.picks import picked, short_title
from mdlgui.engine.run.candidates import settings_text
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.parameter_axis import listed_axis, parameter_axis
from mdlgui.gui.plotting.chart import (
    Axis,
    Band,
    Boxes,
    Cells,
    Chart,
    Line,
    Mark,
    Points,
    Rule,
    Segments,
    Texts,
)
from mdlgui.gui.theme import Colour

MARKERS = {"cv": "star", "one_se": "d", "mdl": "s", "evidence": "t1", "aic": "t", "bic": "p"}
MAIN_CRITERIA = {"cv": "★", "mdl": "■", "evidence": "▲"}  # their MARKERS, as text
MOST_DOTS = 30


def _mapped(
    results: Results, title: str, axes: tuple[Axis, Axis], marks: list[Mark], indices: Array, *places: Array
) -> Chart:
    """The candidates `indices` stand at these `places`: along x, and in a heatmap along y too."""

    def candidate_at(x: float, y: float) -> int:
        across = np.log(places[0] / max(x, 1e-300)) if axes[0].log else places[0] - x
        up = places[1] - y if len(places) > 1 else 0
        return int(indices[(np.abs(across) + np.abs(up)).argmin()])

    def tip(x: float, y: float) -> str:
        return _description(results, candidate_at(x, y))

    return Chart(title, *axes, marks, tip, candidate_at=candidate_at)


def _description(results: Results, index: int) -> str:
    scores, title = results.scores, results.score.title
    lines = [results.label(index), f"training {title} {significant(scores.train[index])}"]
    if np.isfinite(scores.validation[index]):
        held_out = with_error(scores.validation[index], scores.standard_error[index])
        lines.append(f"validation {title} {held_out}")
    if index in results.records.out_of_bag:
        lines.append(f"out-of-bag {title} {significant(results.records.out_of_bag[index])}")
    return "\n".join([*lines, results.failures.get(index) or results.score.formula])


def _held(results: Results, index: int, along: tuple[Parameter, ...]) -> str:
    """The swept parameters that the chart keeps fixed."""
    candidate = results.candidates[index]
    others = [p for p in results.sweeps[candidate.entry] if p not in along]
    return f" at {settings_text(candidate, others)}" if others else ""


def score_axis(results: Results, values: Array) -> Axis:
    """Errors that span orders of magnitude get a logarithmic axis, which leaves out exact fits."""
    score, values = results.score, values[np.isfinite(values)]
    title = score.formula.partition(":")[0].lower() if score.title.endswith(("SE", "AE")) else score.title
    if len(values) and score.name == "r2" and values.min() < -1 and values.max() > 0:
        return Axis(title, limits=(-1, 1.05))
    if score.name not in ("mse", "rmse", "mae", "log-loss") or not (values > 0).any():
        return Axis(title)
    typical = float(results.baseline.train[0])
    distinguishing = values[values > typical * 1e-9]
    if len(distinguishing) == 0 or distinguishing.max() < 40 * distinguishing.min():
        return Axis(title)
    highest = min(distinguishing.max(), max(typical, distinguishing.min()) * 1e4)
    headroom = (highest / distinguishing.min()) ** 0.13  # for the words along the top
    return Axis(f"{title} (log scale)", log=True, limits=(distinguishing.min() / 1.4, highest * headroom))


def _series(results: Results, indices: Array, x: Array, joined: bool, detailed: bool) -> list[Mark]:
    """The scores, with one standard error either side of the held-out one."""
    scores = results.scores
    validation, error = scores.validation[indices], scores.standard_error[indices]
    low, high = validation - error, validation + error
    if joined:
        marks: list[Mark] = [Band(x, low, high, colour="validation", alpha=0.15, framed=False)]
    else:
        marks = [Segments(x, low, x, high, colour="validation")]
    series: tuple[tuple[str, Colour, str, Array, bool], ...] = (
        ("training rows", "train", "s", scores.train[indices], True),
        ("held-out rows", "validation", "o", validation, True),
        (
            "true error",
            "truth",
            "d",
            results.records.true_error[indices],
            detailed and results.score.name in ("mse", "error"),
        ),
        (
            "out-of-bag",
            2,
            "t",
            np.array([results.records.out_of_bag.get(at, np.nan) for at in indices]),
            True,
        ),
        ("test rows", "test", "t1", results.records.test[indices], True),
    )
    for name, colour, symbol, values, wanted in series:
        if not (wanted and np.isfinite(values).any()):
            continue
        extra = colour not in ("train", "validation")
        if not joined:
            marks.append(Points(x, values, 9, symbol, hollow=extra, colour=colour, name=name))
            continue
        marks.append(
            Line(x, values, 1.6 if extra else 2.4, "dashed" if extra else "solid", colour=colour, name=name)
        )
        if not extra and len(x) <= MOST_DOTS:
            marks.append(Points(x, values, 5, symbol, colour=colour))
    return marks


def _picks(results: Results, indices: Array, detailed: bool) -> dict[int, list[str]]:
    """Per place in `indices`, the criteria that choose the candidate there, alone or in a tie."""
    positions = {index: position for position, index in enumerate(indices.tolist())}
    picks: dict[int, list[str]] = {}
    for name in MARKERS if detailed else ["cv"] if across_kinds(results) else MAIN_CRITERIA:
        for index in picked(results, name) if len(results.candidates) > 1 else ():
            if index in positions:
                picks.setdefault(positions[index], []).append(name)
    return picks


def _markers(results: Results, indices: Array, x: Array, detailed: bool) -> list[Mark]:
    """A symbol per criterion, at the top of the plot above its choice. A tie has several.

    A line runs down from each, so that it is read as a place along the axis, and not as a score.
    """
    spots: dict[str, list[int]] = {}
    picks = _picks(results, indices, detailed)
    for position, names in picks.items():
        for name in names:
            spots.setdefault(name, []).append(position)
    marks: list[Mark] = [Rule(float(x[position]), colour="faint", style="solid") for position in picks]
    levels = np.zeros(len(indices), int)
    for name, positions in spots.items():
        level = levels[positions].max()
        levels[positions] = level + 1
        top, shift = np.full(len(positions), np.inf), (0, 26 + 13 * int(level))
        marks.append(Points(x[positions], top, 11, MARKERS[name], name=short_title(name), shift=shift))
    return marks


def _selection(results: Results, index: int, indices: Array, x: Array, detailed: bool) -> list[Mark]:
    """A line through the selected candidate. The criteria get their symbols only where they disagree."""
    at = float(x[indices == index][0])
    marks: list[Mark] = [
        Rule(at, colour="muted", style="dotted"),
        Points([at], [results.scores.validation[index]], 13, hollow=True, colour="validation"),
    ]
    picks = _picks(results, indices, detailed)
    if detailed or [int(indices[position]) for position in picks] != [results.selected]:
        return marks + _markers(results, indices, x, detailed)
    winner = float(x[indices == results.selected][0])
    on_the_right = winner > np.median(x)
    word = "leads" if results.stage == "validating" else "picked"
    if winner != at:
        marks.append(Rule(winner, colour="faint", style="solid"))
    return [*marks, Texts([winner], [np.inf], [f" {word} "], (float(on_the_right), -1.3), bold=True)]


def _regions(results: Results, indices: Array, x: Array, parameter: Parameter) -> list[Mark]:
    """Name the ends at which validation is worse than the best by more than its standard error."""
    losses = results.score.sign * results.scores.validation[indices]
    if parameter.kind == "choice" or np.isfinite(losses).sum() < 3:
        return []
    best = int(np.nanargmin(losses))
    slack = np.nan_to_num(results.scores.standard_error[indices[best]]) + 1e-9 * abs(losses[best])
    good = np.flatnonzero(losses <= losses[best] + slack)
    names = ("too simple", "too flexible")[:: 1 if parameter.simpler == "low" else -1]
    train = results.score.sign * results.scores.train[indices]
    marks: list[Mark] = []
    for side, (name, end, edge) in enumerate(
        zip(names, (-np.inf, np.inf), (good[0] - 1, good[-1]), strict=True)
    ):
        if not 0 <= edge < len(x) - 1:
            continue
        beyond = train[edge + 1 :] if side else train[: edge + 1]
        # Worse validation is overfitting only where training is no worse, and underfitting only where it is.
        if not np.isfinite(beyond).any() or (np.nanmean(beyond) > train[best]) != (name == "too simple"):
            continue
        marks.append(Texts([end], [np.inf], [name], (side, 0), colour="muted"))
    return marks


def _pinned_sweeps(
    results: Results, pinned: Sequence[Results], parameter: Parameter
) -> dict[str, dict[Value, float]]:
    """By its tag, each comparable pinned run's validation scores along this parameter, through its best."""
    sweeps = {}
    for run, tag in run_tags(results, pinned).items():
        having = [best for best in bests(run) if parameter in run.sweeps[run.candidates[best].entry]]
        if run is not results and having and same_problem(results, run):
            indices = slice_through(run, having[0], parameter).tolist()
            sweeps[tag] = {
                run.candidates[at].params[parameter.name]: run.scores.validation[at] for at in indices
            }
    return sweeps


def curve(
    results: Results, index: int, parameter: Parameter, detailed: bool = True, pinned: Sequence[Results] = ()
) -> Chart:
    indices, others = slice_through(results, index, parameter), _pinned_sweeps(results, pinned, parameter)
    own = in_order(parameter, results.sweeps[results.candidates[index].entry][parameter])
    values = in_order(parameter, tuple(dict.fromkeys(chain(own, *others.values()))))
    places, axis = parameter_axis(parameter, values)
    place_of = dict(zip(values, places.tolist(), strict=True))
    x = np.array([place_of[value] for value in own])
    marks = [
        *_regions(results, indices, x, parameter),
        *_series(results, indices, x, parameter.kind != "choice", detailed),
        *_selection(results, index, indices, x, detailed),
    ]
    scores = [*results.scores.train[indices], *results.scores.validation[indices]]
    for colour, (tag, sweep) in enumerate(others.items()):
        across, up = [place_of[value] for value in sweep], list(sweep.values())
        marks.append(Line(across, up, 1.8, "dashed", colour=colour, name=tag))
        scores += up
    title = f"{results.family(index).title}: {results.score.title} against {parameter.label}"
    axes = axis, score_axis(results, np.array(scores))
    return _mapped(results, title + _held(results, index, (parameter,)), axes, marks, indices, x)


def side_by_side(results: Results, index: int, detailed: bool = True) -> Chart:
    """The best candidate of each grid; for the selected one's grid, that one."""
    entry, firsts = results.candidates[index].entry, {c.entry: at for at, c in enumerate(results.candidates)}
    best_ones = {grid: results.best_of(grid) for grid in firsts} | {entry: index}
    indices = np.array([firsts[grid] if best is None else best for grid, best in best_ones.items()])
    x = np.arange(len(indices))
    ticks = [(position, results.label(at)) for position, at in enumerate(indices.tolist())]
    marks: list[Mark] = [
        Rule(entry, colour="muted", style="dotted"),
        *_series(results, indices, x, joined=False, detailed=detailed),
    ]
    if np.isfinite(baseline := float(results.baseline.validation[0])):
        marks.append(Rule(baseline, vertical=False, colour="muted", name="baseline"))
    axes = Axis(ticks=ticks, limits=(-0.5, len(x) - 0.5)), Axis(results.score.title)
    title = f"The {results.score.title} of each model"
    return _mapped(results, title, axes, marks + _markers(results, indices, x, detailed), indices, x)


def heatmap(results: Results, index: int, across: Parameter, up: Parameter, detailed: bool = True) -> Chart:
    grid = slice_through(results, index, up, across)
    sweeps, score = results.sweeps[results.candidates[index].entry], results.score
    part = "validation" if results.study.plan.count else "training"
    values = (results.scores.validation if results.study.plan.count else results.scores.train)[grid]
    losses = score.sign * values
    known = losses[np.isfinite(losses)] if np.isfinite(losses).any() else np.zeros(1)
    # A few wild fits would otherwise leave all the good candidates one colour.
    best, worst = float(known.min()), float(np.quantile(known, 0.85, method="higher"))
    worst = worst if worst > best else float(known.max())
    beyond = ("≤ " if score.higher_is_better else "≥ ") * bool(worst < known.max())
    ends = significant(score.sign * best), beyond + significant(score.sign * worst)
    texts = (
        [[significant(value) for value in row] for row in values.tolist()] if max(grid.shape) <= 7 else None
    )
    rows, columns = (positions.ravel() for positions in np.indices(grid.shape))
    row, column = rows[grid.ravel() == index], columns[grid.ravel() == index]
    marks: list[Mark] = [
        Cells(losses, "error", (best, worst), texts=texts, ends=ends, name=f"{part} {score.title}"),
        Boxes(column - 0.5, row - 0.5, column + 0.5, row + 0.5, "validation", 2.5, alpha=0),
    ]
    for position, names in _picks(results, grid.ravel(), detailed).items():
        for level, name in enumerate(names):
            shift = (9.0 * level - 4.5 * (len(names) - 1), -11.0 if texts else 0.0)
            x, y = [columns[position]], [rows[position]]
            marks.append(Points(x, y, 13, MARKERS[name], colour="paper", shift=shift))
            marks.append(Points(x, y, 9, MARKERS[name], name=short_title(name), shift=shift))
    axes = listed_axis(across, in_order(across, sweeps[across])), listed_axis(up, in_order(up, sweeps[up]))
    title = (
        f"{results.family(index).title}: {across.label} and {up.label}{_held(results, index, (across, up))}"
    )
    return _mapped(results, title, axes, marks, grid.ravel(), columns, rows)
