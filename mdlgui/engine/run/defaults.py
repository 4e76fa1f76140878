"""The models and the scheme that suit a Dataset, for a user who has chosen neither."""

import numpy as np

from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.schemes import is_fold_count

STRATIFIED_GROUPS = 2000  # more take long to place, and are small enough to mix well by chance


def default_models(data: Dataset) -> tuple[ModelGrid, ...]:
    shape = shape_of(data)
    numbers_only = not any(item.levels for item in data.inputs)
    if data.classes:
        if shape.images or shape.rows * shape.inputs > 2_000_000:
            return (ModelGrid.of("least-squares", l2="0.01..1e5:8"),)
        if shape.inputs <= 2 and numbers_only and shape.rows <= 5000:
            return (ModelGrid.of("logistic", degree="1..8", l2="0.01"),)
        return (ModelGrid.of("logistic", l2="0.001..1000:13"),)
    if shape.inputs == 1 and numbers_only:
        sample = data.x[:10_000, 0]
        distinct = len(np.unique(sample[~np.isnan(sample)]))
        highest = max(1, min(10, distinct - 1, data.rows - data.rows // 10 - 2))
        return (ModelGrid.of("polynomial", degree=f"0..{highest}"),)
    return (ModelGrid.of("linear", l2="0.001..1e4:22"),)


def scheme_for(typed: str | None, data: Dataset, in_time: bool = False, by_rarest: bool = False) -> str:
    """A bare number is so many folds, stratified for classes, as scikit-learn's `cv=5` is."""
    if typed and is_fold_count(typed):
        return f"{'stratified' if data.classes else 'kfold'}:{int(float(typed))}"
    return typed or ("forward:5" if in_time else default_scheme(data, by_rarest=by_rarest))


def default_scheme(data: Dataset, folds: int | None = None, by_rarest: bool = False) -> str:
    """So many folds, or fewer where even the largest class has too few rows for them."""
    folds = folds or (10 if data.rows * len(data.inputs) <= 2_000_000 else 5)
    groups = 0 if data.groups is None else len(np.unique(data.groups))
    if 0 < groups < 2 * folds:
        return "loo"
    if data.classes and groups <= STRATIFIED_GROUPS:
        counts = np.bincount(data.y)
        rarest = int(counts[counts > 0].min())
        if rarest >= 3 and not by_rarest:
            return f"stratified:{min(folds, counts.max())}"
        if rarest >= 3:
            return f"stratified:{min(folds, rarest) if rarest >= folds or rarest < 5 else 5}"
    return f"kfold:{folds}" if data.rows >= 2 * folds else "loo"
