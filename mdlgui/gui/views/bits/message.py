"""The selected candidate's two-part message taken apart, at any precision of its weights."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from mdlgui.engine.analysis.messages import two_part_code
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.coding.codecs.encoder import CODECS, two_part_seconds
from mdlgui.engine.coding.messages import PART_HELP, Message
from mdlgui.engine.coding.sender import MODEL_PARTS
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import count_histogram
from mdlgui.gui.charts.fit import curve_chart, drawable, regions_of
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.look import why_no_fit
from mdlgui.gui.views.base.parts import ModelView, saying
from mdlgui.gui.views.base.view import Work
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
        wanted = [p for p in code.precisions if quick or p - code.best in (-4, -2, 0, 2, 4)]
        for done, precision in enumerate(wanted):
            monitor.advance(0.7 + 0.3 * done / len(wanted))
            self.at(precision, monitor)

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
    marks: list[Mark] = [Rule(code.no_model_bits, vertical=False, colour="no_model", name="no model")]
    for name, colour, bits in (
        ("model", "model", np.array([messages.known[at].model_bits for at in x])),
        ("data", "data", np.array([messages.known[at].data_bits for at in x])),
        ("total", "total", np.array([messages.known[at].total for at in x])),
    ):
        marks += [
            Line(x, bits, colour=colour, name=name),
            Points([precision], bits[x == precision], 9, colour=colour),
        ]
    marks.append(
        Points([code.best], [messages.known[code.best].total], 16, "star", shift=(0, -17), name="best")
    )
    marks.append(Rule(precision, style="dotted", movable=True))
    # The finest weights of a large model cost so much that the minimum would be lost in a corner.
    totals = {at: message.total for at, message in messages.known.items()}
    ceiling = max(3 * totals[code.best], 1.1 * code.no_model_bits, 1.1 * totals[precision])
    up = Axis("bits", limits=(0, ceiling) if max(totals.values()) > ceiling else None)
    return Chart("Bits against precision", Axis("precision (coarse to fine)", whole=True), up, marks)


def message_page(
    results: Results, index: int, messages: Messages, precision: int | None, monitor: Monitor
) -> MessagePage:
    """A `precision` of None is the best one."""
    code = messages.code
    precision = precision if precision is not None and precision in code.precisions else code.best
    message = messages.at(precision, monitor)
    rows: list[list[Cell]] = [
        [part, "model" if part in MODEL_PARTS else "data", bits, PART_HELP[part]]
        for part, bits in message.parts.items()
    ]
    rows.append(
        ["total", "", message.total, f"With no model the targets take {code.no_model_bits:,.1f} bits."]
    )
    title = f"The message of {results.label(index)} at precision {precision}"
    marked = frozenset((len(rows) - 1, column) for column in (0, 2))
    sheet = Sheet(title, ["part", "counts as", "bits", "what it holds"], rows, marked=marked, digits=6)
    count, zeros = len(message.weights), np.count_nonzero(message.weights == 0)
    text = f"Numbers sent for {results.label(index)}: {count:,}, with {zeros:,} rounded to 0."
    text += "" if results.data.classes else f" The noise level σ is {figure(message.noise, 3)}."
    excess = message.total - messages.known[code.best].total
    if precision == code.best and message.total >= code.no_model_bits:
        text += " Even at its best precision this model costs more bits than it saves."
    elif precision == code.best:
        text += " This precision gives the shortest message that keeps the fit."
    elif excess < 0:
        text += (
            f" This is {-excess:,.1f} bits shorter, but rounding has changed the model, so it does not count."
        )
    else:
        text += f" This is {excess:,.1f} bits longer than at the star."
    charts = _rounded_model(results, index, message, monitor), _trade_off(messages, precision)
    return MessagePage(charts, (sheet,), text, code.precisions, precision)


class MessageView(ModelView):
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
    def suits(results: Results, model: Model) -> bool:
        return type(model) in CODECS

    def _choose(self, precision: int | None) -> None:
        self._chosen = precision
        self.refresh()

    def plan(self, results: Results, index: int) -> Work:
        fit = results.fits[index]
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
            return message_page(results, index, self._messages, chosen, monitor)

        return work

    def draw(self, page: Page) -> None:
        super().draw(page)
        self.precision.setEnabled(isinstance(page, MessagePage) and len(page.precisions) > 1)
        if isinstance(page, MessagePage) and not self._stale:
            with QSignalBlocker(self.precision):
                self.precision.setRange(page.precisions[0], page.precisions[-1])
                self.precision.setValue(page.precision)
