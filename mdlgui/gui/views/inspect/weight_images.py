"""Looking at a model of images: what it has learned, as pictures of the same size."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mdlgui.engine.analysis.inspection.weights import as_images, layers_of
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.models.naive_bayes import NaiveBayesModel
from mdlgui.engine.models.neighbours.voting import Neighbours
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.models.regression.bases.powers import LinearBasis
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Tree
from mdlgui.engine.steps.components import Components
from mdlgui.gui.charts.image_grid import image_grid
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import Look
from mdlgui.gui.views.inspect.components import component_images
from mdlgui.gui.views.inspect.tree import impurity_shares

MOST_IMAGES = 65
QUERIES, MOST_NEIGHBOURS = 5, 10


def _weights(look: Look, model: Model) -> Page:
    title, fit, data = look.label, look.fit, look.data
    layers = layers_of(fit, data)
    weights, names = layers[0].scaled[1 : 1 + len(fit.columns)].T, layers[0].outputs
    shown = np.arange(min(len(names), MOST_IMAGES))
    text = "Ink on a purple pixel raises that score, and ink on a green one lowers it."
    if len(layers) > 1:
        influence = np.linalg.norm(weights, axis=1) * np.linalg.norm(layers[1].scaled[1:], axis=1)
        shown = np.argsort(-influence, kind="stable")[:MOST_IMAGES]
        if len(shown) < len(names):
            title += f": the {len(shown)} strongest of {len(names):,} hidden units"
        text = "Ink on a purple pixel excites that hidden unit, and ink on a green one quietens it."
    sizes = np.abs(weights[shown])
    # A few rarely inked pixels can have huge weights, which would leave all the others pale.
    reach = float(np.quantile(sizes[sizes > 0], 0.98)) if sizes.any() else 1.0
    images, captions = as_images(weights[shown], fit, data), [names[at] for at in shown]
    return Page((image_grid(title, images, captions, "diverging", (-reach, reach), "weight"),), text=text)


def _class_moments(look: Look, model: NaiveBayesModel) -> Page:
    fit, data = look.fit, look.data
    labels, spread = np.flatnonzero(model.counts)[: MOST_IMAGES // 2], fit.columns.spread
    moments = model.mean[labels] * spread + fit.columns.offset, np.sqrt(model.variance[labels]) * spread
    captions = [f"{what} of {data.classes[at]}" for what in ("mean", "s.d.") for at in labels]
    images = as_images(np.vstack(moments), fit, data)
    chart = image_grid(look.label, images, captions, legend="pixel value", columns=min(len(labels), 10))
    return Page(
        (chart,), text="Within each class, every pixel has a mean and a standard deviation of its own."
    )


def _neighbours(look: Look, model: Neighbours) -> Page:
    fit, data = look.fit, look.data
    asked, count = data.test or data, min(model.k, MOST_NEIGHBOURS)
    squares, images, captions = np.einsum("ij,ij->i", model.x, model.x), [], []

    def name(target: float) -> str:
        return data.classes[int(target)] if data.classes else f"{target:g}"

    for query, target in zip(fit.preparation.transform(asked.x[:QUERIES]), asked.y, strict=False):
        look.monitor.check()
        nearest = np.argsort(squares - 2 * (model.x @ query), kind="stable")[:count]
        images += [query, *model.x[nearest]]
        captions += [f"asked: {name(target)}", *map(name, model.y[nearest])]
    pixels = as_images(np.array(images) * fit.columns.spread + fit.columns.offset, fit, data)
    text = (
        f"This model is its images. Each line has a {'test' if data.test else 'training'} image, and "
        f"then the {count} nearest training image{plural(count)}, which vote on it."
    )
    return Page((image_grid(look.label, pixels, captions, columns=count + 1),), text=text)


def _trees(look: Look, model: Tree | BoostedTrees) -> Page:
    drops, legend = impurity_shares(look.fit), "share of the fall in impurity"
    images, limits = as_images(drops[None], look.fit, look.data), (0, drops.max() or 1)
    text = f"It asks about {np.count_nonzero(drops):,} of the {len(look.data.inputs):,} pixels."
    return Page((image_grid(look.label, images, [""], "amount", limits, legend),), text=text)


# The picture of each kind of model that has one.
PICTURES: dict[type, Callable[[Look, Any], Page]] = {
    BasisModel: _weights,
    LinearClassifier: _weights,
    NetworkModel: _weights,
    NaiveBayesModel: _class_moments,
    Neighbours: _neighbours,
    Tree: _trees,
    BoostedTrees: _trees,
}


def images_page(look: Look) -> Page:
    if components := look.fit.preparation.step(Components):  # the model sees no pixels
        return component_images(look.label, components, look.fit.preparation, look.data)
    return PICTURES[type(look.fit.model)](look, look.fit.model)


def has_images(model: Model) -> bool:
    curved = isinstance(model, BasisModel) and not isinstance(model.basis, LinearBasis)
    return type(model) in PICTURES and not curved  # a curve has several weights for each pixel
