"""The answer in words, above the tabs, with what was left out and whether it is still current."""

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.reporting.summary import candidate_warnings
from mdlgui.engine.reporting.verdict import details, headline
from mdlgui.gui.progress_bar import duration
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import small_button
from mdlgui.gui.widgets.text import Note

SHOWN_WARNINGS = 2


class VerdictBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.headline, self.details = Note(bold=True), Note()
        self.warnings, self.state = Note(colour="warning"), Note(colour="problem")
        font = self.headline.font()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        self.headline.setFont(font)
        self.all_warnings = small_button("", self._refresh)
        self.all_warnings.setCheckable(True)
        self.run = QPushButton("Run")
        self.run.clicked.connect(lambda: session.run())
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 2, 6, 2)
        layout.setSpacing(2)
        for note, button in ((self.state, self.run), (self.headline, None), (self.details, None),
                             (self.warnings, self.all_warnings)):  # fmt: skip
            layout.addLayout(row := QHBoxLayout())
            row.addWidget(note, 1)
            if button is not None:
                row.addWidget(button)
        for signal in (session.results_changed, session.drag_ended):
            signal.connect(self._refresh)
        for signal in (session.setup_changed, session.runner.busy_changed):
            signal.connect(self._show_state)
        self._refresh()

    def _refresh(self) -> None:
        results = self.session.results
        self.headline.say(headline(results) if results else "")
        if self.session.dragging:  # text that grew or shrank would move the plot under the pointer
            self.setFixedHeight(self.height())
        else:
            self.setMinimumHeight(0)
            self.setMaximumHeight(1 << 20)
        self.details.say(" ".join(details(results)) if results else "")
        warnings = [*results.warnings, *candidate_warnings(results)] if results else []
        self.details.reserve(1 if warnings else 2)
        everything = self.all_warnings.isChecked()
        self.warnings.say("\n".join(warnings) if everything else " ".join(warnings[:SHOWN_WARNINGS]))
        self.all_warnings.setVisible(len(warnings) > SHOWN_WARNINGS)
        self.all_warnings.setText("Fewer" if everything else f"{len(warnings) - SHOWN_WARNINGS} more")
        self._show_state()

    def _show_state(self) -> None:
        text, offer_run = self._state()
        self.state.colour = "problem" if self.session.problem else "warning"
        self.state.say(text)
        self.run.setVisible(offer_run)

    def _state(self) -> tuple[str, bool]:
        session, results, setup = self.session, self.session.results, self.session.setup
        earlier, ran = "", session.results_setup
        if ran is not None and session.outdated:
            other = ran.table is not None and ran.chosen.data.source != session.experiment.data.source
            about = f", on {ran.table.name}" if other and ran.table else ""
            earlier = f" The results below are from earlier choices{about}."
        if session.problem is not None:
            return f"{session.problem}{earlier}", False
        if session.running or session.dragging:
            slow = session.outdated and setup.seconds > 0.5 and not session.dragging
            return ("Running." + earlier if slow else ""), False
        if session.outdated and setup.study is not None:
            fits = f"{setup.study.plain_fits:,} fit{plural(setup.study.plain_fits)}"
            return f"Ready to run {fits}, in about {duration(max(setup.seconds, 1))}.{earlier}", True
        if results is None or session.outdated or results.stage != "done":
            return "Stopped before the end." + earlier, True
        return "", False
