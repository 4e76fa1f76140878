"""Where a model is wrong: its confusion matrix or, for a number, its residuals. Either can face a rival's."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.analysis.class_scores import defined, matrix_sheet, per_class, shares
from mdlgui.engine.analysis.contenders import Contender
from mdlgui.engine.analysis.judged_rows import JudgedRows, parts_of
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import significant
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.run.choosing import COUNTS_MISTAKES
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.charts.boxes import box_marks, short_name
from mdlgui.gui.charts.confusion import (
    cell_at,
    confusion_chart,
    difference_chart,
    found_and_right,
    outline,
    positive_first,
)
from mdlgui.gui.charts.fit import against_actual, judged_dots, target_axis
from mdlgui.gui.plotting.chart import Axis, Chart, Mark, Rule, sample_note
from mdlgui.gui.plotting.page import Page, Settings
from mdlgui.gui.views.base.look import SHOW, Look
from mdlgui.gui.views.inspect.cell_rows import ACTUAL, ANY, PREDICTED, cell_page
from mdlgui.gui.views.inspect.threshold import CURVES, POSITIVE, threshold_page
from mdlgui.gui.widgets.matrix_widget import MatrixPage, matrix_page

TABLE = "a table of counts"
SHARES = {"counts": "", "shares of each row": "row", "shares of each column": "column", TABLE: ""}
QUANTILES = ["lowest", "lower quartile", "median", "upper quartile", "highest"]


def _with_cell(look: Look, judged: JudgedRows, page: MatrixPage) -> Page:
    """A click on the matrix lists that cell's rows in place of the scores, and a second click goes back."""
    drawn, classes = page.classes, {name: at for at, name in enumerate(judged.data.classes)}

    def clicked(chart: int, x: float, y: float) -> Settings:
        if chart or (cell := cell_at(x, y, len(drawn))) is None:
            return {}
        settings = {ACTUAL: drawn[cell[0]], PREDICTED: drawn[cell[1]]}
        return {ACTUAL: None} if settings.items() <= look.settings.items() else settings

    look.interaction.on_click = clicked
    if (actual := look.choice(ACTUAL, {"no class": None, "any class": ANY, **classes}, rare=True)) is None:
        return replace(page, hint="Click a cell to see its rows.")
    predicted = look.choice(PREDICTED, {"wrong": ANY, **classes})
    order, listed = np.array([classes[name] for name in drawn]), cell_page(look, judged, actual, predicted)
    chart = confusion_chart(judged.matrix[np.ix_(order, order)], drawn, page.charts[0].title)  # no margins
    if ANY not in (actual, predicted):
        chart = replace(chart, marks=[*chart.marks, outline(np.outer(order == actual, order == predicted))])
    return Page((chart, *listed.charts), listed.sheets, listed.text or page.text)


def _difference_page(field: list[Contender], judged: list[JudgedRows], positive: int, of: str) -> Page:
    (first, classes, _), (second, _, _) = (
        positive_first(one.matrix, one.data.classes, positive) for one in judged
    )
    title = f"{field[0].label} minus {field[1].label}, on {judged[0].description}"
    recalls = per_class(first)["recall"], per_class(second)["recall"]
    rows: list[list[Cell]] = [
        [name, int(first[at, at]), int(second[at, at]), *(defined(recall[at]) for recall in recalls)]
        for at, name in enumerate(classes)
    ]
    header = ["class", "right, first", "right, second", "recall, first", "recall, second"]
    difference = matrix_sheet(shares(first, of) - shares(second, of), classes, title)
    text = (
        f"The first gets {first.trace():,} of {first.sum():,} right, and the second {second.trace():,}. "
        "The first is better where the diagonal is positive, and where other cells are negative."
    )
    chart = difference_chart(first, second, classes, title, of)
    return Page((chart,), (Sheet("Rows predicted rightly", header, rows), difference), text)


def _against_the_score(look: Look, judged: JudgedRows) -> str:
    """The matrix counts each row alike, and the score each split."""
    results, pooled = look.results, float((judged.actual != judged.predicted).mean())
    each_once = judged.description.startswith("held-out") and len(judged.rows) == look.data.rows
    if not each_once or results.score.name not in COUNTS_MISTAKES:
        return ""
    if abs(results.score.shortfall(results.scores.validation[look.index]) - pooled) < 0.005:
        return ""
    return f" {pooled:.1%} are wrong; the score is a mean over unequal folds."


def _size_of_errors(judged: JudgedRows) -> str:
    median = float(np.median(np.abs(judged.actual - judged.outputs)))
    return f"Half of the predictions are off by at most {significant(median)}."


