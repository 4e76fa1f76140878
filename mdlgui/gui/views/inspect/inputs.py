"""Which inputs matter: to the selected model, or each on its own; and which of them a selection keeps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from mdlgui.engine.analysis.contenders import Contender
from mdlgui.engine.analysis.inspection.importances import importance_seconds, importances
from mdlgui.engine.analysis.neighbourhood import slice_through
from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import plural, significant
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.ranking import INFORMATION_ROWS, InputScores, input_scores
from mdlgui.engine.fitting.pipeline import prepared_for
from mdlgui.engine.models.ensembles.boosting import BoostingModel
from mdlgui.engine.models.ensembles.forest import ForestModel
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Tree
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps.components import Components
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.charts.image_grid import image_grid
from mdlgui.gui.plotting.chart import Axis, Boxes, Chart, Mark, Segments
from mdlgui.gui.plotting.page import Page, named_rows
from mdlgui.gui.theme import Colour
from mdlgui.gui.views.base.look import SHOW, Look, fit_in_hand
from mdlgui.gui.views.inspect.components import components_page
from mdlgui.gui.views.inspect.tree import impurity_shares

MOST_BARS, MOST_NAMED, MOST_LISTED = 20, 4, 60
SUBSETS, COMPONENTS = "the inputs kept at each size", "the principal components"


def _ranking(
    title: str,
    names: Sequence[str],
    columns: Mapping[str, Array],
    order: Array,
    tips: list[str],
    clear: Array | None = None,
) -> Page:
    """Bars of the first column, and a table of all, in this order. Bars that are not `clear` are grey."""
    (unit, amounts), shown = next(iter(columns.items())), order[:MOST_BARS]
    lengths = np.nan_to_num(amounts[shown], posinf=0)
    some = f" (the top {MOST_BARS} inputs)" * (len(shown) < len(order))
    colours: list[Colour] = [0 if clear is None or clear[at] else "faint" for at in shown]
    chart = named_bars(title + some, unit, [names[at] for at in shown], lengths, colours)
    if "± s.e." in columns:
        errors, places = columns["± s.e."][shown], np.arange(len(shown))
        whiskers = Segments(lengths - errors, places, lengths + errors, places, name="± 1 standard error")
        chart = replace(chart, marks=[*chart.marks, whiskers])
    rows = named_rows([names[at] for at in order], np.column_stack(list(columns.values()))[order])
    return Page((chart,), (Sheet(title, ["input", *columns], rows, ["", *tips]),))


def _shuffling_page(look: Look) -> Page:
    data, score = look.data, look.results.score
    found = look.costly("Shuffling", importance_seconds(look.results, look.index), importances)
    unit = f"{'fall' if score.higher_is_better else 'rise'} in {score.title}"
    tips = [
        f"The permutation importance. Each input was shuffled {found.shuffles} time{plural(found.shuffles)}, "
        f"on rows whose {score.title} is otherwise {significant(found.unshuffled)}.",
        "From the choice of rows scored.",
    ]
    columns = {unit: found.worsening, "± s.e.": found.standard_error}
    page = _ranking(
        f"What shuffling an input costs, on {found.rows}",
        found.names,
        columns,
        found.order(),
        tips,
        found.clear(),
    )
    if data.image_shape:
        image = np.zeros(len(data.inputs))
        for pixels, worsening in zip(found.patches, found.worsening, strict=True):
            image[pixels] = worsening
        title, limits = f"The {unit} when a patch is shuffled", (0, float(image.max()) or 1)
        chart = image_grid(title, image.reshape(1, *data.image_shape), [""], "amount", limits, unit)
        return Page(
            (chart,), page.sheets, "Neighbouring pixels stand in for each other, so they go in patches."
        )
    text = "No input clearly matters on its own: shuffling any one changes the score within chance."
    if names := found.that_matter():
        more = f", then {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
        causes = "them causes" if len(names) > 1 else "it a cause"
        text = f"The model relies on {', '.join(names[:MOST_NAMED])}{more}. That does not make {causes}."
    if len(found.names) < len(data.inputs):
        text += f" Only the {len(found.names)} inputs with the highest F statistic were tried."
    return replace(page, text=text)


def _impurity_page(look: Look) -> Page:
    seen = look.fit.columns
    shares, used = np.bincount(seen.source, impurity_shares(look.fit)), np.unique(seen.source)
    order, names = used[np.argsort(-shares[used], kind="stable")], [item.name for item in seen.quantities]
    tips = ["feature_importances_ in scikit-learn. For boosting it is also called the relative influence."]
    page = _ranking(
        f"{look.label}: what the splits use", names, {"share of the impurity removed": shares}, order, tips
    )
    return look.of_the_fit(replace(page, text="These shares favour inputs with many values."))


def _scores_of(results: Results, index: int, monitor: Monitor) -> InputScores:
    experiment = results.experiment
    whole, training = prepared_for(results.data, experiment.scale or "standard", experiment.seed, monitor)
    return input_scores(training, whole.columns.origin)


def _alone_page(look: Look, by_information: bool) -> Page:
    data = look.data
    seconds = 2e-8 * data.x.size + 3e-6 * min(data.rows, INFORMATION_ROWS) * len(data.inputs)
    scores = look.costly("Ranking the inputs", seconds, _scores_of, Contender(look.results, 0, ""))
    categories, text = any(item.levels for item in data.inputs), "No model is involved."
    if by_information:
        columns = {"information gain (bits)": scores.information / np.log(2)}
        order = np.argsort(scores.information, kind="stable")[::-1]
        tips = ["The mutual information: how much the input tells of the target, by any kind of link."]
        text += f" For a number it is an estimate, from {min(data.rows, INFORMATION_ROWS):,} rows."
    else:
        columns = {"F or χ²" if categories and data.classes else "F": scores.statistic, "p": scores.p}
        order = scores.order
        tips = [
            "The ANOVA F statistic. A category against classes has χ² in its place.",
            "The chance of so large a statistic if the input had nothing to do with the target.",
        ]
        text += " The order is that of p, which allows for a category's number of levels." * categories
    if any(item.form in ("date", "text") for item in data.inputs):
        text += " A date or a text stands for its best part or word, which flatters it."
    names = [item.name for item in data.inputs]
    return replace(
        _ranking(f"Each input alone against {data.target}", names, columns, order, tips), text=text
    )


def _subsets_page(look: Look) -> Page:
    """A box for each input at each size that keeps it, with the inputs that are kept most often on top."""
    results, index, inputs = look.results, look.index, look.data.inputs
    swept = [p for p in results.sweeps[results.candidates[index].entry] if p.name == "keep"]
    indices = slice_through(results, index, *swept).tolist() if swept else [index]
    subsets = {at: fit.kept_inputs() for at in indices if (fit := fit_in_hand(results, at))}
    times_kept = np.bincount(np.concatenate(list(subsets.values())))
    shown = np.argsort(-times_kept, kind="stable")[: min(np.count_nonzero(times_kept), MOST_BARS)]
    marks: list[Mark] = []
    rows: list[list[Cell]] = []
    for place, (at, kept) in enumerate(subsets.items()):
        lines, chosen = np.flatnonzero(np.isin(shown, kept)), at == index
        corners = [place - 0.44], lines - 0.4, [place + 0.44], lines + 0.4
        marks.append(Boxes(*corners, colour=0 if chosen else "faint", name="selected" * chosen))
        more = f" and {len(kept) - MOST_LISTED:,} more" * (len(kept) > MOST_LISTED)
        names = ", ".join(inputs[one].name for one in kept[:MOST_LISTED]) + more
        rows.append([len(kept), float(results.scores.validation[at]), names])
    title = f"The inputs kept at each size ({results.candidates[index].params['rank']})"
    sheet = Sheet(title, ["size", f"validation {results.score.title}", "inputs"], rows)
    across = Axis("inputs kept", ticks=[(place, str(row[0])) for place, row in enumerate(rows)])
    down = Axis(ticks=[(line, inputs[at].name) for line, at in enumerate(shown)], inverted=True)
    title += f": the first {MOST_BARS}" * (len(shown) < int(np.count_nonzero(times_kept)))
    text = "Each split chooses anew, so a validation score is that of the method, not of this very subset."
    return look.of_the_fit(Page((Chart(title, across, down, marks),), (sheet,), text))


def inputs_page(look: Look) -> Page:
    """What the model's own steps make of the inputs comes first."""
    results, fit = look.results, look.fit
    pictures: dict[str, Callable[[Look], Page]] = {}
    if components := fit.preparation.step(Components):
        pictures[COMPONENTS] = partial(components_page, components=components)
    grid = results.study.members(results.candidates[look.index].entry)
    if any(results.candidates[at].params.get("keep") for at in grid):
        pictures[SUBSETS] = _subsets_page
    pictures["what shuffling each costs"] = _shuffling_page
    if isinstance(fit.model, Tree | BoostedTrees | ForestModel | BoostingModel):
        pictures["what the splits use"] = _impurity_page
    pictures["each one's F test (ANOVA)"] = partial(_alone_page, by_information=False)
    pictures["each one's information gain"] = partial(_alone_page, by_information=True)
    return look.choice(SHOW, pictures)(look)
