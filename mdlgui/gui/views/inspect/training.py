"""Looking at a model that learns in steps: its loss after each epoch, round or tree."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import figure, significant
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting.model import History, history_of
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.ensembles.forest import ForestModel
from mdlgui.engine.models.iterative.tracking import TRACKED_ROWS
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points, Rule
from mdlgui.gui.plotting.page import Page, named_rows
from mdlgui.gui.views.base.look import Look

MOST_DOTS, MOST_SIZES = 40, 60


def _history(fit: Pipeline | None) -> History | None:
    return history_of(fit.model) if fit else None


def _out_of_bag_page(look: Look, model: ForestModel) -> Page:
    data, fit, score, job = look.data, look.fit, look.results.score, look.results.study.job([look.index])
    if look.results.stage == "validating":
        raise InputError("The out-of-bag rows are scored when the run ends.")
    sizes = np.unique(np.geomspace(1, model.size, MOST_SIZES).round().astype(int))
    values = np.full(len(sizes), np.nan)
    for at, (rows, outputs) in enumerate(
        model.out_of_bag(fit.preparation.transform(data.x), sizes.tolist(), look.monitor)
    ):
        if len(rows):
            values[at] = score.value(job.statistics(data.y[rows], fit.to_file_units(outputs)[None]))[0]
    marks: list[Mark] = [Line(sizes, values, name="out-of-bag"), Points(sizes[-1:], values[-1:])]
    if np.isfinite(validation := float(look.results.scores.validation[look.index])):
        marks.append(Rule(validation, vertical=False, colour="validation", name="validation, all trees"))
    title = f"Out-of-bag {score.title} as trees are added"
    text = f"The out-of-bag {score.title} is {significant(values[-1])}: "
    text += "each row is predicted by the trees that never saw it."
    sheet = Sheet(title, ["trees", score.title], named_rows(sizes.tolist(), values[:, None]))
    return Page((Chart(title, Axis("trees", whole=True), Axis(score.title), marks),), (sheet,), text)


def training_page(look: Look) -> Page:
    """The first split's two curves, and the training curve of the fit in hand."""
    if isinstance(model := look.fit.model, ForestModel):
        return _out_of_bag_page(look, model)
    results, index, log = look.results, look.index, look.flag("Logarithmic scale")
    latest = _history(results.fits[index])
    split = _history(results.records[index].first_split) or (
        latest if latest and latest.validation is not None else None
    )
    curves: list[tuple[str, str, Array]] = []
    if split is not None and split.validation is not None:
        curves += [
            ("training, split 1", "train", split.train),
            ("validation, split 1", "validation", split.validation),
        ]
    if latest is not None and latest.validation is None:
        name = "training, now running" if results.stage == "validating" else "training, all rows"
        curves.append((name, "muted" if curves else "train", latest.train))
    if (history := split or latest) is None or not any(len(losses) for _, _, losses in curves):
        return Page(text="This model has taken no training steps.")
    if (modelled := results.modelled(index).target) != results.data.target:
        history = replace(history, loss=f"{history.loss} of {modelled}")
    marks: list[Mark] = []
    for name, colour, losses in curves:
        steps = np.arange(1, len(losses) + 1)
        marks.append(
            Line(steps, losses, 2, "dashed" if colour == "muted" else "solid", colour=colour, name=name)
        )
        if len(losses) <= MOST_DOTS and colour != "muted":
            marks.append(Points(steps, losses, 6, colour=colour))
    text = "Without held-out rows there is no validation curve."
    marked: frozenset[tuple[int, int]] = frozenset()
    if history.validation is not None and np.isfinite(history.validation).any():
        best = int(np.nanargmin(history.validation))
        lowest, marked = history.validation[best], frozenset({(best, 2)})
        marks.append(Points([best + 1], [lowest], 20, "star", hollow=True, name="lowest validation"))
        text = (
            f"On the first split the validation {history.loss} is lowest after {history.step} {best + 1:,} "
            f"({figure(lowest, 3)})."
        )
    axes = Axis(history.step, whole=True), Axis(history.loss + (" (log scale)" if log else ""), log)
    columns = zip_longest(*(losses.tolist() for _, _, losses in curves))
    rows: list[list[Cell]] = [[step, *losses] for step, losses in enumerate(columns, 1)]
    title = f"{results.label(index)}: {history.loss} by {history.step}"
    sheet = Sheet(title, [history.step, *(name for name, _, _ in curves)], rows, marked=marked)
    if results.data.rows > TRACKED_ROWS and history.step == "epoch":
        text += f" Each curve is measured on at most {TRACKED_ROWS:,} rows."
    return Page((Chart(title, *axes, marks),), (sheet,), text)
