"""The paradox of deep learning: a network's description length before and after it learns."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.messages import no_model_bits
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.bars import count_histogram
from mdlgui.gui.lessons.lesson import Steps, WorkbenchLesson
from mdlgui.gui.lessons.texts import Facts
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark, Rule, Texts
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.parts import saying
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.views.bits.criterion_view import part_values, why_none
from mdlgui.gui.views.inspect.tab import ModelTab
from mdlgui.gui.views.inspect.weight_images import ImagesView

FLOAT_BITS = 32
MOST_SHOWN = 6
BINS = 41


def networks(hidden: str = "16", l1: str = "1") -> tuple[ModelGrid, ...]:
    """They all start from the same random weights."""
    settings: tuple[dict[str, str], ...] = ({"epochs": "0"}, {}, {"l2": "3"}, {"l1": l1})
    return tuple(ModelGrid.of("network", **{"hidden": hidden, "epochs": "10"} | own) for own in settings)


@dataclass(frozen=True, eq=False)
class Net:
    """`model` and `data` are the bits of its two-part code, NaN until they are known."""

    index: int
    name: str
    weights: Array
    model: float
    data: float

    @property
    def total(self) -> float:
        return self.model + self.data

    @property
    def zeros(self) -> float:
        return float(np.mean(self.weights == 0))

    @property
    def stored(self) -> int:
        return FLOAT_BITS * len(self.weights)


def nets_of(results: Results) -> list[Net]:
    unknown = np.full(len(results.fits), np.nan)
    model, data = (
        part_values(results, "mdl", part) if "mdl" in results.assessments else unknown
        for part in ("model", "data")
    )
    nets: list[Net] = []
    for at, (candidate, fit) in enumerate(zip(results.candidates, results.fits, strict=True)):
        if fit is not None and isinstance(fit.model, NetworkModel):
            params = candidate.params
            penalties = " and ".join(
                f"{key.upper()} λ = {params[key]:g}" for key in ("l2", "l1") if params[key]
            )
            name = "untrained" if params["epochs"] == 0 else penalties or "no penalty"
            name = results.label(at) if any(net.name == name for net in nets) else name
            nets.append(Net(at, name, fit.model.flat_weights(), model[at], data[at]))
    if not nets:
        raise InputError("There is no neural network among the models. Add one, or start again.")
    return nets[:MOST_SHOWN]


def _lengths(nets: list[Net], plain: float) -> Chart:
    y, reach = np.arange(1.0, len(nets) + 1), 1.3 * np.nanmax([plain, *(net.total for net in nets)])
    model, totals = np.array([[net.model, net.total] for net in nets]).T
    stored = nets[0].stored
    marks: list[Mark] = [
        Boxes([0], [-0.35], [stored], [0.35], colour="train", alpha=0.35),
        Texts(
            [0],
            [0],
            [f"  {stored:,} for the weights alone" + (" →" if stored > reach else "")],
            (0, 0.5),
            bold=True,
        ),
        Boxes([0], y - 0.35, model, y + 0.35, colour="train", name="model"),
        Boxes(model, y - 0.35, totals, y + 0.35, colour="validation", name="data"),
        Rule(plain, colour="muted", name="no model"),
        Texts(
            np.nan_to_num(totals), y, [f" {n:,.0f}" if n > 0 else " not known yet" for n in totals], (0, 0.5)
        ),
    ]
    names = [f"{FLOAT_BITS}-bit numbers", *(net.name for net in nets)]
    down = Axis(ticks=list(enumerate(names)), limits=(-0.6, len(nets) + 0.6), inverted=True)
    return Chart("Bits to send the targets", Axis("bits", limits=(0, reach)), down, marks)


def paradox_page(results: Results, _: Monitor) -> Page:
    nets, score = nets_of(results), results.score.title
    reach = max(float(np.abs(net.weights).max()) for net in nets) or 1.0
    edges = np.linspace(-reach, reach, BINS + 1)
    spread = count_histogram("The weights", Axis("weight"), edges, {net.name: net.weights for net in nets})
    scores = np.array([results.scores.train, results.test])
    rows: list[list[Cell]] = [
        [net.name, *map(float, (net.total, net.model, net.data, 100 * net.zeros, *scores[:, net.index]))]
        for net in nets
    ]
    header = [
        "network",
        "total bits",
        "model bits",
        "data bits",
        "% zeros",
        f"training {score}",
        f"test {score}",
    ]
    tips = [
        "",
        "",
        "",
        "",
        "Under L2 a weight reaches 0 only if it is idle, like that of an always blank pixel.",
    ]
    return Page((_lengths(nets, no_model_bits(results)), spread), (Sheet("Networks", header, rows, tips),))


class ParadoxView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.page_widget.splitter.setSizes([7700, 2300])

    def plan(self, results: Results, index: int) -> Work:
        return partial(paradox_page, results) if any(results.fits) else saying("Training…")


class Paradox(WorkbenchLesson):
    experiment = Experiment(
        DataRef("builtin:mnist"), subsample=5000, models=networks(), cv="none", criteria=("mdl",)
    )
    view = ParadoxView

    def steps(self) -> Steps:
        return {
            "images": self._show_images,
            "l1": lambda value: self.change(models=networks(l1=value)),
            "full": lambda: self.pane.run(replace(self.experiment, subsample=None, models=networks("64"))),
        }

    def _show_images(self, place: str) -> None:
        def show(results: Results) -> None:
            self.session.pick(min(int(place), len(results.fits) - 1))
            self.tabs.turn_to(ModelTab).turn_to(ImagesView)

        self.pane.when_done(show)

    @staticmethod
    def facts(results: Results, index: int, monitor: Monitor) -> Facts | str:
        if not (nets := [net for net in nets_of(results) if np.isfinite(net.total)]):
            return (
                f"There is no description length yet. {why_none(results, 'mdl', nets_of(results)[0].index)}"
            )
        named = {net.name: net for net in nets}
        return {
            "rows": results.data.rows,
            "plain": no_model_bits(results),
            "first": nets[0],
            "untrained": named.get("untrained"),
            "free": named.get("no penalty"),
            "best": min(nets, key=lambda net: net.total),
        }