def _residuals_page(field: list[Contender], judged: list[JudgedRows], show: str) -> Page:
    """A residual is the actual value minus the predicted one."""
    first, absolute = judged[0], show == "absolute residuals"
    across = "|actual − predicted|" if absolute else "actual − predicted"
    spreads: dict[str, Array] = {}
    rows: list[list[Cell]] = []
    for one, own in zip(field, judged, strict=True):
        if (np.abs(residuals := own.actual - own.outputs) < 1e150).all():
            spreads[short_name(one, field)] = spread = np.abs(residuals) if absolute else residuals
            means = residuals.mean(), np.abs(residuals).mean(), np.sqrt(np.square(residuals).mean())
            quantiles = np.quantile(spread, np.linspace(0, 1, 5)).tolist()
            rows.append([short_name(one, field), len(residuals), *map(float, means), *quantiles])
    if not spreads:
        raise InputError(f"The predictions of {field[0].label} are too large to draw.")
    header = ["model", "rows", "mean residual", "MAE", "RMSE", *QUANTILES]
    tips = ["", "A row counts once for each split that held it out.", "", "", "", *[f"Of {across}."] * 5]
    sheet = Sheet(f"Residuals on the {first.description}", header, rows, tips)
    title = f"On {first.description}: {field[0].label}"
    if len(field) == 1 and show == "predicted against actual":
        return Page((against_actual(first, title),), (sheet,), _size_of_errors(first))
    pooled = np.concatenate(list(spreads.values()))
    low, high = float(pooled.min()), float(pooled.max())
    margin = 0.0 if high - low > 1e-9 * abs(high) else abs(high) or 1.0
    edges = np.linspace(low - margin, high + margin, int(np.clip(1.5 * np.sqrt(len(first.rows)), 6, 50)) + 1)
    counts: list[Mark] = []
    boxes: list[Mark] = []
    for at, (name, spread) in enumerate(spreads.items()):
        counts += histogram(edges, np.histogram(spread, edges)[0], at, name * (len(field) > 1))
        boxes += box_marks(spread, at, at)
    if len(field) == 1:
        marks = [Rule(0, vertical=False, colour="muted"), judged_dots(first, first.outputs, pooled)]
        chart = Chart(
            title + sample_note(len(pooled)), target_axis(first.data, "predicted"), Axis(across), marks
        )
        text = "A good model leaves a shapeless cloud. A bend or a funnel is a pattern that it missed."
    else:
        down = Axis(ticks=list(enumerate(spreads)), inverted=True)
        chart = Chart(f"Residuals on {first.description}", Axis(across), down, boxes)
        text = "A box holds the middle half of the rows, and the bar in it is the median."
    return Page((chart, Chart("Histogram", Axis(across), Axis("rows", whole=True), counts)), (sheet,), text)


def mistakes_page(look: Look) -> Page:
    classes = look.data.classes
    pictures = (
        [*SHARES, *CURVES] if classes else ["predicted against actual", "residuals", "absolute residuals"]
    )
    show, part = look.choice(SHOW, {name: name for name in pictures}), look.part()
    field = look.contenders("Set another model beside this one.", several=show not in SHARES)
    positive = look.usual_positive()
    if classes:
        options, tip = {name: at for at, name in enumerate(classes)}, "It stands against all the others."
        rare = len(classes) == 2 or show in SHARES
        positive = look.choice(POSITIVE, options, tip, classes[positive], rare)
    judged = [look.judged(part, one) for one in field]
    if not all(np.array_equal(one.actual, judged[0].actual) for one in judged):
        raise InputError(f"These models have not predicted the same {part} rows, so they cannot be compared.")
    if not classes:
        return _residuals_page(field, judged, show)
    if show in CURVES:
        return threshold_page(look, field, judged, positive, show)
    if len(field) > 1:
        return _difference_page(field, judged, positive, SHARES[show])
    matrix, drawn, positive = positive_first(judged[0].matrix, classes, positive)
    title, text = f"On {judged[0].description}: {look.label}", found_and_right(matrix, drawn, positive)
    text += _against_the_score(look, judged[0])
    if len(judged[0].rows) > len(np.unique(judged[0].rows)):
        text += " A row counts once for each split that holds it out."
    if show == TABLE:
        return Page((), (matrix_sheet(matrix, drawn, title),), text)
    return _with_cell(
        look, judged[0], replace(matrix_page(matrix, drawn, title, positive, SHARES[show]), text=text)
    )


def mistakes_at_a_glance(look: Look) -> Page:
    """For the Choose tab: the picture and its caption, with no scores and no controls."""
    judged = look.judged(parts_of(look.results)[0])
    results, several_kinds = look.results, len({one.family for one in look.results.candidates}) > 1
    title = f"On {judged.description}: {results.family(look.index).title if several_kinds else look.label}"
    if not look.data.classes:
        return Page((against_actual(judged, title),), text=_size_of_errors(judged))
    matrix, drawn, positive = positive_first(judged.matrix, look.data.classes, look.usual_positive())
    text = found_and_right(matrix, drawn, positive) + _against_the_score(look, judged)
    page = _with_cell(
        look, judged, MatrixPage((confusion_chart(matrix, drawn, title),), (), text, drawn, positive)
    )
    look.interaction.controls = [control for control in look.interaction.controls if control.kind == "button"]
    return page
