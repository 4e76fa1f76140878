"""A lesson's figure: a page with controls of its own, which leaves the student's work alone."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QSlider, QWidget

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.lessons.live_numbers import Facts, short
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View
from mdlgui.gui.widgets.fields import Choice, Entry, Number, row_of
from mdlgui.gui.widgets.page_widget import PageWidget

SLIDER_WIDTH = 200
SHOW_EVERY = 0.15  # seconds between the pages of a slow figure


@dataclass(frozen=True, eq=False)
class LessonPage(Page):
    """`facts` are the live numbers that it gives a lesson's text."""

    facts: Facts = field(default_factory=dict)


class FigureSetting(NamedTuple):
    """What a lesson may set: `set:noise=2` calls `write("2")`. `shown` is its place among the controls."""

    write: Callable[[str], object]
    read: Callable[[], Any] | None = None
    shown: QWidget | None = None


class LessonFigure(View):
    """A subclass adds its controls. `page_of` is given their values in that order, and then a Monitor.

    `facts` are those of the page on screen and the values that it was made from, once there is one.
    """

    page_of: ClassVar[Callable[..., Page | Iterator[Page]]]  # an iterator shows the pages on its way
    slow = False  # a change gives up the work in hand; otherwise each page finishes, so a drag shows its way
    widths: tuple[int, ...] = ()  # of the first plots, in proportion
    drawn = Signal()

    def __init__(self, session: Session, page_widget: PageWidget | None = None) -> None:
        super().__init__(session, page_widget)
        session.results_changed.disconnect(self.refresh)
        self.settings: dict[str, FigureSetting] = {}
        self.facts: Facts | None = None
        self.page_widget.share_width(self.widths, ())
        self.page_widget.clicked.connect(self.clicked)
        self.add_controls()

    def add_controls(self) -> None:
        pass

    def clicked(self, chart: int, x: float, y: float) -> None:
        """A plot was clicked, or its rule dragged."""

    @property
    def values(self) -> dict[str, Any]:
        return {name: setting.read() for name, setting in self.settings.items() if setting.read}

    @property
    def busy(self) -> bool:
        return self._stale and self.session.runner.active(self._lane)

    def set(self, name: str, text: str) -> None:
        if name not in self.settings:
            raise InputError(f"This figure has no '{name}'. It has: {', '.join(self.settings)}.")
        try:
            self.settings[name].write(text)
        except (ValueError, KeyError, OverflowError):
            raise InputError(f"The lesson sets {name} to '{text}', which will not do for it.") from None
        self.refresh()

    def offer(self, name: str, wanted: bool) -> None:
        """Hide a control while it has no effect."""
        if shown := self.settings[name].shown:
            shown.setVisible(wanted)

    def add_choice(self, name: str, label: str, options: Mapping[Any, str]) -> Choice:
        choice, named = Choice(self.refresh, options.items()), {str(value): value for value in options}
        shown = self.add_control(label, choice)
        self.settings[name] = FigureSetting(
            lambda text: choice.choose(named[text]), lambda: choice.value, shown
        )
        return choice

    def add_number(
        self, name: str, label: str, start: float, limits: tuple[float, float], step: float, tip: str = ""
    ) -> None:
        """It takes whole numbers if `start` is one."""
        kind = type(start)
        number = Number(self.refresh, *limits, tip, 0 if kind is int else 3, step)
        number.show_value(start)
        shown = self.add_control(label, number)
        self.settings[name] = FigureSetting(
            lambda text: number.setValue(float(text)), lambda: kind(number.value()), shown
        )

    def add_entry(self, name: str, label: str, start: str, tip: str) -> None:
        """A lesson writes commas for its spaces."""
        entry = Entry(self.refresh, tip)
        entry.show_value(start)
        entry.setMinimumWidth(170)
        self.add_control(label, entry)
        self.settings[name] = FigureSetting(lambda text: entry.setText(text.replace(",", " ")), entry.text)

    def add_slider(self, name: str, label: str, values: Sequence[float], start: float = 0) -> None:
        """It stops at the nearest of its `values`."""
        slider, caption = QSlider(Qt.Orientation.Horizontal), QLabel(short(values[0]))

        def write(text: str) -> None:
            slider.setValue(min(range(len(values)), key=lambda at: abs(values[at] - float(text))))

        slider.setRange(0, len(values) - 1)
        slider.setFixedWidth(SLIDER_WIDTH)
        caption.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.000"))
        slider.valueChanged.connect(lambda at: caption.setText(short(values[at])))
        slider.valueChanged.connect(self.refresh)
        write(str(start))
        shown = self.add_control(label, row_of(slider, caption))
        self.settings[name] = FigureSetting(write, lambda: values[slider.value()], shown)

    def refresh(self, *_: object) -> None:
        self._stale = True
        if not self.isVisible():
            return
        runner, values, page_of = self.session.runner, self.values, type(self).page_of
        show = partial(self._show, values=values)

        def work(monitor: Monitor) -> Page:
            made, shown = page_of(*values.values(), monitor), time.perf_counter()
            for page in [made] if isinstance(made, Page) else made:
                if self.slow and time.perf_counter() - shown > SHOW_EVERY:
                    runner.post(monitor, show, page)
                    shown = time.perf_counter()
            return page

        runner.submit(self._lane, work, show, self._refuse, interrupt=self.slow)

    def _show(self, page: Page, values: Facts | None = None) -> None:
        self.facts = {**(values or {}), **page.facts} if isinstance(page, LessonPage) else None
        super()._show(page)
        self.drawn.emit()

    def _stopped(self) -> None:
        """What a slow figure has found so far stays in view."""
        if self._stale and self.isVisible():
            stopped = Page(text="Stopped. Change a setting to go on.")
            self._show(self.page if self.page.charts else stopped, self.facts)
