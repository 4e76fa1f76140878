"""The two expected ways for work to end early."""

from typing import Literal, TypeAlias

Topic: TypeAlias = Literal["data", "models", "validation"]


class InputError(ValueError):
    """Something the user can put right. The message names the cause and the way out.

    `topic` is the panel beside which the window shows the message. `remedy` holds changes to the
    Experiment that would work, as (button text, {field: value}), for the window to offer.
    """

    def __init__(
        self, message: str, topic: Topic = "data", remedy: tuple[str, dict[str, object]] | None = None
    ) -> None:
        super().__init__(message)
        self.topic: Topic = topic
        self.remedy = remedy


class Cancelled(Exception):
    """The user pressed Stop, or a newer request replaced this one."""
