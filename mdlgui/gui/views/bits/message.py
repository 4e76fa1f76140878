"""The selected candidate's two-part message taken apart, at any precision of its weights."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.contenders import Contender
from mdlgui.engine.analysis.messages import two_part_code
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import figure, plural
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.coding.codecs.encoder import CODECS, two_part_seconds
from mdlgui.engine.coding.codecs.frame import FRAME_STEPS
from mdlgui.engine.coding.messages import PART_HELP, Message
from mdlgui.engine.coding.sender import MODEL_PARTS
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.reporting.bits import in_bits, whole
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.charts.fit import curve_chart, drawable, regions_of
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule
from mdlgui.gui.plotting.page import Control, Page, Settings
from mdlgui.gui.views.base.look import Look, why_no_fit
from mdlgui.gui.views.base.part import PartView

QUICK_SECONDS = 1.0
MOST_BINS, LINEAR_COUNTS = 41, 100


def _has_code(fit: Pipeline | None) -> bool:
    return fit is not None and type(fit.model) in CODECS and set(fit.step_kinds) <= set(FRAME_STEPS)


def _seconds(results: Results, index: int) -> float:
    if (fit := results.fits[index]) is None or results.stage == "validating":
        raise InputError(why_no_fit(results, index))
    return two_part_seconds(results.data, [fit])


class Messages:
    """One candidate's code, with the messages that have been worked out so far, by precision."""

    def __init__(self, results: Results, index: int, monitor: Monitor) -> None:
        self.code = code = two_part_code(results, index, monitor.part(0, 0.7, "Searching the precision"))
        self.known = dict[int, Message]()
        quick = _seconds(results, index) <= QUICK_SECONDS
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


def _rounded_model(results: Results, index: int, message: Message, monitor: Monitor) -> Chart:
    data, predict = results.data, partial(message.outputs, monitor=monitor.quiet())
    if not drawable(data):
        reach = max(int(np.abs(message.weights).max(initial=0)), 3)
        width = 2 * (reach // MOST_BINS) + 1
        edges = (np.arange(-(reach // width) - 1, reach // width + 3) - 0.5) * width
        across = Axis("weight, in steps", whole=True)
        counts = np.histogram(message.weights, edges)[0]
        floor = 0.6 if counts.max() > LINEAR_COUNTS else 0  # a few must show beside a great many zeros
        up = Axis("weights (log scale)", log=True) if floor else Axis("weights", whole=True)
        return Chart("The whole numbers that are sent", across, up, histogram(edges, counts, 0, floor=floor))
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


def _precision(look: Look, messages: Messages) -> int:
    """The user's choice holds for one model, and is made by the slider or on the second chart."""
    precisions = messages.code.precisions
    chosen_for, chosen = look.settings.get("precision", (None, 0))
    precision = int(chosen if chosen_for is messages.code else messages.code.best)

    def choose(value: float) -> Settings:
        return {"precision": (messages.code, round(np.clip(value, precisions[0], precisions[-1])))}

    tip = "Each step to the right rounds the weights √2 times more finely."
    look.ask(Control("slider", "Precision of the weights", precision, choose, tip, precisions))
    if precision != messages.code.best:
        look.button("Best precision", choose(messages.code.best))
    look.interaction.on_click = lambda chart, x, _: choose(x) if chart == 1 else {}
    return precision


def _stand_in(results: Results, coded: list[int]) -> int:
    """The shortest, if that is known; or else the best predictor, but for networks, whose codes are long."""
    losses = np.nan_to_num(results.score.sign * results.scores.validation, nan=np.inf)
    best = min(coded, key=lambda at: (results.candidates[at].family == "network", losses[at]))
    return results.choice.get("mdl", best)


def message_page(look: Look) -> Page:
    results, index, monitor, instead = look.results, look.index, look.monitor, ""
    coded = [at for at, fit in enumerate(results.fits) if _has_code(fit)]
    if results.fits[index] and coded and index not in coded:
        index = _stand_in(results, coded)
        instead = f"{look.label} has no two-part code, so this is that of another model. "
    messages = look.costly("Its message", _seconds(results, index), Messages, Contender(results, index, ""))
    code, precision = messages.code, _precision(look, messages)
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
    nothing = f", {zeros:,} of them 0" if zeros else ""
    sent = f"{results.label(index)} sends {count:,} number{plural(count)}{nothing}{noise}."
    text = f"{instead}{_finding(messages, precision)} {sent[0].upper()}{sent[1:]}"
    charts = _rounded_model(results, index, message, monitor), _trade_off(messages, precision)
    return Page(charts, (sheet,), text)


class MessageView(PartView):
    title = "Message"
    page_of = staticmethod(message_page)
    caption_lines = 1

    @staticmethod
    def unavailable(results: Results) -> str:
        coded = results.stage == "validating" or any(map(_has_code, results.fits))
        return "" if coded else "None of these models has a two-part code."
