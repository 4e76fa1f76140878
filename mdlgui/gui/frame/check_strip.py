"""The strip above the results: one check at a time, with the buttons that mend it or dismiss it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from mdlgui.engine.analysis.result_checks import check_results
from mdlgui.engine.checks import worst_first
from mdlgui.engine.checks.check import Check
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP, SMALL_GAP
from mdlgui.gui.widgets.fields import card, link_button
from mdlgui.gui.widgets.icons import Sign
from mdlgui.gui.widgets.text import NoteLabel, menu_text, tooltip

MOST_MENDS = 3


class CheckStrip(QWidget):
    """It stays one row high however many checks there are. What is dismissed still goes into the report."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        card(self, "alert")
        self.setContentsMargins(GAP, 4, GAP, 4)
        self.setAccessibleName("Checks")
        self.session = session
        self.checks: list[Check] = []
        self._place, self._hushed = 0, False
        self._dismissed: set[tuple[object, ...]] = set()
        self.sign, self.message = Sign("triangle-alert", "warning"), NoteLabel()
        self.mends: list[QToolButton] = [link_button("", partial(self._mend, at)) for at in range(MOST_MENDS)]
        self.dismiss = link_button("Dismiss", self._dismiss, "Hide this check. The report still lists it.")
        self.next = link_button("", self._turn, "Show the next check.")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2 * SMALL_GAP)
        row.addWidget(self.sign)
        row.addWidget(self.message, 1)
        for button in (*self.mends, self.dismiss, self.next):
            row.addWidget(button)
        for button in self.mends:
            font = button.font()
            font.setBold(True)
            button.setFont(font)
        for signal in (session.setup_changed, session.words_due):
            signal.connect(self._refresh)
        for signal in (session.opened, session.restored):
            signal.connect(self._forget_dismissals)
        self._refresh()

    def hush(self, hushed: bool) -> None:
        """While a lesson asks for a prediction, which a check would give away."""
        self._hushed = hushed
        self._show()

    def _refresh(self) -> None:
        """The data's checks need no run, so they warn before a long one is started."""
        session = self.session
        if session.dragging:  # a strip that came or went would move the plot under the pointer
            return
        found = session.setup.study.checks if session.setup.study else ()
        if session.results is not None and session.setup.same_run(session.results_setup):
            found = worst_first((*found, *check_results(session.results)))
        checks = [check for check in found if self._subject(check) not in self._dismissed]
        if checks != self.checks:
            self.checks, self._place = checks, 0
        self._show()

    def _subject(self, check: Check) -> tuple[object, ...]:
        return (
            self.session.experiment.data.source,
            self.session.setup.resolved.target,
            check.kind,
            check.column,
        )

    def _show(self) -> None:
        if self.checks:
            check = self.checks[self._place]
            self.message.say(check.message)
            for position, button in enumerate(self.mends):
                label = check.mends[position].label if position < len(check.mends) else ""
                shown = button.fontMetrics().elidedText(
                    label, Qt.TextElideMode.ElideRight, self._widest_mend()
                )
                button.setText(menu_text(shown))
                button.setToolTip(tooltip(f"{label}. Undo takes it back."))
                button.setVisible(bool(label))
            self.next.setText(f"{self._place + 1} of {len(self.checks)} ›")
            self.next.setVisible(len(self.checks) > 1)
            self._tint(check)
        if self.parentWidget() is not None or not self.checks:
            self.setVisible(bool(self.checks) and not self._hushed)

    def _widest_mend(self) -> int:
        return 30 * self.fontMetrics().averageCharWidth()

    def _tint(self, check: Check) -> None:
        """What has been seen to already is no warning."""
        inputs = self.session.setup.resolved.features or ()
        seen_to = check.kind in ("identifier", "constant") and check.column not in inputs
        role = "hint" if seen_to else "alert"
        self.sign.setVisible(not seen_to)
        if self.property("role") != role:
            self.setProperty("role", role)
            self.style().polish(self)
            self.update()

    def _mend(self, position: int) -> None:
        check = self.checks[self._place]
        self.session.apply(**check.mends[position].changes)
        if check.kind == "edge-of-sweep":  # whoever widens a sweep is asking for its result
            self.session.run()

    def _dismiss(self) -> None:
        self._dismissed.add(self._subject(self.checks[self._place]))
        self._refresh()

    def _turn(self) -> None:
        self._place = (self._place + 1) % len(self.checks)
        self._show()

    def _forget_dismissals(self) -> None:
        self._dismissed.clear()
        self._refresh()
