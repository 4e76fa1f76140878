"""The selected candidate's two-part message taken apart, at any precision of its weights."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from mdlgui.engine.analysis.messages import two_part_code
from mdlgui.engine.base.formatting import figure, plural
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.coding.codecs.encoder import CODECS, two_part_seconds
from mdlgui.engine.coding.messages import PART_HELP, Message
from mdlgui.engine.coding.sender import MODEL_PARTS
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.reporting.bits import in_bits, whole
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import count_histogram
from mdlgui.gui.charts.fit import curve_chart, drawable, regions_of
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import why_no_fit
from mdlgui.gui.views.base.parts import saying
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.widgets.fields import small_button
from mdlgui.gui.widgets.text import tooltip

QUICK_SECONDS = 1.0
MOST_BINS = 41


class Messages:
    """One candidate's code, with the messages that have been worked out so far, by precision."""

    def __init__(self, results: Results, index: int, monitor: Monitor) -> None:
        self.code = code = two_part_code(results, index, monitor.part(0, 0.7, "Searching the precision"))
        self.fit, self.known = results.fits[index], dict[int, Message]()
        assert self.fit is not None
        quick = two_part_seconds(results.data, [self.fit]) <= QUICK_SECONDS
        wanted = [p for p in code.precisions if quick or p - code.best in (-12, -8, -6, -4, -2, 0, 2, 4)]
        for done, precision in enumerate(wanted):
            monitor.advance(0.7 + 0.3 * done / len(wanted))
            self.at(precision, monitor)

    @property
    def shortest(self) -> int:
        """It is coarser than the code's `best` where rounding pays only by changing the model."""
        return min(self.known, key=lambda at: (round(self.known[at].total, 6), at != self.code.best))

    def at(self, precision: int, monitor: Monitor) -> Message:
        if precision not in self.known:
            self.known[precision] = self.code.at(precision, monitor.quiet())
        return self.known[precision]


@dataclass(frozen=True, eq=False)
class MessagePage(Page):
    precisions: range = range(0)
    precision: int = 0


