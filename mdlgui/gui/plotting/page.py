"""A Page: the figures, tables and words that a view has to show, and that a report takes over."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.gui.plotting.chart import Chart

Settings: TypeAlias = dict[
    str, Any
]  # by a control's label: the text chosen or typed, or whether it is ticked


@dataclass(frozen=True)
class Control:
    """`value` is what it shows now. For a button, it is the Settings that pressing it makes."""

    kind: Literal["choice", "flag", "entry", "button"]
    label: str
    value: Any
    tip: str = ""
    options: tuple[str, ...] = ()
    rare: bool = False


@dataclass(eq=False)
class Interaction:
    """What the user can change about a Page. A click on a chart, or on a table's row, makes Settings too."""

    controls: list[Control] = field(default_factory=list)
    on_click: Callable[[int, float, float], Settings] | None = None
    on_row: Callable[[int], Settings] | None = None
    unfolded: bool = False  # its tables were asked for
    waits: float = 0  # the seconds of work that it needs and has not done


@dataclass(frozen=True, eq=False)
class Page:
    """With neither charts nor sheets, `text` says why there is nothing to show.

    The `hint` says what the pointer can do, so a report leaves it out.
    """

    charts: tuple[Chart, ...] = ()
    sheets: tuple[Sheet, ...] = ()
    text: str = ""
    hint: str = field(default="", kw_only=True)
    interaction: Interaction | None = field(default=None, kw_only=True)


def named_rows(names: Iterable[Cell], values: Array) -> list[list[Cell]]:
    """A Sheet's rows: each name, and then its line of the (names, columns) numbers."""
    return [[name, *line] for name, line in zip(names, values.tolist(), strict=True)]
