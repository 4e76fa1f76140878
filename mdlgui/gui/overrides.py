"""Keeping exceptions out of Qt. One that leaves a method which Qt has called can end the process."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
R = TypeVar("R")


def called_by_qt(method: Callable[P, R]) -> Callable[P, R]:
    """For every override of a Qt method. A fault is reported, and Qt gets an empty value of its type."""
    returns = method.__annotations__.get("return")
    empty = returns if isinstance(returns, type) and returns not in (Any, object) else type(None)

    @wraps(method)
    def guarded(*arguments: P.args, **options: P.kwargs) -> R:
        try:
            return method(*arguments, **options)
        except (Exception, KeyboardInterrupt) as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return cast(R, empty())

    return guarded
