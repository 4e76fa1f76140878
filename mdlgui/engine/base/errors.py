"""The two expected ways for work to end early."""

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