def _rounded_model(results: Results, index: int, message: Message, monitor: Monitor) -> Chart:
    data, predict = results.data, partial(message.outputs, monitor=monitor.quiet())
    if not drawable(data):
        reach = max(int(np.abs(message.weights).max(initial=0)), 3)
        width = 2 * (reach // MOST_BINS) + 1
        edges = (np.arange(-(reach // width) - 1, reach // width + 3) - 0.5) * width
        across = Axis("weight, in steps", whole=True)
        return count_histogram("The whole numbers that are sent", across, edges, {"": message.weights})
    if data.classes:
        return regions_of(data, predict, "Decision regions of the rounded model")
    chart = curve_chart(results, index, monitor, extras=False)
    *marks, fit = chart.marks
    assert isinstance(fit, Line)
    marks.append(replace(fit, width=1.5, colour="muted", name="exact weights"))
    marks.append(replace(fit, y=predict(np.asarray(fit.x)[:, None]), name="rounded weights"))
    return replace(chart, title=f"The model that is sent: {results.label(index)}", marks=marks)


def _trade_off(messages: Messages, precision: int) -> Chart:
    code, x = messages.code, np.array(sorted(messages.known))
    lengths = {at: messages.known[at].own for at in x.tolist()}
    marks: list[Mark] = [Rule(code.plain_bits, vertical=False, colour="no_model", name="no model")]
    for name, bits in (
        ("model", np.array([length.model_bits for length in lengths.values()])),
        ("data", np.array([length.data_bits for length in lengths.values()])),
        ("total", np.array([length.total for length in lengths.values()])),
    ):
        marks += [
            Line(x, bits, colour=name, name=name),
            Points([precision], bits[x == precision], 9, colour=name),
        ]
    shortest = messages.shortest
    marks.append(Points([shortest], [lengths[shortest].total], 16, "star", shift=(0, -17), name="shortest"))
    if shortest != code.best:
        kept = [lengths[code.best].total]
        marks.append(Points([code.best], kept, 11, "s", shift=(0, -17), name="shortest that keeps the fit"))
    marks.append(Rule(precision, style="dotted", movable=True))
    # The finest weights of a large model cost so much that the minimum would be lost in a corner.
    ceiling = max(3 * lengths[code.best].total, 1.1 * code.plain_bits, 1.1 * lengths[precision].total)
    up = Axis("bits", limits=(0, ceiling) if max(one.total for one in lengths.values()) > ceiling else None)
    return Chart("Bits against precision", Axis("precision (coarse to fine)", whole=True), up, marks)


def _finding(messages: Messages, precision: int) -> str:
    code, shortest = messages.code, messages.shortest
    here, least = (messages.known[at].own.total for at in (precision, shortest))
    said = f"This message takes {in_bits(here)}, against {whole(code.plain_bits)} with no model"
    said += ": at this precision the model costs more than it saves." if here > code.plain_bits else "."
    if precision == shortest == code.best:
        return f"{said} No precision is shorter."
    if precision == shortest:
        return f"{said} No precision is shorter, but this one rounds the model into a different one."
    changed = ", by rounding the model into a different one" if shortest != code.best else ""
    return f"{said} The star takes {whole(least)}{changed}."


def message_page(
    results: Results, index: int, messages: Messages, precision: int | None, monitor: Monitor
) -> MessagePage:
    """A `precision` of None is the best one."""
    code = messages.code
    precision = precision if precision is not None and precision in code.precisions else code.best
    message = messages.at(precision, monitor)
    own = message.own
    rows: list[list[Cell]] = [
        [part, "model" if part in MODEL_PARTS else "data", bits, PART_HELP[part]]
        for part, bits in own.parts.items()
    ]
    rows.append(["total", "", own.total, f"With no model the targets take {in_bits(code.plain_bits)}."])
    marked = frozenset((len(rows) - 1, column) for column in (0, 2))
    shared = {part: bits for part, bits in message.parts.items() if part not in own.parts}
    rows += [[part, "every model's", bits, PART_HELP[part]] for part, bits in shared.items()]
    rows.append(["whole file", "", message.total, "Without its header."])
    title = f"The message of {results.label(index)} at precision {precision}"
    sheet = Sheet(title, ["part", "counts as", "bits", "what it holds"], rows, marked=marked, digits=6)
    count, zeros = len(message.weights), np.count_nonzero(message.weights == 0)
    noise = "" if results.data.classes else f", and σ = {figure(message.noise, 3)}"
    sent = f"{results.label(index)} sends {count:,} number{plural(count)}, {zeros:,} of them 0{noise}."
    text = f"{_finding(messages, precision)} {sent[0].upper()}{sent[1:]}"
    charts = _rounded_model(results, index, message, monitor), _trade_off(messages, precision)
    return MessagePage(charts, (sheet,), text, code.precisions, precision)


class MessageView(View):
    title = "Message"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.precision = QSlider(Qt.Orientation.Horizontal)
        self.precision.setPageStep(2)
        self.precision.setMinimumWidth(300)
        self.precision.setToolTip(tooltip("Each step to the right rounds the weights √2 times more finely."))
        self.precision.valueChanged.connect(self._choose)
        self.best = small_button("Best precision", partial(self._choose, None))
        self.add_control("Precision of the weights", self.precision)
        self.add_control("", self.best)
        self.page_widget.plot(1).rule_moved.connect(
            lambda x: self.precision.setValue(round(np.clip(x, -1e6, 1e6)))
        )
        self.page_widget.splitter.setSizes([6700, 3300])
        self.page_widget.note.reserve(1)
        self._chosen: int | None = None
        self._fit: Pipeline | None = None
        self._messages: Messages | None = None  # the worker's alone

    @staticmethod
    def unavailable(results: Results) -> str:
        coded = results.stage == "validating" or any(
            fit and type(fit.model) in CODECS for fit in results.fits
        )
        return "" if coded else "None of these models has a two-part code."

    def _choose(self, precision: int | None) -> None:
        self._chosen = precision
        self.refresh()

    def plan(self, results: Results, index: int) -> Work:
        fit, instead = results.fits[index], ""
        if fit is not None and type(fit.model) not in CODECS and "mdl" in results.choice:
            instead = (
                f"{results.family(index).title} has no two-part code, so this is the shortest that there is. "
            )
            fit = results.fits[index := results.choice["mdl"]]
        if fit is None or results.stage == "validating":
            return saying(why_no_fit(results, index))
        if fit is not self._fit:
            self._fit, self._chosen = fit, None
            self.precision.setEnabled(False)
        chosen = self._chosen
        self.best.setEnabled(chosen is not None)

        def work(monitor: Monitor) -> Page:
            if self._messages is None or self._messages.fit is not fit:
                self._messages = Messages(results, index, monitor)
            page = message_page(results, index, self._messages, chosen, monitor)
            return replace(page, text=instead + page.text)

        return work

    def draw(self, page: Page) -> None:
        super().draw(page)
        self.precision.setEnabled(isinstance(page, MessagePage) and len(page.precisions) > 1)
        if isinstance(page, MessagePage) and not self._stale:
            with QSignalBlocker(self.precision):
                self.precision.setRange(page.precisions[0], page.precisions[-1])
                self.precision.setValue(page.precision)
