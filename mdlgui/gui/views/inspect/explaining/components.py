"""Looking at principal components: the variance that each explains, and what each is made of."""

from functools import partial

import numpy as np

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps.components import Components
from mdlgui.engine.steps.preparation import Preparation
from mdlgui.gui.charts.image_grid import image_grid
from mdlgui.gui.plotting.chart import (
    SYMBOLS,
    Axis,
    Boxes,
    Chart,
    Line,
    Mark,
    Points,
    Rule,
    sample_note,
    thinned,
)
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.parts import ModelView, saying
from mdlgui.gui.views.base.view import Work

MOST_DRAWN, MOST_IMAGES, MOST_LOADED, MOST_COLOURED = 50, 40, 30, 10


def _scree(components: Components) -> Chart:
    kept = components.directions.shape[1]
    shares = 100 * components.shares()[: max(MOST_DRAWN, 2 * kept)]
    numbers = np.arange(1, len(shares) + 1)
    marks: list[Mark] = [
        Boxes(numbers[part] - 0.4, [0], numbers[part] + 0.4, shares[part], colour=colour, name=name)
        for part, colour, name in ((slice(kept), "train", "kept"), (slice(kept, None), "faint", "left out"))
        if len(shares[part])
    ]
    marks.append(Line(numbers, shares.cumsum(), colour="ink", name="running total"))
    marks.append(Points([kept], [shares[:kept].sum()], colour="ink"))
    marks.append(Rule(kept, colour="muted", style="dotted"))
    return Chart(
        "Variance explained", Axis("component", whole=True), Axis("% of the variance", limits=(0, 104)), marks
    )


def _scores(preparation: Preparation, data: Dataset) -> Chart:
    rows = thinned(data.rows)
    scores, y = preparation.transform(data.x[rows]), data.y[rows]
    across = scores[:, 0]
    up, label = (scores[:, 1], "PC2") if scores.shape[1] > 1 else (y, data.target)
    marks: list[Mark] = [Points(across, up, 5, colour="train", alpha=0.6)]
    if 0 < len(data.classes) <= MOST_COLOURED:
        marks = [
            Points(across[y == at], up[y == at], 5, SYMBOLS[at], colour=at, name=name, alpha=0.7)
            for at, name in enumerate(data.classes)
        ]
    ticks = list(enumerate(data.classes)) if data.classes and scores.shape[1] == 1 else None
    return Chart(
        "The rows along the first components" + sample_note(data.rows),
        Axis("PC1"),
        Axis(label, ticks=ticks),
        marks,
    )


def _sheets(components: Components, preparation: Preparation, data: Dataset) -> tuple[Sheet, ...]:
    shares = components.shares()
    table = np.column_stack([components.variances, shares, shares.cumsum()]).tolist()
    variances: list[list[Cell]] = [[f"PC{at + 1}", *row] for at, row in enumerate(table)]
    sheets = [Sheet("Variance explained", ["component", "variance", "share", "running total"], variances)]
    if not data.image_shape:
        names, directions = (
            preparation.before(Components).columns.names,
            components.directions[:, :MOST_LOADED],
        )
        loadings: list[list[Cell]] = [
            [name, *row] for name, row in zip(names, directions.tolist(), strict=True)
        ]
        sheets.append(
            Sheet("Loadings", ["loading of", *preparation.columns.names[:MOST_LOADED]], loadings, digits=3)
        )
    return tuple(sheets)


def components_page(
    components: Components, preparation: Preparation, data: Dataset, scaled: bool, monitor: Monitor
) -> Page:
    kept, shares = components.directions.shape[1], components.shares()
    text = (
        f"The model sees {kept:,} component{plural(kept)} of {len(shares):,}, with {shares[:kept].sum():.1%} "
        f"of the inputs' variance. They are chosen without looking at {data.target}, so one that is left out "
        "may still predict it."
    )
    if not scaled:
        text += " The inputs are not scaled, so those with the largest numbers dominate."
    return Page(
        (_scree(components), _scores(preparation, data)), _sheets(components, preparation, data), text
    )


def component_images(title: str, components: Components, preparation: Preparation, data: Dataset) -> Page:
    assert data.image_shape is not None
    directions = components.directions[:, :MOST_IMAGES].T
    images = np.zeros((len(directions), len(data.inputs)))
    images[:, preparation.before(Components).columns.source] = directions
    captions = [f"PC{at + 1}: {share:.1%}" for at, share in enumerate(components.shares()[: len(images)])]
    reach = float(np.abs(images).max()) or 1.0
    chart = image_grid(
        title, images.reshape(-1, *data.image_shape), captions, "diverging", (-reach, reach), "loading"
    )
    text = "The model sees how much of each of these patterns an image holds, and none of its pixels."
    return Page((chart,), text=text)


class ComponentsView(ModelView):
    title = "Components"

    @staticmethod
    def suits(results: Results, model: Model) -> bool:
        return any(candidate.params.get("components") for candidate in results.candidates)

    def plan_fit(self, results: Results, index: int, fit: Pipeline) -> Work:
        if (components := fit.preparation.step(Components)) is None:
            return saying(f"{results.label(index)} sees the inputs themselves, not their components.")
        return partial(
            components_page, components, fit.preparation, results.data, results.experiment.scale != "none"
        )
