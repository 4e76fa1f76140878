"""One look at the selected candidate: all that a function needs to make a Page, on a worker.

The function asks for each setting where it needs it, as in `look.flag("Logarithmic scale")`. That gives the
setting's present value, and puts its control on the screen. So a page has just the controls that it uses.
"""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from mdlgui.engine.analysis.contenders import Contender, bests, contenders, run_tags, same_splits
from mdlgui.engine.analysis.judged_rows import JudgedRows, Part, judged_rows, parts_of, seconds_to_judge
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import duration
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.positive import positive_class
from mdlgui.engine.fitting.accumulator import Scores
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results
from mdlgui.files.reading.dates import NOTATIONS
from mdlgui.gui.plotting.page import Change, Control, Interaction, Page, Settings
from mdlgui.gui.session import Session

T = TypeVar("T")
NOTICED_SECONDS = 0.3
KEPT_QUICK_ONES = 12  # per run; what took longer is kept for as long as the run is
MOST_LISTED = 100  # candidates
SHOW = "Show"  # the label of the choice between a part's pictures
DETAILED = "detailed"
UNFINISHED = "The run has not finished, so this is not the final model."
# Keyed by the Scores, which stay one object while criteria are added to the Results.
_kept: WeakKeyDictionary[Scores, dict[Hashable, tuple[Any, bool]]] = WeakKeyDictionary()


def why_no_fit(results: Results, index: int) -> str:
    return results.failures.get(index, "This model has not been trained yet.")


def fit_in_hand(results: Results, index: int) -> Pipeline | None:
    """While the run goes on it may be half-trained, or trained on one split."""
    return results.fits[index] or (
        results.records[index].first_split if results.stage == "validating" else None
    )


def edit(**options: Any) -> Change:
    """Of the Experiment, as one undo step."""
    return partial(Session.apply, **options)


def typed_number(text: str) -> float:
    """NaN if it is none."""
    with suppress(ValueError):
        if abs(value := float(text.replace(",", ".").replace("−", "-"))) < 1e30:
            return value
    return np.nan


