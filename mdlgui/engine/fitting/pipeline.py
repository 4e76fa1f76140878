"""A Pipeline is a fitted candidate: its input steps, any step on the target, and its model.

It takes rows as they stand in a Dataset, and answers in the file's own units. All learning is in `fit_grid`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.fitting.family import Failure, Family, TakesCompactRows, Training
from mdlgui.engine.fitting.model import HasCoefficients, Model
from mdlgui.engine.fitting.reduction import reduced, reduces, reductions_of
from mdlgui.engine.steps import INPUT_STEPS, REDUCING_STEPS, TARGET_STEPS, StepKind, target_step_for
from mdlgui.engine.steps.columns import Columns
from mdlgui.engine.steps.expansions.words import Words
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.preparation import Preparation, learn_preparation, transformed
from mdlgui.engine.steps.step import TargetStep

BLOCK_VALUES = 4_000_000  # numbers in one block of prepared inputs or of outputs


@storable("pipeline")
@dataclass(frozen=True, eq=False)
class Pipeline:
    preparation: Preparation
    model: Model
    target_step: TargetStep | None = None

    @property
    def columns(self) -> Columns:
        """Those that the model sees."""
        return self.preparation.columns

    @property
    def step_kinds(self) -> list[StepKind]:
        return [type(step) for step in (*self.preparation.steps, self.target_step) if step is not None]

    def kept_inputs(self) -> Array:
        return self.preparation.kept_inputs()

    def modelled(self, data: Dataset) -> Dataset:
        """The rows with the target as the model sees it, and under that name. For explaining the model."""
        return with_target_step(data, self.target_step)

    def to_file_units(self, predictions: Array) -> Array:
        return predictions if self.target_step is None else self.target_step.inverse(predictions)

    def coefficients(self) -> tuple[list[str], Array] | None:
        """The terms and their weights, for inputs in the file's units, if the model has such a table."""
        if not isinstance(self.model, HasCoefficients):
            return None
        columns = self.columns
        return self.model.term_names(columns.names), self.model.coefficients(columns.offset, columns.spread)


def with_target_step(data: Dataset, step: TargetStep | None) -> Dataset:
    if step is None:
        return data
    test = data.test and with_target_step(data.test, step)
    return replace(data, y=step.transform(data.y), target=step.name_of(data.target), test=test, truth=None)


def prepared_for(
    data: Dataset, scale: Scale, seed: int, monitor: Monitor, params: Params | None = None
) -> tuple[Preparation, Training]:
    """The preparation of every input as learned from these rows, and the rows after it."""
    whole, rows = learn_preparation(data, scale, params)
    shape = data.image_shape if len(whole.columns) == len(data.inputs) else None
    words = whole.columns.words
    return whole, Training(
        rows.expanded(), data.y, len(data.classes), seed, monitor, rows.one_hot, shape, words=words
    )


def groups_by_steps(grid: Sequence[Params]) -> list[list[int]]:
    """The indices of the candidates that share their INPUT_STEPS and their target's step."""
    names = [parameter.name for kind in INPUT_STEPS for parameter in kind.parameters]
    names += [kind.parameter.name for kind in TARGET_STEPS]
    groups: dict[tuple[object, ...], list[int]] = {}
    for index, params in enumerate(grid):
        groups.setdefault(tuple(map(params.get, names)), []).append(index)
    return list(groups.values())


