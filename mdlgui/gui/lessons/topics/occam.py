"""Occam's razor: three models with the two parts of their messages, one of which is then sent."""

from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.messages import encode, no_model_bits
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.coding.preamble import inputs_table
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.run.results import Results
from mdlgui.files.code_file import decode_bytes, file_bytes
from mdlgui.gui.charts.fit import fit_chart
from mdlgui.gui.lessons.lesson import Steps, WorkbenchLesson
from mdlgui.gui.lessons.texts import Facts
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark, Rule, Texts, thinned
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.views.bits.criterion_view import part_values, why_none
from mdlgui.gui.widgets.fields import check_box

MOST_LISTED = 1000


def three_of(results: Results) -> dict[str, int]:
    """The shortest candidate between the simplest and the most complex of its model, if those are others."""
    if (best := results.choice.get("mdl")) is None:
        raise InputError(f"There is no description length to show. {why_none(results, 'mdl', 0)}")
    members = results.study.members(results.candidates[best].entry)
    coded = [at for at in members if isinstance(results.assessments["mdl"][at], Assessment)]
    coded.sort(key=lambda at: results.candidates[at].complexity)
    trio = {"Too simple": coded[0], "Shortest": best, "Too complex": coded[-1]}
    return {role: at for role, at in trio.items() if at != best or role == "Shortest"}


def _costs(model: float, data: float, plain: float, reach: float) -> Chart:
    marks: list[Mark] = [
        Boxes([0.2], [0], [0.8], [data], colour="validation", alpha=0.8, name=f"data {data:,.1f}"),
        Boxes([0.2], [data], [0.8], [data + model], colour="train", alpha=0.8, name=f"model {model:,.1f}"),
        Rule(plain, vertical=False, colour="muted"),
        Texts([0], [plain], [" no model"], (0, 1), colour="muted"),
    ]
    across = Axis(ticks=[], limits=(0, 1))
    return Chart(f"Total: {model + data:,.1f} bits", across, Axis("bits", limits=(0, reach)), marks)


def _sent(results: Results, index: int, monitor: Monitor) -> tuple[Sheet, str]:
    """The receiver gets the bytes and the inputs, and nothing else."""
    data, content = results.data, file_bytes(encode(results, index, monitor=monitor.part(0, 0.5)))
    decoded = decode_bytes(content, inputs_table(data), monitor.part(0.5, 1)).values[data.source_rows]
    pairs = np.column_stack([data.y, decoded])
    rows: list[list[Cell]] = [
        [at + 1, *(data.classes[int(v)] if data.classes else v for v in pairs[at].tolist())]
        for at in thinned(data.rows, MOST_LISTED).tolist()
    ]
    text = (
        f"The message of {results.label(index)}, with a header and checksums, is {len(content):,} bytes: "
        f"{content[:12].hex(' ')} … From those and the inputs alone, the receiver got "
        f"{np.count_nonzero(decoded == data.y):,} of the {data.rows:,} targets exactly right."
    )
    header = ["row", f"{data.target} as measured", f"{data.target} as decoded"]
    return Sheet("The decoded message", header, rows, digits=6), text


def razor_page(results: Results, sending: bool, monitor: Monitor) -> Page:
    trio, plain = three_of(results), no_model_bits(results)
    fits = [
        replace(chart, title=f"{role}: {results.label(at)}")
        for role, at in trio.items()
        if (chart := fit_chart(results, at, monitor, folds=False))
    ]
    if sending:
        sheet, text = _sent(results, trio["Shortest"], monitor)
        return Page(tuple(fits), (sheet,), text)
    model, data = (part_values(results, "mdl", part) for part in ("model", "data"))
    reach = 1.15 * max(plain, *(model[at] + data[at] for at in trio.values()))
    costs = [_costs(model[at], data[at], plain, reach) for at in trio.values()]
    return Page((*fits, *costs), text="The curves have their exact weights. A message holds them rounded.")


class RazorView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.send = check_box("Send the shortest message, and decode it", self.refresh)
        self.add_control("", self.send)

    def plan(self, results: Results, index: int) -> Work:
        return partial(razor_page, results, self.send.isChecked())


class Occam(WorkbenchLesson):
    experiment = Experiment(
        DataRef("builtin:sine", generator=GeneratorOptions(rows=30, noise=0.1)),
        models=(ModelGrid.of("polynomial", degree="0..20"),),
        cv="none",
        criteria=("mdl",),
    )
    view = RazorView

    def steps(self) -> Steps:
        return super().steps() | {"send": self._send}

    def _send(self) -> None:
        assert isinstance(self.pane.view, RazorView)
        self.pane.turn_to_view()
        self.pane.view.send.click()

    @staticmethod
    def facts(results: Results, index: int, monitor: Monitor) -> Facts | str:
        trio = three_of(results)
        model, data = (part_values(results, "mdl", part) for part in ("model", "data"))
        found = {
            role: {
                "name": results.label(at),
                "model": model[at],
                "data": data[at],
                "total": model[at] + data[at],
            }
            for role, at in trio.items()
        }
        return {
            "simple": found.get("Too simple"),
            "best": found["Shortest"],
            "complex": found.get("Too complex"),
            "plain": no_model_bits(results),
        }
