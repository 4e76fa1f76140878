"""The controls that several tabs share: which candidate, against which other, on which rows."""

from collections.abc import Callable

from mdlgui.engine.analysis.contenders import Contender, bests, contenders, run_tags, same_splits
from mdlgui.engine.analysis.judged_rows import Part, parts_of
from mdlgui.engine.run.results import Results
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import Choice

MOST_LISTED = 100


def _listed(results: Results, index: int) -> list[tuple[int, str]]:
    """Of a large grid: the best of each model, the criteria's choices and the selected one."""
    few = {index, *bests(results), *results.choice.values()}
    indices = range(count) if (count := len(results.candidates)) <= MOST_LISTED else sorted(few)
    return [(at, results.label(at)) for at in indices]


class CandidateChoice(Choice):
    """The selected candidate, which all tabs follow."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.pick, tip="The selected candidate. The other tabs follow it.")
        self.narrow(16)

    def show_candidates(self, results: Results, index: int) -> None:
        self.offer(_listed(results, index))
        self.show_value(index)


class RivalChoice(Choice):
    """None, another candidate's index, or a pinned run on the same splits and an index in it."""

    def __init__(self, session: Session, chosen: Callable[[object], object], tip: str) -> None:
        super().__init__(chosen, tip=tip)
        self.session = session
        self.narrow(16)

    def rival(self, results: Results, index: int) -> Contender | None:
        """Bring the list up to date, and return what is chosen in it."""
        pinned = [
            ((run, one.index), one.label)
            for run, tag in run_tags(results, self.session.pinned).items()
            if run is not results and same_splits(results, run)
            for one in contenders(run, bests(run) or [run.selected], tag)
        ]
        self.offer([(None, "nothing"), *_listed(results, index), *pinned])
        if self.value is None:
            return None
        run, at = self.value if isinstance(self.value, tuple) else (results, self.value)
        return Contender(run, at, self.currentText())


class PartChoice(Choice):
    def __init__(self, chosen: Callable[[object], object]) -> None:
        super().__init__(
            chosen,
            tip="Held-out: every split's predictions for the rows it was not trained on, pooled.\n"
            "Test: rows that played no part in the selection.\n"
            "Training: the rows that the model was fitted to.",
        )
        self._parts: list[Part] = []

    def show_parts(self, results: Results) -> None:
        if (parts := parts_of(results)) != self._parts:
            self._parts = parts
            self.offer(zip(parts, parts, strict=True))
            self.show_value(parts[0])
