"""Checks of the data before any score is computed.

Splits keep rows apart, but they cannot know that a column gives the answer away, or that two rows are
one patient. Each module here looks for one such fault. Checks that need the scores are in
`analysis/result_checks.py`.
"""

from collections.abc import Callable, Iterable
from typing import get_args

from mdlgui.engine.checks.check import Check, CheckKind, Examined
from mdlgui.engine.checks.guesses import check_guesses

DATA_CHECKS: tuple[Callable[[Examined], Iterable[Check]], ...] = (check_guesses,)


def check_data(examined: Examined) -> tuple[Check, ...]:
    return worst_first(check for find in DATA_CHECKS for check in find(examined))


def worst_first(checks: Iterable[Check]) -> tuple[Check, ...]:
    return tuple(sorted(checks, key=lambda check: get_args(CheckKind).index(check.kind)))


def as_json(checks: Iterable[Check]) -> list[dict[str, str | None]]:
    return [{"kind": check.kind, "column": check.column, "message": check.message} for check in checks]
