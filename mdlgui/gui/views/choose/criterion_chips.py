"""What the three ways of choosing pick, side by side. A click on one selects its pick."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from mdlgui.engine.base.parameters import value_text
from mdlgui.engine.criteria.compression import COMPRESSION
from mdlgui.engine.reporting.picks import Pick, compression_pick, pick_of
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.selection_curve import MAIN_CRITERIA
from mdlgui.gui.session import Session
from mdlgui.gui.views.choose.leaderboard import has_leaderboard
from mdlgui.gui.widgets.fields import small_button, styled
from mdlgui.gui.widgets.flow_layout import FlowLayout
from mdlgui.gui.widgets.terms import explained
from mdlgui.gui.widgets.text import menu_text, tooltip

LONGEST_ANSWER = 30  # characters


def _answer(results: Results, pick: Pick) -> str:
    """What it picks, in the fewest words that tell that from the other candidates."""
    if pick.name == COMPRESSION and pick.status != "silent":
        return pick.brief
    if pick.index is None or pick.status == "partial":
        return "…"
    if pick.status == "tied" and results.stage != "validating":
        return "a tie"
    candidate, winner = results.candidates[pick.index], results.candidates[results.selected]
    swept = list(results.sweeps[candidate.entry])
    if len(results.sweeps) == len(swept) == 1:
        return value_text(candidate.params[swept[0].name])
    several_kinds = any(other.family != winner.family for other in results.candidates)
    if several_kinds and (candidate.family != winner.family or candidate is winner):
        return results.family(pick.index).title
    return results.label(pick.index)


def _pick(results: Results, name: str) -> Pick:
    several_kinds = name == "mdl" and has_leaderboard(results) and results.experiment.criteria is None
    return compression_pick(results) if several_kinds else pick_of(results, name)


class CriterionChips(QWidget):
    """A criterion that could not score the winner has no chip. "Why?" says what it did score."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.chips = {
            name: styled(small_button("", partial(self._select, name)), "chip") for name in MAIN_CRITERIA
        }
        row = FlowLayout()
        self.setLayout(row)
        for chip in self.chips.values():
            row.addWidget(chip)
        session.words_due.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        results = self.session.results
        for name, chip in self.chips.items():
            # Few kinds have an evidence, so among kinds it is left to its own part.
            if (
                results is None
                or len(results.candidates) == 1
                or (name == "evidence" and has_leaderboard(results))
            ):
                chip.hide()
                continue
            pick = _pick(results, name)
            silent = pick.status in ("silent", "partial")
            ended = results.stage == "done" or not self.session.running
            # One that is still to come keeps its place, or the slider would change length under the hand.
            if not silent or (ended and not self.session.dragging):
                chip.setVisible(not silent)
            metrics = chip.fontMetrics()
            widest = LONGEST_ANSWER * metrics.averageCharWidth()
            answer = metrics.elidedText(_answer(results, pick), Qt.TextElideMode.ElideRight, widest)
            chip.setText(menu_text(f"{MAIN_CRITERIA[name]} {pick.title}: {answer}"))
            chip.setToolTip(tooltip(f"{pick.sentence} {pick.caution}\n\n{explained(pick.title)}".strip()))
            chip.setAccessibleName(pick.sentence)

    def _select(self, name: str) -> None:
        results = self.session.results
        if results is not None and (index := _pick(results, name).index) is not None:
            self.session.pick(None if index == results.selected else index)
