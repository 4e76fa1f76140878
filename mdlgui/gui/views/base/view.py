"""What a view is: a widget that shows a Page made, on a worker, from the Results and the selection."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.run.results import Results
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import card, labelled
from mdlgui.gui.widgets.flow_layout import FlowLayout
from mdlgui.gui.widgets.layouts import down
from mdlgui.gui.widgets.page_widget import PageWidget

Work: TypeAlias = Callable[[Monitor], Page]

WORKING = Page(text="Working…")


@dataclass(frozen=True)
class Chapter:
    """Something that a tab can put into a report. The `usual` ones go in unasked."""

    title: str
    work: Work
    usual: bool = False


class Tab(QWidget):
    """One tab of the window. It is built when it is first shown.

    Given its `parent` at once, it is spared the restyling of all its widgets that a new parent brings.
    """

    title = ""

    def __init__(self, session: Session, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.session = session

    @staticmethod
    def unavailable(results: Results) -> str:
        """Why this tab has nothing to say about these results, if so. It is then absent."""
        return ""

    def chapters(self, results: Results) -> list[Chapter]:
        return []

    def follow_link(self, name: str) -> None:
        """Show what a link of this name means, where that is more than the tab."""


class View(Tab):
    """A subclass gives `plan`, and may add controls that call `refresh`. It works only while it is seen."""

    def __init__(self, session: Session, page_widget: PageWidget | None = None) -> None:
        super().__init__(session)
        card(self)
        self.page = Page()
        self.page_widget = page_widget or PageWidget(folds=True)
        self.controls = FlowLayout()
        self.column = down(self.controls, self.page_widget, on=self, gap=4, grows=self.page_widget)
        self._lane = f"view {id(self)}"
        self._stale, self._source = True, session.experiment.data.source
        session.results_changed.connect(self.refresh)
        session.stopped.connect(self._stopped)
        session.drag_ended.connect(self._steady_labels)

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        """As one of a tab's parts, it is absent for the kinds of model that it does not suit."""
        return True

    def add_control(self, label: str, widget: QWidget) -> QWidget:
        """Put a control in the row above the page. Hiding what this returns hides its label too."""
        self.controls.addWidget(group := labelled(label, widget))
        return group

    def plan(self, results: Results, index: int) -> Work:
        """Read the controls, here on the GUI thread, and return the work that makes the Page.

        `results` may be partial, and the selected candidate `index` may have no fit.
        """
        raise NotImplementedError

    def draw(self, page: Page) -> None:
        self.page_widget.show_page(page)

    def refresh(self, *_: object) -> None:
        session, results = self.session, self.session.results
        self._stale = True
        if not self.isVisible():
            return
        if results is None or self.unavailable(results):
            session.runner.cancel(self._lane)
            self._show(Page(text=self.unavailable(results) if results else "There are no results yet."))
            return
        if (source := results.experiment.data.source) != self._source:
            self._source = source
            self._show(WORKING)  # or another file's plots would stand under this one's headline
            self._stale = True
        # During a drag or a live run requests come faster than pages, and each must get to finish.
        live = session.dragging or results.stage == "validating"
        work = self.plan(results, session.selected)
        session.runner.submit(self._lane, work, self._show, self._refuse, interrupt=not live)

    def _show(self, page: Page) -> None:
        self.page, self._stale = page, self.session.runner.active(self._lane)
        self._steady_labels()
        self.draw(page)

    def _steady_labels(self) -> None:
        for plot in self.page_widget.plots:
            if plot.marks.steady != self.session.dragging:
                plot.marks.steady = self.session.dragging
                plot.marks.update()

    def _refuse(self, error: InputError) -> None:
        self._show(Page(text=str(error)))

    def _stopped(self) -> None:
        """Stop has ended the work for the next page."""

    @called_by_qt
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._stale:
            self.page = WORKING
            self.draw(self.page)
            self.refresh()

    @called_by_qt
    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.session.runner.cancel(self._lane)
