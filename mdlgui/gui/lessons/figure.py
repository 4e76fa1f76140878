"""A lesson's figure: a page with controls of its own, which leaves the student's work alone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol, TypeAlias, runtime_checkable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QSlider

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.run.results import Results
from mdlgui.files.lessons.live_numbers import Facts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.widgets.fields import Number, row_of
from mdlgui.gui.widgets.page_widget import PageWidget

Setters: TypeAlias = dict[str, Callable[[str], object]]

SLIDER_WIDTH = 200


@runtime_checkable
class HasFacts(Protocol):
    """A page that gives a lesson's text its live numbers."""

    facts: Facts


@dataclass(frozen=True, eq=False)
class LessonPage(Page):
    facts: Facts = field(default_factory=dict)


def setter(control: Number | QSlider) -> Callable[[str], None]:
    if isinstance(control, QSlider):
        return lambda text: control.setValue(int(text))
    return lambda text: control.setValue(float(text))


class LessonFigure(View):
    """A subclass gives `work` and `setters`. `facts` are those of the page on screen, if it is finished."""

    drawn = Signal()

    def __init__(self, session: Session, page_widget: PageWidget | None = None) -> None:
        super().__init__(session, page_widget)
        session.results_changed.disconnect(self.refresh)

    def work(self) -> Work:
        """Read the controls, and return the work that makes a page with `facts`."""
        raise NotImplementedError

    def setters(self) -> Setters:
        """What a lesson may set: `set:noise=2` calls `setters()["noise"]("2")`."""
        raise NotImplementedError

    @property
    def facts(self) -> Facts | None:
        return self.page.facts if isinstance(self.page, HasFacts) else None

    @property
    def busy(self) -> bool:
        return self._stale and self.session.runner.active(self._lane)

    def add_number(self, label: str, control: Number, value: float) -> Number:
        control.show_value(value)
        self.add_control(label, control)
        return control

    def add_slider(
        self, label: str, low: int, high: int, value: int, text: Callable[[int], str] = str
    ) -> QSlider:
        slider, shown = QSlider(Qt.Orientation.Horizontal), QLabel(text(value))
        slider.setAccessibleName(label)
        slider.setRange(low, high)
        slider.setValue(value)
        slider.setFixedWidth(SLIDER_WIDTH)
        shown.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.000"))
        slider.valueChanged.connect(lambda position: shown.setText(text(position)))
        slider.valueChanged.connect(self.refresh)
        self.add_control(label, row_of(slider, shown))
        return slider

    def live(self, work: Callable[[Callable[[Page], None], Monitor], Page]) -> Work:
        """For work that shows pages on its way. It is given the function that shows one."""
        post = self.session.runner.post
        return lambda monitor: work(lambda page: post(monitor, self._show, page), monitor)

    def restart(self, *_: object) -> None:
        """Refresh, giving up the long work in hand."""
        self.refresh(interrupt=True)

    def plan(self, results: Results, index: int) -> Work:
        return self.work()

    def refresh(self, *_: object, interrupt: bool = False) -> None:
        """Unless told to `interrupt`, each page gets to finish, so that a drag shows its way."""
        self._stale = True
        if self.isVisible():
            self.session.runner.submit(self._lane, self.work(), self._show, self._refuse, interrupt=interrupt)

    def _show(self, page: Page) -> None:
        super()._show(page)
        self.drawn.emit()

    def _stopped(self) -> None:
        """What a live figure has found so far stays in view."""
        if self._stale and self.isVisible():
            self._show(self.page if self.page.charts else Page(text="Stopped. Change a setting to go on."))
