"""The two expected ways for work to end early, and telling a damaged file from a fault of our own."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, TypeAlias

from mdlgui.engine.base.notes import Mend, with_option

Topic: TypeAlias = Literal["data", "models", "validation"]


class InputError(ValueError):
    """Something the user can put right. The `message` names the cause and the way out.

    `topic` is the panel beside which the window shows it, with a button for the `remedy`. On the command line
    and in Python it ends with the `option` that would help.
    """

    def __init__(
        self, message: str, topic: Topic = "data", remedy: Mend | None = None, option: str = ""
    ) -> None:
        super().__init__(with_option(message, option))
        self.message, self.remedy, self.option = message, remedy, option
        self.topic: Topic = topic


class Cancelled(Exception):
    """The user pressed Stop, or a newer request replaced this one."""


# Whatever the file holds, these say nothing about it.
NEVER_DAMAGE = (InputError, Cancelled, ImportError, NameError, MemoryError)


def looks_like_a_bug(error: Exception) -> bool:
    """Whether it is a programmer's kind of error, and arose in our code and not in a library's."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    ours = frame.f_globals.get("__name__", "").startswith("mdlgui.")
    return ours and isinstance(error, AttributeError | TypeError | LookupError | AssertionError)


@contextmanager
def damage_reported(message: str) -> Iterator[None]:
    """Around a library that reads a file, where damage can surface as nearly any exception."""
    try:
        yield
    except Exception as error:
        if isinstance(error, NEVER_DAMAGE) or looks_like_a_bug(error):
            raise
        raise InputError(message) from error
