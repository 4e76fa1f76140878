"""Progress and cooperative cancellation for everything that can take long."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from threading import Event

from mdlgui.engine.base.errors import Cancelled


@dataclass(frozen=True)
class Monitor:
    """Long work calls `check` or `advance` at least every tenth of a second.

    Those are also the moments at which `give_way` may hold it up for something more urgent.
    """

    cancel: Event | None = None
    report: Callable[[float, str], None] | None = None
    start: float = 0.0
    span: float = 1.0
    text: str = ""
    give_way: Callable[[], None] | None = None

    def check(self) -> None:
        if self.cancel is not None and self.cancel.is_set():
            raise Cancelled
        if self.give_way is not None:
            self.give_way()

    def advance(self, fraction: float, detail: str = "") -> None:
        """Say how much of this monitor's share is done, and stop here if cancelled."""
        self.check()
        if self.report is not None:
            self.report(self.start + self.span * fraction, ", ".join(filter(None, (self.text, detail))))

    def part(self, begin: float, end: float, text: str = "") -> "Monitor":
        """A monitor for a step that takes this one from the fraction `begin` to `end`."""
        return replace(
            self, start=self.start + self.span * begin, span=self.span * (end - begin), text=text or self.text
        )

    def quiet(self) -> "Monitor":
        """Cancellable, but reporting no progress."""
        return Monitor(self.cancel, give_way=self.give_way)


SILENT = Monitor()
