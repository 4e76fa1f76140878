"""Checks of the data before any score is computed.

Splits keep rows apart, but they cannot know that a column gives the answer away, or that two rows are
one patient. Each module here looks for one such fault. What the user has left open is mended, by an
ordinary setting, before the next check looks. Checks that need the scores are in `analysis/result_checks.py`.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import reduce
from typing import Any, get_args

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, CheckKind, DataToCheck
from mdlgui.engine.checks.counts import count_target, counted_cases
from mdlgui.engine.checks.duplicates import duplicates, overlap_with_test
from mdlgui.engine.checks.extremes import extreme_inputs, extreme_target, row_of_totals
from mdlgui.engine.checks.gaps import telling_gaps
from mdlgui.engine.checks.guesses import check_guesses
from mdlgui.engine.checks.leak import leaks
from mdlgui.engine.checks.missing_codes import codes_in_inputs, codes_in_target
from mdlgui.engine.checks.order import sorted_target, time_order
from mdlgui.engine.checks.subjects import repeated_subjects
from mdlgui.engine.checks.unhelpful import unhelpful_inputs
from mdlgui.engine.experiment import Experiment

# Cells come first, then rows, since a code or a count changes what the later checks see.
DATA_CHECKS: tuple[Callable[[DataToCheck], Iterable[Check]], ...] = (
    row_of_totals,
    counted_cases,
    count_target,
    check_guesses,
    codes_in_target,
    codes_in_inputs,
    extreme_inputs,
    extreme_target,
    repeated_subjects,
    leaks,
    telling_gaps,
    overlap_with_test,
    duplicates,
    time_order,
    sorted_target,
    unhelpful_inputs,
)


def check_and_mend(
    chosen: Experiment, look: Callable[[Experiment], DataToCheck]
) -> tuple[Experiment, tuple[Check, ...]]:
    """The Experiment with its mends made, and all the checks. `look` gathers an Experiment's rows."""
    mended, to_check = chosen, look(chosen)
    checks: list[Check] = []
    for find in DATA_CHECKS:
        found = [check for check in find(to_check) if not any(_explains(other, check) for other in checks)]
        if made := [check.made for check in found if check.made]:
            try:
                further = reduce(_with_mend, made, mended)
                mended, to_check = further, look(further)
            except InputError:  # the mend would leave nothing to run, so the check only tells
                found = list(find(replace(to_check, chosen=replace(chosen, as_is=True))))
        checks += found
    return mended, worst_first(c for c in checks if c.mended or not any(_explains(o, c) for o in checks))


def _with_mend(experiment: Experiment, mend: Mend) -> Experiment:
    """Lists are joined, since each mend knows the user's choices but not the other mends."""
    changes: dict[str, Any] = {
        name: tuple(dict.fromkeys(getattr(experiment, name) + value)) if isinstance(value, tuple) else value
        for name, value in mend.changes.items()
    }
    return replace(experiment, **changes)


def _explains(cause: Check, symptom: Check) -> bool:
    """A subject's name, a date or a row's number may also give the target away. One sentence is enough."""
    if symptom.kind == "leak":
        return cause.kind in ("groups", "time-order", "identifier") and cause.column == symptom.column
    if symptom.kind == "telling-gaps":
        return cause.kind == "leak" and cause.column == symptom.column and not symptom.mended
    if symptom.kind == "extreme":
        return cause.kind == "missing-code" and cause.column == symptom.column and not cause.mended
    return symptom.kind == "time-order" and symptom.column is None and cause.kind in ("groups", "duplicates")


def worst_first(checks: Iterable[Check]) -> tuple[Check, ...]:
    return tuple(sorted(checks, key=lambda check: get_args(CheckKind).index(check.kind)))


def as_json(checks: Iterable[Check]) -> list[dict[str, str | bool | None]]:
    return [
        {"kind": check.kind, "column": check.column, "message": check.message, "mended": check.mended}
        for check in checks
    ]
