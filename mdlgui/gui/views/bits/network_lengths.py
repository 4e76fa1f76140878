"""A network's description length before, during and after training, with no penalty, L2 and L1."""

from collections.abc import Sequence

import numpy as np

from mdlgui.engine.analysis.inspection.penalty_study import PenaltyRun, penalty_runs, study_seconds
from mdlgui.engine.analysis.messages import no_model_bits
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.criterion import Assessment, FittedGrid, Unavailable
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import count_histogram
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.running.runs import CHEAP_SECONDS
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import saying
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.views.bits.criterion_view import TextbookSettings
from mdlgui.gui.views.bits.lengths import CODES
from mdlgui.gui.widgets.fields import Choice, Number, small_button

NO_NETWORK = "Add a neural network under Models to see how its description length changes as it learns."
BINS = 41


def _bits(answers: Sequence[Assessment | Unavailable]) -> Array:
    """(stops, 2): model and data."""
    return np.array(
        [[a.parts["model"], a.parts["data"]] if isinstance(a, Assessment) else [np.nan] * 2 for a in answers]
    )


def networks_page(results: Results, index: int, runs: list[PenaltyRun], code: str, monitor: Monitor) -> Page:
    marks: list[Mark] = []
    rows: list[list[Cell]] = []
    data, score, tested = results.data, results.score.title, results.data.test is not None
    for colour, run in enumerate(runs, 1):
        fitted = FittedGrid(
            results.experiment, data, results.family(index), run.grid, run.fits, monitor.quiet()
        )
        bits = _bits(run.two_part if code == "mdl" else CRITERIA[code].assess(fitted, monitor))
        totals = bits.sum(axis=1)
        marks += [
            Line(run.epochs, totals, colour=colour, name=run.name),
            Points(run.epochs, totals, 6, colour=colour),
        ]
        for stop in (0, -1) if run is runs[0] else (-1,):
            weights = run.weights(stop)
            sizes = 100 * np.mean(weights == 0), np.abs(weights).sum(), weights @ weights
            scores = ([run.train, run.test] if stop else [None, None])[: 1 + tested]
            name = f"trained, {run.name}" if stop else "before training"
            rows.append([name, *map(float, (totals[stop], *bits[stop], *sizes)), *scores])
    sets = {"before training": runs[0].weights(0)} | {run.name: run.weights(-1) for run in runs}
    reach, count = max(float(np.abs(weights).max()) for weights in sets.values()), len(runs[0].weights(0))
    text = f"Each run starts from the same {count:,} random weights: {32 * count:,} bits as 32-bit numbers."
    if code == "mdl":
        marks.append(Rule(no_model_bits(results), vertical=False, colour="muted", name="no model"))
        text += (
            " The two-part code rounds away whatever costs more than it saves; near the dashed line that is "
            "nearly every weight. A penalty keeps them small or zero, which tends to make them cheaper."
        )
    unit = CRITERIA[code].unit
    charts = (
        Chart(
            f"{results.label(index)}: length by epoch",
            Axis("epoch", whole=True),
            Axis(unit or "length"),
            marks,
        ),
        count_histogram(
            "The weights before and after training",
            Axis("weight"),
            np.linspace(-reach, reach, BINS + 1),
            sets,
        ),
    )
    header = [
        "network",
        *(f"{part} {unit}".strip() for part in ("total", "model", "data")),
        "% zeros",
        "‖w‖₁",
        "‖w‖₂²",
    ]
    header += [f"training {score}", f"test {score}"][: 1 + tested]
    return Page(charts, (Sheet(f"Description length: {CODES[code][0]}", header, rows, digits=5),), text)


def _network_among(results: Results, index: int) -> int | None:
    """The selected candidate if it is a trained network, or else the best that is."""
    bests = (results.best_of(entry) for entry in range(len(results.sweeps)))
    order = (index, *(at for at in bests if at is not None), *range(len(results.fits)))
    return next(
        (at for at in order if (fit := results.fits[at]) and isinstance(fit.model, NetworkModel)), None
    )


class NetworksView(View):
    title = "Networks"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.code = Choice(self.refresh, [("mdl", "two-part"), ("textbook", "textbook")])
        self.l2, self.l1 = (
            Number(self.refresh, 0, 1e6, "The strength of this penalty.", 9) for _ in range(2)
        )
        self.l2.show_value(1)
        self.l1.show_value(1)
        self.train = small_button("Train three networks", self._ask)
        for label, control in (("L2 λ", self.l2), ("L1 λ", self.l1), ("Code", self.code)):
            self.add_control(label, control)
        self.textbook = TextbookSettings(self)
        self.add_control("", self.train)
        self.page_widget.splitter.setSizes([7300, 2700])
        self._key: tuple[Pipeline | None, float, float] | None = None
        self._asked: object = None
        self._own = (0.0, 0.0)  # the network's penalties, from which the fields start
        self._kept: tuple[object, list[PenaltyRun]] = (None, [])
        session.stopped.connect(self._withdraw)

    @staticmethod
    def unavailable(results: Results) -> str:
        return "" if any(candidate.family == "network" for candidate in results.candidates) else NO_NETWORK

    def _ask(self) -> None:
        self._asked = self._key
        self.refresh()

    def _withdraw(self) -> None:
        self._asked = None
        self.train.setVisible(self._key not in (None, self._kept[0]))

    def plan(self, results: Results, index: int) -> Work:
        self.textbook.set_visible((code := self.code.value) == "textbook")
        self.train.hide()
        self._key = None
        if results.stage == "validating":
            return saying("Training…")
        if (network := _network_among(results, index)) is None:
            return saying(NO_NETWORK)
        params = results.candidates[network].params
        if (own := (params["l2"], params["l1"])) != self._own:
            self._own = own
            for field, strength in zip((self.l2, self.l1), own, strict=True):
                field.show_value(strength or field.value())
        key = self._key = results.fits[network], self.l2.value(), self.l1.value()
        if (
            key not in (self._asked, self._kept[0])
            and (seconds := study_seconds(results, network)) > CHEAP_SECONDS
        ):
            self.train.show()
            wait = f"{seconds:.0f} seconds" if seconds < 100 else f"{seconds / 60:.0f} minutes"
            return saying(f"Press Train three networks to compare no penalty, L2 and L1 (roughly {wait}).")

        def work(monitor: Monitor) -> Page:
            if self._kept[0] != key:
                self._kept = key, penalty_runs(results, network, *key[1:], monitor)
            return networks_page(results, network, self._kept[1], code, monitor)

        return work
