"""A Page: the figures, tables and words that a view has to show, and that a report takes over."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.gui.plotting.chart import Chart
from mdlgui.gui.session import Session

Settings: TypeAlias = dict[str, Any]  # by a control's label, what was chosen, typed or ticked
Change: TypeAlias = Settings | Callable[[Session], object]  # to the view alone, or to the whole window


@dataclass(frozen=True)
class Control:
    """`value` is what it shows now, and `change` gives what a new value does.

    A choice has `options` to list, and a slider `options` to step through.
    """

    kind: Literal["choice", "flag", "entry", "slider", "button"]
    label: str
    value: Any
    change: Callable[[Any], Change]
    tip: str = ""
    options: Sequence[Any] = ()
    rare: bool = False


@dataclass(eq=False)
class Interaction:
    """What the user can change about a Page, by its controls or by a click on a chart or a table's row."""

    controls: list[Control] = field(default_factory=list)
    on_click: Callable[[int, float, float], Change] | None = None
    on_row: Callable[[int], Change] | None = None
    row: int | None = None  # the current one of the first table
    hidden: set[str] = field(default_factory=set)  # the titles of columns that only an export has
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
