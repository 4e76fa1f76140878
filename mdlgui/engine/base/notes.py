"""What the user is told about a run, as values. No code reads a message's words to learn what it means."""

from dataclasses import dataclass, field, replace
from typing import Any

from mdlgui.engine.base.storable import storable


@storable("mend")
@dataclass(frozen=True)
class Mend:
    """A button's label, and the Experiment's fields that pressing it sets."""

    label: str
    changes: dict[str, Any]


@storable("note")
@dataclass(frozen=True)
class Note:
    """`column` is the one that it is about, if any is, and `rows` how many it concerns, if that is known.

    The `mends` are alternatives, the likeliest first. `option` is the remedy as it is typed on the command
    line, where the window has a control. The kinds are "reading", "rows", "gaps", "groups", "test-set",
    "method", "choice", "candidate" and "stopped", and those of a Check.
    """

    kind: str
    column: str | None
    message: str
    mends: tuple[Mend, ...] = field(default=(), compare=False)
    rows: int | None = None
    option: str = ""

    def __str__(self) -> str:
        """For the command line and Python."""
        return with_option(self.message, self.option)

    def of_test_set(self) -> "Note":
        return replace(self, message=f"Test set: {self.message}")


def with_option(message: str, option: str) -> str:
    return f"{message.removesuffix('.')} ({option})." if option else message
