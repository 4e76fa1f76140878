"""The answer in words, above the tabs: a headline, one line under it, and the link "Why?"."""

from functools import cached_property, partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from mdlgui.engine.base.formatting import duration, plural
from mdlgui.engine.reporting.reasons import Measured
from mdlgui.engine.reporting.verdict import Verdict, full_verdict, verdict_of
from mdlgui.engine.run.results import Results
from mdlgui.gui.frame.reading_pane import ReadingPane
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.widgets.fields import link_button
from mdlgui.gui.widgets.layouts import across, down
from mdlgui.gui.widgets.terms import explained, with_links
from mdlgui.gui.widgets.text import NoteLabel, tooltip


class VerdictBar(QWidget):
    """`state` takes the subline's place while the results are not those of the present choices."""

    help_wanted = Signal(str)  # a page of the manual

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._full: tuple[Results, Verdict] | None = None
        self.headline, self.subline = NoteLabel(bold=True, size="headline"), NoteLabel(colour="muted")
        self.state = NoteLabel(colour="problem")
        self.why = link_button("Why?", lambda: None, "Show the reasons, and how far to trust the score.")
        self.why.setCheckable(True)
        self.why.toggled.connect(self._refresh)
        self.run = link_button("Run now", session.run)
        row = across(self.subline, self.state, self.run, None, self.why, gap=GAP)
        down(self.headline, row, on=self, gap=2)
        for note, link in ((self.subline, self.run), (self.state, self.why)):
            note.hug()
            row.setAlignment(link, Qt.AlignmentFlag.AlignBottom)
        session.words_due.connect(self._refresh)
        session.setup_changed.connect(self._follow_setup)
        session.runner.busy_changed.connect(self._follow_work)
        self._refresh()

    @cached_property
    def reasons(self) -> ReadingPane:
        pane = ReadingPane("Why this model?", self.why)
        pane.followed.connect(self.help_wanted)
        return pane

    def _other_data(self) -> bool:
        """The results on screen are of other data than the panels name, so their verdict would mislead."""
        ran, now = self.session.results_setup, self.session.setup
        return ran is not None and ran.chosen.data.source != now.chosen.data.source

    def _follow_setup(self) -> None:
        if self.session.dragging:  # the verdict follows with the results, a moment later
            self._show_state()
        else:
            self._refresh()

    def _follow_work(self) -> None:
        """Results that are not finished read differently once their run has stopped."""
        if self.session.results is not None and self.session.results.stage == "validating":
            self._refresh()
        else:
            self._show_state()

    def _verdict(self, results: Results | None) -> Verdict:
        """Finding the inputs that matter takes a moment, so it waits until the reasons are asked for."""
        if results is None:
            table = self.session.setup.table
            return Verdict(f"{table.name} has no results yet" if table and self._other_data() else "")
        if self._full is not None and self._full[0] is results:
            return self._full[1]
        self._full = None
        if self.why.isChecked() and results.stage != "validating" and not self.session.dragging:
            self.session.runner.submit(
                "why", partial(full_verdict, results), partial(self._complete, results)
            )
        return verdict_of(results, Measured() if self.why.isChecked() else None, running=self.session.running)

    def _complete(self, results: Results, verdict: Verdict) -> None:
        if results is self.session.results:
            self._full = results, verdict
            self._refresh()

    def _refresh(self) -> None:
        results = None if self._other_data() else self.session.results
        verdict = self._verdict(results)
        if self.session.dragging:  # text that grew or shrank would move the plot under the pointer
            self.setFixedHeight(self.height())
        else:
            self.setMinimumHeight(0)
            self.setMaximumHeight(1 << 20)
        self.headline.say(verdict.headline)
        self.subline.say(verdict.subline or " ")
        self.subline.setToolTip(tooltip(explained(verdict.subline)))
        self.why.setVisible(results is not None and results.stage != "validating")
        if self.why.isChecked():
            topics = [reason.topic for reason in verdict.reasons]
            texts = with_links([reason.text for reason in verdict.reasons])
            waiting = [("", "The reasons follow when the run has ended.")]
            self.reasons.show_paragraphs(list(zip(topics, texts, strict=True)) or waiting)
        self._show_state()

    @called_by_qt
    def hideEvent(self, event: QHideEvent) -> None:
        """The reasons leave with the verdict, which a lab may be hiding."""
        if self.why.isChecked() and not event.spontaneous():
            self.why.setChecked(False)

    def _show_state(self) -> None:
        text, offer_run = self._state()
        self.state.colour = "problem" if self.session.problem else "warning"
        self.state.say(text)
        self.subline.setHidden(bool(text))
        self.run.setVisible(offer_run)

    def _state(self) -> tuple[str, bool]:
        session, results, setup = self.session, self.session.results, self.session.setup
        earlier, ran = "", session.results_setup
        if ran is not None and session.outdated:
            other = ran.table is not None and ran.chosen.data.source != session.experiment.data.source
            earlier = " The results below are from earlier choices."
            if other and ran.table:
                earlier = f" The other tabs still show the results on {ran.table.name}."
        if session.problem is not None:
            return f"{session.problem.message}{earlier}", False
        if session.running or session.dragging:
            slow = session.outdated and setup.seconds > 0.5 and not session.dragging
            return ("Running." + earlier if slow else ""), False
        if session.outdated and setup.study is not None:
            fits = f"{setup.study.plain_fits:,} fit{plural(setup.study.plain_fits)}"
            return f"Ready to run {fits}, in about {duration(max(setup.seconds, 1))}.{earlier}", True
        if results is None or session.outdated or results.stage != "done":
            return "Stopped before the end." + earlier, True
        return "", False
