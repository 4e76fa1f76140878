"""The codecs of models that are sent as weights: regression, linear classifiers and networks."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.basis import BasisQuantiser, RegressionQuantiser
from mdlgui.engine.coding.codecs.codec import TRIES, Codec, SharedEncoding, Workload
from mdlgui.engine.coding.codecs.curvature import LogisticQuantiser, worth_correcting
from mdlgui.engine.coding.codecs.frame import Frame
from mdlgui.engine.coding.codecs.hypothesis import Quantiser
from mdlgui.engine.coding.codecs.layers import LayersQuantiser, Source
from mdlgui.engine.coding.codecs.terms import MOST_VALUES, Curve, Terms
from mdlgui.engine.coding.stream import three_digits
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.models.networks.strokes import StrokeNetwork
from mdlgui.engine.models.regression.bases.additive import AdditiveBasis, Bumps, Steps, Waves
from mdlgui.engine.models.regression.bases.b_splines import BSplines
from mdlgui.engine.models.regression.bases.powers import LinearBasis, PolynomialBasis
from mdlgui.engine.models.regression.model import BasisModel

MOST_PLANE_WORK = 4e9  # of orthonormalising; beyond it, a plane's weights are sent as they are
MOST_WORK = 1e11
NO_CLASSES = np.zeros(0, bool)
PLANE = Terms("powers", 1)


def _additive_terms(curve: Curve, basis: AdditiveBasis, params: Params) -> Terms:
    automatic = params["width"] is None or (curve == "waves" and basis.width == 1)
    return Terms(curve, basis.count, three_digits(0.0 if automatic else basis.width))


# For each kind of basis, the Terms from which a receiver builds it again.
TERMS: dict[type, Callable[[Any, Params], Terms]] = {
    LinearBasis: lambda basis, params: PLANE,
    PolynomialBasis: lambda basis, params: Terms("powers", basis.degree),
    Bumps: partial(_additive_terms, "bumps"),
    Steps: partial(_additive_terms, "steps"),
    Waves: partial(_additive_terms, "waves"),
    BSplines: lambda basis, params: Terms("splines", basis.count, degree=basis.degree),
}


class RegressionCodec(Codec[BasisModel]):
    def terms(self, model: BasisModel, fit: Pipeline, params: Params, shared: SharedEncoding) -> Terms | None:
        if type(model.basis) not in TERMS:
            raise InputError(
                f"{shared.family.title} has no two-part code. Use the prequential code.", "models"
            )
        terms = TERMS[type(model.basis)](model.basis, params)
        return _sent_terms(terms, model.function_weights[1:, None], params, shared.frame(fit))

    def quantiser(
        self, model: BasisModel, fit: Pipeline, params: Params, shared: SharedEncoding
    ) -> Quantiser:
        frame = shared.frame(fit)
        if terms := self.terms(model, fit, params, shared):
            predictions = shared.predictions([fit])[0]
            return RegressionQuantiser(shared.basis(frame, terms), terms, predictions, shared.sender)
        alphabet, weights = shared.sender.alphabet, model.function_weights
        slopes = weights[1:, None] / (alphabet.cell * alphabet.unit)
        return LayersQuantiser(shared.source(frame), [slopes], [alphabet.as_outputs(weights[:1])], NO_CLASSES)

    def seconds(self, model: BasisModel, fit: Pipeline, workload: Workload) -> float:
        return _linear_seconds(model, model.basis.series, fit, workload)


class LinearClassifierCodec(Codec[LinearClassifier]):
    def terms(
        self, model: LinearClassifier, fit: Pipeline, params: Params, shared: SharedEncoding
    ) -> Terms | None:
        return _sent_terms(Terms("powers", model.degree), model.weights, params, shared.frame(fit))

    def quantiser(
        self, model: LinearClassifier, fit: Pipeline, params: Params, shared: SharedEncoding
    ) -> Quantiser:
        frame = shared.frame(fit)
        if terms := self.terms(model, fit, params, shared):
            basis, scores = shared.basis(frame, terms), model.scores(frame.x)
            if shared.family.probabilistic and worth_correcting(len(scores), model.flat_weights().size):
                return LogisticQuantiser(basis, terms, scores, model.present, shared.monitor)
            return BasisQuantiser(basis, terms, scores, model.present)
        return LayersQuantiser(shared.source(frame), [model.weights], [model.intercepts], model.present)

    def seconds(self, model: LinearClassifier, fit: Pipeline, workload: Workload) -> float:
        return _linear_seconds(model, None, fit, workload)


class NetworkCodec(Codec[NetworkModel]):
    def quantiser(
        self, model: NetworkModel, fit: Pipeline, params: Params, shared: SharedEncoding
    ) -> Quantiser:
        return _network_quantiser(model, shared.source(shared.frame(fit)), shared.sender.alphabet)

    def seconds(self, model: NetworkModel, fit: Pipeline, workload: Workload) -> float:
        rows = workload.data.rows
        forward = sum(
            2e-4 + 3e-8 * w.size + rows * (5e-9 * sum(w.shape) + 5e-11 * w.size) for w in model.weights
        )
        return (2 * TRIES + 6 * len(model.weights)) * (workload.counting + forward)


class StrokeNetworkCodec(Codec[StrokeNetwork]):
    def quantiser(
        self, model: StrokeNetwork, fit: Pipeline, params: Params, shared: SharedEncoding
    ) -> Quantiser:
        source = shared.source(shared.frame(fit), strokes=True)
        return _network_quantiser(model.network, source, shared.sender.alphabet)

    def seconds(self, model: StrokeNetwork, fit: Pipeline, workload: Workload) -> float:
        workload.share("strokes", 5e-8 * workload.data.x.size)
        return NetworkCodec().seconds(model.network, fit, workload)


def _network_quantiser(model: NetworkModel, source: Source, alphabet: Alphabet) -> Quantiser:
    """The last layer is rescaled, so that it gives outputs as the Alphabet has them."""
    if model.activation != "relu":
        raise InputError(
            "Only a network of relu units has a two-part code. Use the prequential code.", "models"
        )
    scale = model.target_spread / (alphabet.cell * alphabet.unit)
    shift = alphabet.as_outputs(np.array(model.target_offset))
    weights = [*model.weights[:-1], model.weights[-1].astype(float) * scale]
    biases = [*model.biases[:-1], model.biases[-1].astype(float) * scale + shift]
    return LayersQuantiser(source, weights, biases, model.present)


def _sent_terms(terms: Terms, weights: Array, params: Params, frame: Frame) -> Terms | None:
    """Without those that a sparse penalty has dropped. None for a plane too large to orthonormalise."""
    size = len(weights) + 1
    work = _orthonormal_work(frame.data.rows, size)
    if terms == PLANE and (frame.image_shape or work > MOST_PLANE_WORK):
        return None
    if size * frame.data.rows > MOST_VALUES or work > MOST_WORK:
        raise InputError(
            "This model has too many terms for a two-part code on so many rows. "
            "Use fewer terms, or a subsample.",
            "models",
        )
    if (params.get("l1") or params.get("lp")) and not (used := weights.any(axis=1)).all():
        return replace(terms, support=tuple((1 + np.flatnonzero(used)).tolist()))
    return terms


def _linear_seconds(
    model: BasisModel | LinearClassifier, series: object, fit: Pipeline, workload: Workload
) -> float:
    data, terms, inputs = workload.data, len(model.weights), len(fit.columns)
    work = _orthonormal_work(data.rows, terms)
    if terms <= inputs + 1 and (data.image_shape or work > MOST_PLANE_WORK):
        return 2 * TRIES * (workload.counting + 4e-9 * data.rows * inputs)
    zeros = (model.flat_weights() == 0).tobytes().strip(b"\0")
    workload.share((id(fit.preparation), zeros, series), 1e-3 + 2e-9 * work)
    if data.classes:
        return TRIES * (workload.counting + terms * (3e-6 + 1e-9 * data.rows * len(data.classes)))
    return 2e-5 + 2e-6 * terms + data.rows * (2e-8 + 3e-10 * terms)


def _orthonormal_work(rows: int, terms: int) -> float:
    return float(rows * terms * min(rows, terms))
