"""A fitted model's weights as named tables, and as images when its inputs are pixels."""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.model import HasCoefficients, Model
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.networks.model import NetworkModel


@dataclass(frozen=True, eq=False)
class WeightTable:
    """Both arrays are (terms, outputs), with the intercept as term 0.

    `weights` apply to the inputs and the target in the file's own units. `scaled` are those that the
    model was trained with and that a penalty sees.
    """

    title: str
    terms: list[str]
    outputs: list[str]
    weights: Array
    scaled: Array


def layer_names(model: Model, data: Dataset) -> dict[str, list[str]]:
    """Each layer's title and its outputs. Two classes share one output, which stands for the second."""
    classes = [f"class {name}" for name in data.classes]
    if not isinstance(model, NetworkModel):
        return {"": classes[len(classes) == 2 :] or [data.target]}
    *hidden, last = map(len, model.biases)
    known = [classes[at] for at in np.flatnonzero(model.present)]
    names = {
        f"hidden layer {position + 1}": [f"unit {at + 1}" for at in range(units)]
        for position, units in enumerate(hidden)
    }
    return names | {"output layer": known[-last:] or [data.target]}


def layers_of(fit: Pipeline, data: Dataset) -> list[WeightTable]:
    """Several for a network, and one for a model that is linear in its weights."""
    data = fit.modelled(data)
    model, offset, spread = fit.model, fit.columns.offset, fit.columns.spread
    terms, names = fit.columns.names, layer_names(model, data)
    if isinstance(model, HasCoefficients):
        weights = np.atleast_2d(model.coefficients(offset, spread)).T
        scaled = np.atleast_2d(model.coefficients(0 * offset, np.ones_like(spread))).T
        return [
            WeightTable(
                "",
                model.term_names(terms),
                names[""],
                weights[:, -len(names[""]) :],
                scaled[:, -len(names[""]) :],
            )
        ]
    assert isinstance(model, NetworkModel)
    layers: list[WeightTable] = []
    for (title, outputs), matrix, biases in zip(names.items(), model.weights, model.biases, strict=True):
        scaled = np.vstack([biases, matrix]).astype(float)
        weights = scaled.copy()
        if not layers:
            weights[1:] /= spread[:, None]
            weights[0] -= offset @ weights[1:]
        if len(layers) == len(names) - 1:
            weights *= model.target_spread
            weights[0] += model.target_offset
        layers.append(WeightTable(title, ["bias", *terms], outputs, weights, scaled))
        terms = outputs
    return layers


def as_images(values: Array, fit: Pipeline, data: Dataset) -> Array:
    """(images, prepared columns) to (images, height, width), with 0 at the pixels that were not kept."""
    assert data.image_shape is not None
    images = np.zeros((len(values), len(data.inputs)))
    images[:, fit.columns.source] = values
    return images.reshape(-1, *data.image_shape)
