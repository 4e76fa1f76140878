"""The one line under the headline, and the list behind its "Review": what is in doubt, and what was done."""

import html
import textwrap
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby, starmap, zip_longest
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from mdlgui.engine.analysis.result_checks import check_results
from mdlgui.engine.base.notes import Mend, Note
from mdlgui.engine.checks import worst_first
from mdlgui.engine.checks.check import Check
from mdlgui.engine.reporting.naming import notes_on
from mdlgui.files.note_headings import DONE, DOUBTS, HEADINGS, heading_of
from mdlgui.gui.frame.reading_pane import ReadingPane
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.widgets.fields import card, link_button, styled
from mdlgui.gui.widgets.icons import Sign
from mdlgui.gui.widgets.layouts import across
from mdlgui.gui.widgets.text import LineLabel, menu_text

MOST_OF_A_KIND = 6  # further notes of one kind are counted, until they are asked for


def one_line(notes: Sequence[Note]) -> str:
    """The worst doubt; or else what was done; or else the first note. `notes` are in the Review's order."""
    done = [note for note in notes if heading_of(note) == DONE]
    if heading_of(notes[0]) != DONE or len(done) == 1:
        return notes[0].message
    briefs = (note.brief for note in done if isinstance(note, Check) and note.brief)
    example = next(briefs, done[0].message.removesuffix("."))
    return f"{len(done)} things were done to the data, such as: {example}."


class CheckStrip(QWidget):
    """It is one line high, however many notes there are. What is dismissed still goes into the report."""

    reading_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        card(self, "hint").setContentsMargins(GAP, 4, GAP, 4)
        self.setAccessibleName("Checks")
        self.session, self._hushed = session, False
        self.checks: list[Note] = []
        self._dismissed: set[tuple[object, ...]] = set()
        self._unfolded: set[str] = set()  # kinds
        self._links: list[Callable[[], object]] = []  # what those of the list do
        self.sign, self.message = Sign("triangle-alert", "warning"), LineLabel()
        self.remedy = link_button("", lambda: self._offers(self.checks[0])[0][1]())
        self.review = link_button("Review", self._show, "List what is in doubt, and all that was done.")
        self.review.setCheckable(True)
        across(self.sign, self.message, self.remedy, self.review, on=self, gap=GAP, grows=self.message)
        for signal in (session.setup_changed, session.words_due):
            signal.connect(self._refresh)
        for signal in (session.opened, session.restored):
            signal.connect(self._start_afresh)
        self._refresh()

    @cached_property
    def pane(self) -> ReadingPane:
        pane = ReadingPane("Review", self.review)
        pane.followed.connect(lambda link: self._links[int(link)]())
        return pane

    def hush(self, hushed: bool) -> None:
        """While a lesson asks for a prediction, which a check would give away."""
        self._hushed = hushed
        self._show()

    def _refresh(self) -> None:
        """The data's checks need no run, so they warn before a long one is started."""
        session, study = self.session, self.session.setup.study
        if session.dragging:  # a strip that came or went would move the plot under the pointer
            return
        found: list[Note] = [*study.checks, *study.warnings] if study else []
        if study and session.results is not None and session.setup.same_run(session.results_setup):
            found = [
                *worst_first((*study.checks, *check_results(session.results))),
                *notes_on(session.results),
            ]
        kept = (note for note in found if self._subject(note) not in self._dismissed)
        self.checks = sorted(kept, key=lambda note: HEADINGS.index(heading_of(note)))
        self._show()

    def _subject(self, note: Note) -> tuple[object, ...]:
        data = self.session.experiment.data.source, self.session.setup.resolved.target
        return data, heading_of(note), note.kind, note.column

    def _offers(self, note: Note) -> list[tuple[str, Callable[[], object]]]:
        """What one click can do about a note. The first mend of one that is mended takes that back."""
        if note.kind == "reading" and note.option and not note.mends:
            return [("Read it another way", self.reading_wanted.emit)]
        return [(mend.label, partial(self._mend, note, mend)) for mend in note.mends]

    def _show(self) -> None:
        notes, shown = self.checks, bool(self.checks) and not self._hushed
        if shown:
            doubted = heading_of(notes[0]) == DOUBTS
            line = one_line(notes)
            offers = self._offers(notes[0]) if line == notes[0].message else []
            uncounted = len(notes) > 1 and line == notes[0].message
            self.message.say(line)
            self.sign.setVisible(doubted)
            self.remedy.setVisible(bool(offers))
            self.remedy.setText(
                menu_text(textwrap.shorten(offers[0][0], 34, placeholder="…")) if offers else ""
            )
            self.review.setText(f"Review all {len(notes)}" if uncounted else "Review")
            if self.property("role") != (role := "alert" if doubted else "hint"):
                self.style().polish(styled(self, role))
                self.update()
        else:
            self.review.setChecked(False)
        if self.review.isChecked():
            self._links = []
            self.pane.show_paragraphs(self._paragraphs())
        if self.parentWidget() is not None or not shown:
            self.setVisible(shown)

    def _link(self, label: str, act: Callable[[], object]) -> str:
        self._links.append(act)
        return f'<a href="{len(self._links) - 1}" style="text-decoration: none">{html.escape(label)}</a>'

    def _paragraphs(self) -> Iterator[tuple[str, str]]:
        for heading, notes in groupby(self.checks, heading_of):
            by_kind: dict[str, list[Note]] = {}
            for note in notes:
                by_kind.setdefault(note.kind, []).append(note)
            texts = [text for alike in by_kind.values() for text in self._entries(alike)]
            if heading == DONE and not self.session.experiment.as_is:
                link = self._link("Use it as it is", partial(self.session.apply, as_is=True))
                texts.append(f"For the whole table, with nothing mended: {link}")
            yield from zip_longest([heading], texts, fillvalue="")

    def _entries(self, alike: list[Note]) -> Iterator[str]:
        kind = alike[0].kind
        listed = alike if kind in self._unfolded else alike[:MOST_OF_A_KIND]
        for note in listed:
            offers = self._offers(note)
            if heading_of(note) == DOUBTS:
                offers.append(("Dismiss", partial(self._remember, self._dismissed, self._subject(note))))
            yield f"{html.escape(note.message)} {' · '.join(starmap(self._link, offers))}"
        if more := len(alike) - len(listed):
            yield self._link(f"{more} more of this kind", partial(self._remember, self._unfolded, kind))

    def _mend(self, note: Note, mend: Mend) -> None:
        self.session.apply(**mend.changes)
        if note.kind == "edge-of-sweep":  # whoever widens a sweep is asking for its result
            self.session.run()

    def _remember(self, among: set[Any], item: Hashable) -> None:
        among.add(item)
        self._refresh()

    def _start_afresh(self) -> None:
        self._dismissed.clear()
        self._unfolded.clear()
        self._refresh()
