"""Checks of the data before any score is computed.

Splits keep rows apart, but they cannot know that a column gives the answer away, or that two rows are
one patient. Each module here looks for one such fault. Checks that need the scores are in
`analysis/result_checks.py`.
"""

from collections.abc import Callable, Iterable
from typing import get_args

from mdlgui.engine.checks.check import Check, CheckKind, DataToCheck
from mdlgui.engine.checks.duplicates import duplicates, overlap_with_test
from mdlgui.engine.checks.guesses import check_guesses
from mdlgui.engine.checks.leak import leaks
from mdlgui.engine.checks.missing_codes import missing_codes
from mdlgui.engine.checks.order import sorted_target, time_order
from mdlgui.engine.checks.subjects import repeated_subjects
from mdlgui.engine.checks.unhelpful import unhelpful_inputs

DATA_CHECKS: tuple[Callable[[DataToCheck], Iterable[Check]], ...] = (
    check_guesses,
    leaks,
    overlap_with_test,
    duplicates,
    repeated_subjects,
    time_order,
    sorted_target,
    missing_codes,
    unhelpful_inputs,
)


def check_data(to_check: DataToCheck) -> tuple[Check, ...]:
    checks = [check for find in DATA_CHECKS for check in find(to_check)]
    return worst_first(check for check in checks if not any(_explains(other, check) for other in checks))


def _explains(cause: Check, symptom: Check) -> bool:
    """A subject's name, a date or a row's number may also give the target away. One sentence is enough."""
    if symptom.kind == "leak":
        return cause.kind in ("groups", "time-order", "identifier") and cause.column == symptom.column
    return symptom.kind == "time-order" and symptom.column is None and cause.kind in ("groups", "duplicates")


def worst_first(checks: Iterable[Check]) -> tuple[Check, ...]:
    return tuple(sorted(checks, key=lambda check: get_args(CheckKind).index(check.kind)))


def as_json(checks: Iterable[Check]) -> list[dict[str, str | bool | None]]:
    return [
        {"kind": check.kind, "column": check.column, "message": check.message, "mended": check.mended}
        for check in checks
    ]
