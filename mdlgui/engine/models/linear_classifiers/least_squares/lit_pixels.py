"""Scoring linear classifiers on images without multiplying by the pixels that are dark.

A few hundred digits of one class leave two fifths of the pixels dark between them. Packing the rest
costs about as much as it saves in one scoring, so it is for rows that are scored in several splits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.models.class_outputs import class_outputs
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.steps.scale import Preprocessor


class Pack(NamedTuple):
    """Some images' (rows,) classes, the (lit,) pixels that any of them lights, and those (rows, lit).

    `places` is (rows,): where each stands among the rows that were packed.
    """

    places: Array
    y: Array
    lit: Array
    pixels: Array


def packs_of(x: Array, y: Array, rows: Array, step: int, monitor: Monitor) -> Iterator[Pack]:
    """The `rows` of uint8 images, class by class, `step` at a time."""
    order = np.argsort(y[rows], kind="stable")
    for start in range(0, len(rows), step):
        monitor.check()
        places = order[start : start + step]
        some = rows[places]
        images = x.take(some, axis=0)
        lit = np.flatnonzero(images.max(axis=0))
        yield Pack(places, y[some], lit, images.take(lit, axis=1))


class PackScorer:
    """The models of one path, with their scaling moved into the weights so that they take raw pixels."""

    def __init__(self, models: Sequence[LinearClassifier], scaling: Preprocessor) -> None:
        weights = np.hstack([model.weights for model in models]) / scaling.spread[:, None]
        intercepts = np.hstack([model.intercepts for model in models]) - scaling.offset @ weights
        self._joint = replace(models[0], weights=weights.astype(np.float32), intercepts=intercepts)
        self._count = len(models)

    def outputs(self, pack: Pack) -> Array:
        """(models, rows, classes)."""
        joint = self._joint
        scores = joint.weights[pack.lit].T @ pack.pixels.astype(np.float32).T
        scores += joint.intercepts.astype(np.float32)[:, None]
        return class_outputs(scores.reshape(self._count, -1, len(pack.y)), joint.present, joint.probabilistic)
