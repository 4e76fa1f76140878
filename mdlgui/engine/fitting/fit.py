"""Fitting a family's grid to rows as they stand in a Dataset, and predicting with the result."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.data.preprocessing import Preprocessor, learn_preprocessor
from mdlgui.engine.data.ranking import rank_inputs
from mdlgui.engine.experiment import Scale
from mdlgui.engine.fitting.family import Failure, Family, Training
from mdlgui.engine.fitting.model import Model

BLOCK_VALUES = 4_000_000  # numbers in one block of prepared inputs or of outputs


@storable("fitted")
@dataclass(frozen=True, eq=False)
class Fitted:
    """A model together with the preprocessing it was trained behind."""

    preprocessor: Preprocessor
    model: Model


def prepared_for(data: Dataset, scale: Scale, seed: int, monitor: Monitor) -> tuple[Preprocessor, Training]:
    """The preprocessing of every input as learned from these rows, and the rows after it."""
    whole = learn_preprocessor(data.x, data.inputs, scale)
    x, one_hot = whole.transform(data.x), whole.one_hot_groups()
    return whole, Training(x, data.y, len(data.classes), seed, monitor, one_hot, data.image_shape)


def fit_grid(
    family: Family,
    grid: Sequence[Params],
    data: Dataset,
    scale: Scale,
    seed: int = 0,
    monitor: Monitor = SILENT,
    watch: Dataset | None = None,
    show: Callable[[int, Fitted], None] | None = None,
) -> list[Fitted | Failure]:
    """Learn the preprocessing, the ranking of inputs and every candidate from `data` alone."""
    monitor.check()
    whole, training = prepared_for(data, scale, seed, monitor)
    x = training.x

    groups: dict[tuple[str, int] | None, list[int]] = {}
    for index, params in enumerate(grid):
        keep = params.get("keep")
        selects = keep is not None and keep < len(data.inputs)
        groups.setdefault((params["rank"], params["keep"]) if selects else None, []).append(index)
    most_kept = dict(sorted(filter(None, groups)))
    rankings = {rank: rank_inputs(training, whole.source, rank, keep) for rank, keep in most_kept.items()}

    fits: dict[int, Fitted | Failure] = {}
    for done, (selection, indices) in enumerate(groups.items()):
        preprocessor, part = whole, training
        if selection is not None:
            columns = np.flatnonzero(np.isin(whole.source, rankings[selection[0]][: selection[1]]))
            preprocessor = whole.restricted(columns)
            part = replace(
                part, x=np.take(x, columns, axis=1), one_hot=preprocessor.one_hot_groups(), image_shape=None
            )
        part = replace(
            part,
            monitor=monitor.part(done / len(groups), (done + 1) / len(groups)),
            watch=None if watch is None else (preprocessor.transform(watch.x), watch.y),
            show=None if show is None else _showing(show, indices, preprocessor),
        )
        models = family.fit_path(part, [grid[index] for index in indices])
        for index, model in zip(indices, models, strict=True):
            fits[index] = model if isinstance(model, Failure) else Fitted(preprocessor, model)
    return [fits[index] for index in range(len(grid))]


def _showing(
    show: Callable[[int, Fitted], None], indices: list[int], preprocessor: Preprocessor
) -> Callable[[int, Model], None]:
    return lambda place, model: show(indices[place], Fitted(preprocessor, model))


def output_blocks(
    family: Family, fits: Sequence[Fitted], x: Array, classes: int, monitor: Monitor = SILENT
) -> Iterator[tuple[slice, Array]]:
    """Yield (rows, outputs of shape (fits, rows[, classes])) in blocks of bounded size."""
    groups: dict[int, list[int]] = {}
    for place, fit in enumerate(fits):
        groups.setdefault(id(fit.preprocessor), []).append(place)
    order = np.argsort(np.concatenate(list(groups.values())))
    width = max(len(fits) * max(classes, 1), *(len(fits[g[0]].preprocessor.source) for g in groups.values()))
    step = min(max(BLOCK_VALUES // width, 16), 65_536)
    for start in range(0, len(x), step):
        rows = slice(start, min(start + step, len(x)))
        share = monitor.part(start / len(x), rows.stop / len(x))
        share.advance(0)
        with np.errstate(over="ignore", invalid="ignore"):
            parts = [
                family.outputs([fits[i].model for i in g], fits[g[0]].preprocessor.transform(x[rows]), share)
                for g in groups.values()
            ]
        yield rows, parts[0] if len(parts) == 1 else np.concatenate(parts)[order]


def outputs_of(family: Family, fit: Fitted, x: Array, classes: int = 0, monitor: Monitor = SILENT) -> Array:
    """(rows,) predictions or (rows, classes) scores for inputs in the file's own units."""
    blocks = [block[0] for _, block in output_blocks(family, [fit], x, classes, monitor)]
    return np.concatenate(blocks) if blocks else np.empty((0, classes) if classes else 0)
