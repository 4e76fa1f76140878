"""A pick at the end of its sweep: the best value may lie beyond those that were tried."""

import math
from collections.abc import Iterator

import numpy as np

from mdlgui.engine.analysis.leaderboard import beats_guessing, losses_of
from mdlgui.engine.analysis.neighbourhood import in_order, slice_through
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.base.parameters import Parameter, Value, value_text
from mdlgui.engine.checks.check import Check
from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.run.auto import plan_behind
from mdlgui.engine.run.results import Results

MOST_ADDED = 10
FLAT = 1e-3  # a last step that gains less than this share of the loss has levelled out
NOISE = 0.1  # and so has one that gains less than this many standard errors


def edge_of_sweep(results: Results) -> Iterator[Check]:
    if results.chosen_by is None:
        return
    winner, losses = results.selected, losses_of(results)
    candidate, grids = results.candidates[winner], results.experiment.models or ()
    grid = grids[candidate.entry]
    if beats_guessing(results) is False and len(results.sweeps) > 1:
        return  # it leads by luck, so where it stands in its sweep says nothing
    error = np.nan_to_num(results.scores.standard_error[winner]) if results.chosen_by == "cv" else 0.0
    if (plan := plan_behind(results.experiment)) and candidate.entry < len(plan.grids):
        return  # the user chose no sweep, and auto's end where going on seldom pays
    noise = error * NOISE
    for parameter, values in results.sweeps[candidate.entry].items():
        ordered, line = in_order(parameter, values), slice_through(results, winner, parameter)
        if winner not in (line[0], line[-1]) or not _is_a_sweep(grid, parameter, ordered):
            continue
        rising = winner == line[-1]
        if not rising:
            ordered, line = ordered[::-1], line[::-1]
        gain = losses[line[-2]] - losses[winner]
        further = _further(parameter, ordered, results.data.rows)
        if further and gain > max(FLAT * abs(losses[winner]) * (results.chosen_by == "cv"), noise):
            wider = _with_values(grid, parameter, sorted([*further, *ordered], key=_as_number))
            models = (*grids[: candidate.entry], wider, *grids[candidate.entry + 1 :])
            end, beyond = ("largest", "larger") if rising else ("smallest", "smaller")
            yield Check(
                "edge-of-sweep",
                None,
                f"The best {parameter.label}, {value_text(ordered[-1])}, is the {end} that was tried, "
                f"so a {beyond} one may do better.",
                (Mend("Widen the sweep", {"models": models}),),
            )


def _typed_name(grid: ModelGrid, parameter: Parameter) -> str:
    return next(name for name, _ in grid.settings if name.lower().replace("-", "_") == parameter.name)


def _is_a_sweep(grid: ModelGrid, parameter: Parameter, values: list[Value]) -> bool:
    """Two listed values are a comparison, and choices have no order."""
    typed = dict(grid.settings)[_typed_name(grid, parameter)]
    return not any(isinstance(value, str) for value in values) and (len(values) > 2 or ".." in typed)


def _as_number(value: Value) -> float:
    return math.inf if value is None else float(value)


def _further(parameter: Parameter, values: list[Value], rows: int) -> list[Value]:
    """Half as many values again past the last one, at the last step's pace, as far as they are allowed."""
    before, last = _as_number(values[-2]), _as_number(values[-1])
    if math.isinf(before) or math.isinf(last) or last == 0:
        return []
    steps = np.arange(1, min(max(len(values) // 2, 2), MOST_ADDED) + 1)
    evenly = len(values) > 2 and math.isclose(before - _as_number(values[-3]), last - before)
    if before > 0 and not evenly and (parameter.kind == "float" or abs(last - before) > 1):
        found = last * (last / before) ** steps
    else:
        found = last + (last - before) * steps
    whole = parameter.kind != "float"
    tidy: list[Value] = [round(value) if whole else float(f"{value:.3g}") for value in found.tolist()]
    highest = min(parameter.high, rows // 2) if whole and parameter.simpler == "high" else parameter.high
    return [
        value
        for value in dict.fromkeys(tidy)
        if parameter.low <= _as_number(value) <= highest and value not in values
    ]


def _with_values(grid: ModelGrid, parameter: Parameter, values: list[Value]) -> ModelGrid:
    """The grid with these values: as a range where one gives them, and otherwise listed."""
    numbers = np.array([_as_number(value) for value in values])
    text = ",".join("none" if value is None else f"{value:.14g}" for value in values)
    if np.isfinite(numbers).all():
        low, high = numbers[0], numbers[-1]
        if parameter.kind != "float" and (np.diff(numbers) == 1).all():
            text = f"{values[0]}..{values[-1]}"
        elif low > 0 and np.allclose(np.geomspace(low, high, len(values)), numbers, 0.01, 0):
            text = f"{low:.3g}..{high:.3g}:{len(values)}"
    return grid.with_setting(_typed_name(grid, parameter), text)