@dataclass(eq=False)
class Look:
    """Work of more seconds than its `patience` is not started: the Page then says how long it would take."""

    results: Results
    index: int
    settings: Settings = field(default_factory=dict)
    pinned: tuple[Results, ...] = ()
    patience: float = np.inf
    running: bool = False  # more of the results are on their way
    monitor: Monitor = SILENT
    interaction: Interaction = field(default_factory=Interaction)

    @property
    def data(self) -> Dataset:
        return self.results.data

    @property
    def label(self) -> str:
        return self.results.label(self.index)

    @property
    def detailed(self) -> bool:
        """Whether Choose's More is pressed."""
        return bool(self.settings.get(DETAILED))

    @property
    def fit(self) -> Pipeline:
        if (fit := fit_in_hand(self.results, self.index)) is None:
            raise InputError(why_no_fit(self.results, self.index))
        return fit

    def of_the_fit(self, page: Page) -> Page:
        """The model on screen is not one of those that were validated, which each saw fewer rows."""
        rows = "rows" if self.data.test is None else "rows outside the test set"
        fitted = (
            UNFINISHED if self.results.stage == "validating" else f"Fitted to all {self.data.rows:,} {rows}."
        )
        return replace(page, text=f"{fitted} {page.text}".strip())

    def ask(self, control: Control) -> None:
        self.interaction.controls.append(control)

    def choice(
        self, label: str, options: Mapping[str, T], tip: str = "", usual: str = "", rare: bool = False
    ) -> T:
        """The default is the `usual` option, or else the first. A `rare` one waits behind More."""
        text = next(text for text in (self.settings.get(label), usual, *options) if text in options)
        if len(options) > 1:
            waits = rare and self.settings.get(label) is None
            self.ask(Control("choice", label, text, lambda new: {label: new}, tip, tuple(options), waits))
        return options[str(text)]

    def flag(self, label: str, tip: str = "", usual: bool = False) -> bool:
        ticked = bool(self.settings.get(label, usual))
        self.ask(Control("flag", label, ticked, lambda new: {label: new}, tip))
        return ticked

    def number(self, label: str, tip: str, usual: float | None = None) -> float | None:
        typed = self.settings.get(label) or ("" if usual is None else f"{usual:g}")
        self.ask(Control("entry", label, typed, lambda new: {label: new}, tip))
        if typed and np.isnan(typed_number(typed)):
            raise InputError(f"“{typed}” will not do for “{label}”. Type a number, such as 0.3.")
        return typed_number(typed) if typed else None

    def date(self, label: str, tip: str) -> float | None:
        """In days since 1970."""
        typed = self.settings.get(label) or ""
        self.ask(Control("entry", label, typed, lambda new: {label: new}, tip))
        for notation in ("ISO", "long year first", "time of day"):
            with suppress(ValueError):
                return NOTATIONS[notation](typed) if typed else None
        raise InputError(f"“{typed}” will not do for “{label}”. Type a date, such as 2005-01-31.")

    def button(self, label: str, change: Change, tip: str = "") -> None:
        self.ask(Control("button", label, None, lambda _: change, tip))

    def option_flag(self, label: str, option: str, tip: str) -> None:
        """A tick for one of the Experiment's options."""
        ticked = getattr(self.results.experiment, option)
        self.ask(Control("flag", label, ticked, lambda new: edit(**{option: new}), tip))

    def select(self, index: int) -> Callable[[Session], None]:
        """A click on a page that newer results have overtaken selects nothing."""

        def pick(session: Session) -> None:
            if session.results and session.results.candidates is self.results.candidates:
                session.pick(None if index == session.results.selected else index)

        return pick

    def select_by_rows(self) -> None:
        """For a page whose first table has a row for each candidate."""
        self.interaction.row, self.interaction.on_row = self.index, self.select

    def part(self) -> Part:
        tip = (
            "Held-out: every split's predictions for the rows it was not trained on, pooled.\n"
            "Test: rows that played no part in the selection.\nTraining: the rows that it was fitted to."
        )
        return self.choice("Rows", {part: part for part in parts_of(self.results)}, tip)

    def usual_positive(self) -> int:
        return positive_class(self.data, self.results.experiment.positive) if self.data.classes else 0

    def contenders(self, tip: str, several: bool = False) -> list[Contender]:
        """The selected candidate, and any set against it, also from pinned runs on the same splits."""
        results, index = self.results, self.index
        count, best = len(results.candidates), bests(results)
        listed = range(count) if count <= MOST_LISTED else sorted({*best, *results.choice.values()})
        options: dict[str, list[Contender]] = {"nothing": []}
        others = [at for at in best if results.candidates[at].entry != results.candidates[index].entry]
        if several and others:
            options["the best of each model"] = [Contender(results, at, results.label(at)) for at in others]
        rivals = [Contender(results, at, results.label(at)) for at in listed if at != index]
        for run, tag in run_tags(results, self.pinned).items():
            if run is not results and same_splits(results, run):
                rivals += contenders(run, bests(run) or [run.selected], tag)
        options |= {rival.label: [rival] for rival in rivals}
        return [Contender(results, index, self.label), *self.choice("Against", options, tip)]

    def costly(
        self,
        what: str,
        seconds: float,
        compute: Callable[[Results, int, Monitor], T],
        of: Contender | None = None,
    ) -> T:
        """What `compute` finds for a candidate. It is kept under the name `what`, which users read too."""
        run, index = (of.run, of.index or 0) if of else (self.results, self.index)
        kept, key = _kept.setdefault(run.scores, {}), (what, index)
        if key not in kept and seconds > self.patience:
            self.interaction.waits = seconds
            raise InputError(f"{what} takes about {duration(seconds)}.")
        kept[key] = entry = kept.pop(key, None) or (
            compute(run, index, self.monitor),
            seconds < NOTICED_SECONDS,
        )
        for oldest in [key for key, (_, quick) in list(kept.items()) if quick][:-KEPT_QUICK_ONES]:
            kept.pop(oldest, None)
        found: T = entry[0]
        return found

    def judged(self, part: Part, of: Contender | None = None) -> JudgedRows:
        run, index = (of.run, of.index or 0) if of else (self.results, self.index)

        def judge(run: Results, index: int, monitor: Monitor) -> JudgedRows:
            return judged_rows(run, index, part, monitor)

        return self.costly(f"Predicting the {part} rows", seconds_to_judge(run, index, part), judge, of)
