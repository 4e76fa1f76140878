"""Looking at principal components: the variance that each explains, and what each is made of."""

import numpy as np

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.sheet import Sheet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.steps.components import Components
from mdlgui.engine.steps.preparation import Preparation
from mdlgui.gui.charts.fit import class_dots, row_dots
from mdlgui.gui.charts.image_grid import image_grid
from mdlgui.gui.plotting.chart import (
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
from mdlgui.gui.plotting.page import Page, named_rows
from mdlgui.gui.views.base.look import Look

MOST_DRAWN, MOST_IMAGES, MOST_LOADED, MOST_COLOURED = 50, 40, 30, 10


def _scree(components: Components) -> Chart:
    kept = components.directions.shape[1]
    shares = 100 * components.shares()[: max(MOST_DRAWN, 2 * kept)]
    numbers = np.arange(1, len(shares) + 1)
    marks: list[Mark] = [
        Boxes(numbers[part] - 0.4, [0], numbers[part] + 0.4, shares[part], colour=colour, name=name)
        for part, colour, name in ((slice(kept), 0, "kept"), (slice(kept, None), "faint", "left out"))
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
    scores = preparation.transform(data.x[rows])
    places, up = scores[:, :2], Axis("PC2")
    if scores.shape[1] == 1:
        places, up = (
            np.column_stack([scores, data.y[rows]]),
            Axis(data.target, ticks=list(enumerate(data.classes)) or None),
        )
    coloured = 0 < len(data.classes) <= MOST_COLOURED
    marks = (
        class_dots(data, rows, places)
        if coloured
        else [row_dots(data, rows, places[:, 0], places[:, 1], "train")]
    )
    return Chart("The rows along the first components" + sample_note(data.rows), Axis("PC1"), up, marks)


def components_page(look: Look, components: Components) -> Page:
    data, preparation = look.data, look.fit.preparation
    kept, shares = components.directions.shape[1], components.shares()
    table = np.column_stack([components.variances, shares, shares.cumsum()])
    variances = named_rows((f"PC{at + 1}" for at in range(len(table))), table)
    sheets = [Sheet("Variance explained", ["component", "variance", "share", "running total"], variances)]
    if not data.image_shape:
        loadings = named_rows(
            preparation.before(Components).columns.names, components.directions[:, :MOST_LOADED]
        )
        sheets.append(Sheet("Loadings", ["loading of", *preparation.columns.names[:MOST_LOADED]], loadings))
    text = (
        f"The model sees {kept:,} component{plural(kept)} of {len(shares):,}, with {shares[:kept].sum():.1%} "
        f"of the inputs' variance, chosen without looking at {data.target}."
    )
    if look.results.experiment.scale == "none":
        text += " The inputs are not scaled, so those with the largest numbers dominate."
    return Page((_scree(components), _scores(preparation, data)), tuple(sheets), text)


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
