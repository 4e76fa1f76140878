"""What the three ways of choosing pick, side by side. A click on one selects its pick."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QWidget

from mdlgui.engine.base.parameters import value_text
from mdlgui.engine.reporting.picks import Pick, pick_of
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.selection_curve import MAIN_CRITERIA
from mdlgui.gui.session import Session
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.widgets.fields import small_button, styled
from mdlgui.gui.widgets.terms import explained
from mdlgui.gui.widgets.text import menu_text, tooltip


def _answer(results: Results, pick: Pick) -> str:
    """The picked value where one parameter is all that varies; else how it stands to the winner."""
    if pick.index is None or pick.status == "partial":
        return "partly scored"
    if pick.status == "tied":
        return "a tie"
    swept = list(results.sweeps[0]) if len(results.sweeps) == 1 else []
    if len(swept) == 1:
        return value_text(results.candidates[pick.index].params[swept[0].name])
    return {"chose": "chose", "agrees": "agrees"}.get(pick.status, "differs")


class CriterionChips(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.chips = {
            name: styled(small_button("", partial(self._select, name)), "chip") for name in MAIN_CRITERIA
        }
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(SMALL_GAP)
        for chip in self.chips.values():
            row.addWidget(chip)
        session.results_changed.connect(self._refresh)
        session.drag_ended.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        results = self.session.results
        for name, chip in self.chips.items():
            if results is None or len(results.candidates) == 1:
                chip.hide()
                continue
            pick = pick_of(results, name)
            silent = pick.status == "silent"
            # One that is still to come keeps its place, or the slider would change length under the hand.
            if not silent or (results.stage == "done" and not self.session.dragging):
                chip.setVisible(not silent)
            chip.setText(
                menu_text(f"{MAIN_CRITERIA[name]} {pick.title}: {'…' if silent else _answer(results, pick)}")
            )
            chip.setToolTip(tooltip(f"{pick.sentence} {pick.caution}\n\n{explained(pick.title)}".strip()))
            chip.setAccessibleName(pick.sentence)

    def _select(self, name: str) -> None:
        results = self.session.results
        if results is not None and (index := pick_of(results, name).index) is not None:
            self.session.pick(None if index == results.selected else index)