def fit_grid(
    family: Family,
    grid: Sequence[Params],
    data: Dataset,
    scale: Scale,
    seed: int = 0,
    monitor: Monitor = SILENT,
    watch: Dataset | None = None,
    show: Callable[[int, Pipeline], None] | None = None,
    replayed: bool = False,
) -> list[Pipeline | Failure]:
    """Learn every candidate's steps and model from `data` alone."""
    fits: dict[int, Pipeline | Failure] = {}

    def fit_alike(indices: list[int], monitor: Monitor) -> None:
        alike = [grid[index] for index in indices]
        target_step = target_step_for(alike[0])
        rows = with_target_step(data, target_step)
        if isinstance(family, TakesCompactRows) and not reduces(alike) and not Words.wanted({}, data):
            whole, compact = learn_preparation(rows, scale, alike[0])
            fitted = family.fit_compact(compact, rows.y, len(rows.classes), alike, monitor)
            fits.update(zip(indices, (Pipeline(whole, model, target_step) for model in fitted), strict=True))
            return
        whole, training = prepared_for(rows, scale, seed, monitor, alike[0])
        reductions = reductions_of(alike, len(data.inputs))
        paths = sum(map(len, reductions.values()))
        for done, (members, preparation, part) in enumerate(reduced(whole, training, reductions)):
            own, pipeline_of = (
                [indices[at] for at in members],
                partial(Pipeline, preparation, target_step=target_step),
            )
            part = replace(
                part,
                monitor=monitor.part(done / paths, (done + 1) / paths),
                watch=None
                if watch is None
                else (preparation.transform(watch.x), with_target_step(watch, target_step).y),
                show=show and partial(_show, show, own, pipeline_of),
                replayed=replayed,
            )
            for index, model in zip(own, family.fit_path(part, [grid[index] for index in own]), strict=True):
                fits[index] = model if isinstance(model, Failure) else pipeline_of(model)

    groups = groups_by_steps(grid)
    for done, indices in enumerate(groups):
        monitor.check()
        fit_alike(indices, monitor.part(done / len(groups), (done + 1) / len(groups)))
    return [fits[index] for index in range(len(grid))]


def _show(
    show: Callable[[int, Pipeline], None],
    indices: list[int],
    pipeline_of: Callable[[Model], Pipeline],
    member: int,
    model: Model,
) -> None:
    show(indices[member], pipeline_of(model))


def output_blocks(
    family: Family, fits: Sequence[Pipeline], x: Array, classes: int, monitor: Monitor = SILENT
) -> Iterator[tuple[slice, Array]]:
    """Yield (rows, outputs of shape (fits, rows[, classes])) in blocks of bounded size."""
    by_path: dict[tuple[int, TargetStep | None], list[int]] = {}
    for index, fit in enumerate(fits):
        by_path.setdefault((id(fit.preparation), fit.target_step), []).append(index)
    order = np.argsort(np.concatenate(list(by_path.values())))
    paths = [[fits[index] for index in indices] for indices in by_path.values()]
    width = max(len(fits) * max(classes, 1), *(_width(family, path[0].preparation) for path in paths))
    step = min(max(BLOCK_VALUES // width, 16), 65_536)
    for start in range(0, len(x), step):
        rows = slice(start, min(start + step, len(x)))
        share = monitor.part(start / len(x), rows.stop / len(x))
        share.advance(0)
        with np.errstate(over="ignore", invalid="ignore"):
            found = zip(paths, _model_outputs(family, paths, x[rows], share), strict=True)
            parts = [path[0].to_file_units(outputs) for path, outputs in found]
        yield rows, parts[0] if len(parts) == 1 else np.concatenate(parts)[order]


def _width(family: Family, preparation: Preparation) -> int:
    """The numbers that preparing one row takes."""
    if isinstance(family, TakesCompactRows) and isinstance(preparation.steps[-1], OneHotEncoding):
        return len(preparation.before(OneHotEncoding).columns)
    return max(len(preparation.inputs), len(preparation.before(REDUCING_STEPS).columns))


def _model_outputs(
    family: Family, paths: list[list[Pipeline]], x: Array, monitor: Monitor
) -> Iterator[Array]:
    """For each list of fits that came from one `fit_path`."""
    models, preparations = (
        [[fit.model for fit in path] for path in paths],
        [path[0].preparation for path in paths],
    )
    if isinstance(family, TakesCompactRows):
        for path, preparation in zip(models, preparations, strict=True):
            yield family.compact_outputs(path, preparation.compact(x), monitor)
    else:
        for path, prepared in zip(models, transformed(preparations, x), strict=True):
            yield family.outputs(path, prepared, monitor)


def outputs_of(family: Family, fit: Pipeline, x: Array, classes: int = 0, monitor: Monitor = SILENT) -> Array:
    """(rows,) predictions or (rows, classes) scores for inputs in the file's own units."""
    blocks = [block[0] for _, block in output_blocks(family, [fit], x, classes, monitor)]
    return np.concatenate(blocks) if blocks else np.empty((0, classes) if classes else 0)
