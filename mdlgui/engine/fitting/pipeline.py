"""Fitting a family's grid to rows as they stand in a Dataset, and predicting with the result."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.byte_rows import for_rows, preprocessor_of
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.fitting.family import Failure, Family, TakesCompactRows, Training
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.fitting.reduction import reduced, reduces, reductions_of
from mdlgui.engine.steps.scale import Preprocessor

BLOCK_VALUES = 4_000_000  # numbers in one block of prepared inputs or of outputs


@storable("fitted")
@dataclass(frozen=True, eq=False)
class Pipeline:
    """A model together with the preprocessing it was trained behind."""

    preprocessor: Preprocessor
    model: Model

    def kept_inputs(self) -> Array:
        """The places of the Dataset's inputs that reach the model."""
        return np.unique(self.preprocessor.of_inputs.source)


def prepared_for(data: Dataset, scale: Scale, seed: int, monitor: Monitor) -> tuple[Preprocessor, Training]:
    """The preprocessing of every input as learned from these rows, and the rows after it."""
    whole = preprocessor_of(data, scale)
    x, one_hot = for_rows(whole, data).transform(data.x), whole.one_hot_groups()
    return whole, Training(x, data.y, len(data.classes), seed, monitor, one_hot, data.image_shape)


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
    """Learn the preprocessing, the reduction of the inputs and every candidate from `data` alone."""
    monitor.check()
    if isinstance(family, TakesCompactRows) and not reduces(grid):
        whole = preprocessor_of(data, scale)
        rows = for_rows(whole, data).compact(data.x)
        fitted = family.fit_compact(rows, data.y, len(data.classes), grid, monitor)
        return [Pipeline(whole, model) for model in fitted]
    whole, training = prepared_for(data, scale, seed, monitor)
    reductions = reductions_of(grid, len(data.inputs))
    groups = sum(map(len, reductions.values()))

    fits: dict[int, Pipeline | Failure] = {}
    for done, (indices, preprocessor, part) in enumerate(reduced(whole, training, reductions)):
        part = replace(
            part,
            monitor=monitor.part(done / groups, (done + 1) / groups),
            watch=None if watch is None else (for_rows(preprocessor, watch).transform(watch.x), watch.y),
            show=None if show is None else _showing(show, indices, preprocessor),
            replayed=replayed,
        )
        models = family.fit_path(part, [grid[index] for index in indices])
        for index, model in zip(indices, models, strict=True):
            fits[index] = model if isinstance(model, Failure) else Pipeline(preprocessor, model)
    return [fits[index] for index in range(len(grid))]


def _showing(
    show: Callable[[int, Pipeline], None], indices: list[int], preprocessor: Preprocessor
) -> Callable[[int, Model], None]:
    return lambda place, model: show(indices[place], Pipeline(preprocessor, model))


def fits_for_rows(fits: Sequence[Pipeline], data: Dataset) -> list[Pipeline]:
    """The same fits, for `data.x` as it is held. Those that shared their preprocessing still do."""
    adapted = {shared: for_rows(shared, data) for shared in {fit.preprocessor for fit in fits}}
    return [Pipeline(adapted[fit.preprocessor], fit.model) for fit in fits]


def output_blocks(
    family: Family, fits: Sequence[Pipeline], x: Array, classes: int, monitor: Monitor = SILENT
) -> Iterator[tuple[slice, Array]]:
    """Yield (rows, outputs of shape (fits, rows[, classes])) in blocks of bounded size."""
    groups: dict[int, list[int]] = {}
    for place, fit in enumerate(fits):
        groups.setdefault(id(fit.preprocessor), []).append(place)
    order = np.argsort(np.concatenate(list(groups.values())))
    columns = max(_width(family, fits[g[0]].preprocessor) for g in groups.values())
    width = max(len(fits) * max(classes, 1), columns)
    step = min(max(BLOCK_VALUES // width, 16), 65_536)
    for start in range(0, len(x), step):
        rows = slice(start, min(start + step, len(x)))
        share = monitor.part(start / len(x), rows.stop / len(x))
        share.advance(0)
        with np.errstate(over="ignore", invalid="ignore"):
            parts = [_outputs(family, [fits[i] for i in g], x[rows], share) for g in groups.values()]
        yield rows, parts[0] if len(parts) == 1 else np.concatenate(parts)[order]


def _width(family: Family, preprocessor: Preprocessor) -> int:
    """The numbers that preparing one row takes."""
    source = preprocessor.of_inputs.source
    compact = isinstance(family, TakesCompactRows) and preprocessor.of_inputs is preprocessor
    return len(np.unique(source) if compact else source)


def _outputs(family: Family, fits: Sequence[Pipeline], x: Array, monitor: Monitor) -> Array:
    """For fits that share their preprocessing."""
    models, rows = [fit.model for fit in fits], fits[0].preprocessor.compact(x)
    if isinstance(family, TakesCompactRows):
        return family.compact_outputs(models, rows, monitor)
    return family.outputs(models, rows.expanded(), monitor)


def outputs_of(family: Family, fit: Pipeline, x: Array, classes: int = 0, monitor: Monitor = SILENT) -> Array:
    """(rows,) predictions or (rows, classes) scores for inputs in the file's own units."""
    blocks = [block[0] for _, block in output_blocks(family, [fit], x, classes, monitor)]
    return np.concatenate(blocks) if blocks else np.empty((0, classes) if classes else 0)
