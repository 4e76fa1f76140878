"""A Page: the figures, tables and words that a view has to show, and that a report takes over."""

from dataclasses import dataclass, field

from mdlgui.engine.base.sheet import Sheet
from mdlgui.gui.plotting.chart import Chart


@dataclass(frozen=True, eq=False)
class Page:
    """With neither charts nor sheets, `text` says why there is nothing to show.

    The `hint` says what the pointer can do, so a report leaves it out.
    """

    charts: tuple[Chart, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    text: str = ""
    hint: str = field(default="", kw_only=True)
