"""How long the search for two-part messages takes, to a factor of about three."""

from collections.abc import Sequence

from mdlgui.engine.coding.codecs.encoder import MOST_PLANE_WORK, orthonormal_work
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.fit import Fitted
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.models.naive_bayes import NaiveBayesModel
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.models.networks.strokes import StrokeNetwork
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Tree

TRIES = 14  # precisions that a search counts in full


def two_part_seconds(data: Dataset, fits: Sequence[Fitted]) -> float:
    rows, classes = data.rows, len(data.classes)
    counting = 4e-4 + rows * (6e-8 * classes or 3e-8)
    seconds, shared = 0.0, dict[object, float]()
    for fit in fits:
        model, inputs = fit.model, len(fit.preprocessor.source)
        shared[id(fit.preprocessor)] = 2e-8 * data.x.size
        if isinstance(model, StrokeNetwork):
            model, shared["strokes"] = model.network, 5e-8 * data.x.size
        if isinstance(model, BasisModel | LinearClassifier):
            terms = len(model.weights)
            work = orthonormal_work(rows, terms)
            if terms <= inputs + 1 and (data.image_shape or work > MOST_PLANE_WORK):
                seconds += 2 * TRIES * (counting + 4e-9 * rows * inputs)
                continue
            zeros = (model.flat_weights() == 0).tobytes().strip(b"\0")
            nest = id(fit.preprocessor), zeros, model.basis.nest if isinstance(model, BasisModel) else None
            shared[nest] = max(shared.get(nest, 0.0), 1e-3 + 2e-9 * work)
            if classes:
                seconds += TRIES * (counting + terms * (3e-6 + 1e-9 * rows * classes))
            else:
                seconds += 2e-5 + 2e-6 * terms + rows * (2e-8 + 3e-10 * terms)
        elif isinstance(model, NetworkModel):
            each = sum(
                2e-4 + 3e-8 * w.size + rows * (5e-9 * sum(w.shape) + 5e-11 * w.size) for w in model.weights
            )
            seconds += (2 * TRIES + 6 * len(model.weights)) * (counting + each)
        elif isinstance(model, Tree):
            seconds += TRIES * counting + int(model.nodes.depth[model.leaves].max()) * (1e-4 + 2e-7 * rows)
        elif isinstance(model, BoostedTrees):
            walking = model.rounds * (len(model.trees[0].forks) + 1) * (1e-4 + 1e-7 * rows)
            shared[id(model.trees)] = max(shared.get(id(model.trees), 0.0), walking)
            seconds += TRIES * (counting + model.rounds * (5e-6 + 6e-9 * rows))
        elif isinstance(model, NaiveBayesModel):
            seconds += TRIES * (2 * counting + 4e-9 * rows * inputs * classes)
    return seconds + sum(shared.values()) if seconds else 0.0
