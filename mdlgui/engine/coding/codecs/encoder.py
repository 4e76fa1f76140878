"""From each kind of fitted model to the Draft that sends it."""

from collections.abc import Sequence

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.basis import BasisDraft, Orthonormal, RegressionDraft, orthonormalise
from mdlgui.engine.coding.codecs.bayes import BayesDraft
from mdlgui.engine.coding.codecs.frame import Frame
from mdlgui.engine.coding.codecs.hypothesis import Draft
from mdlgui.engine.coding.codecs.layers import LayersDraft, Source, source_of
from mdlgui.engine.coding.codecs.terms import MOST_VALUES, Curve, Terms
from mdlgui.engine.coding.codecs.trees import BoostedDraft, Outline, TreeDraft, outline_of
from mdlgui.engine.coding.residuals import bounded
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.coding.stream import three_digits
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.fit import Fitted, output_blocks
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.models.naive_bayes import NaiveBayesModel
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.models.networks.strokes import StrokeNetwork
from mdlgui.engine.models.regression.bases.additive import AdditiveBasis, Bumps, Steps, Waves
from mdlgui.engine.models.regression.bases.powers import PolynomialBasis
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Nodes, Tree

MOST_PLANE_WORK = 4e9  # of orthonormalising; beyond it, a plane's weights are sent as they are
MOST_WORK = 1e11
NO_CLASSES = np.zeros(0, bool)
_CURVES: dict[type, Curve] = {Bumps: "bumps", Steps: "steps", Waves: "waves"}


class ModelEncoder:
    """For the fits of one family. They share their Frames, orthonormal bases and boosted trees."""

    def __init__(self, sender: Sender, family: Family, monitor: Monitor) -> None:
        self.sender, self.family, self.monitor = sender, family, monitor
        self._frames: dict[bytes, Frame] = {}
        self._basis: Orthonormal | None = None
        self._sources: dict[tuple[Frame, bool], Source] = {}
        self._voters: dict[Nodes, tuple[Outline, Array]] = {}

    def frame(self, fit: Fitted) -> Frame:
        data, sources = self.sender.data, fit.preprocessor.source
        if (key := sources.tobytes()) not in self._frames:
            kept = np.bincount(sources, minlength=len(data.inputs)) > 0
            self._frames[key] = Frame(data, self.sender.scale, kept)
        return self._frames[key]

    def terms(self, fit: Fitted, params: Params) -> Terms | None:
        """Those of a model that is sent in an orthonormal basis."""
        model, frame = fit.model, self.frame(fit)
        if isinstance(model, LinearClassifier):
            terms, weights = Terms("powers", model.degree), model.weights
        elif not isinstance(model, BasisModel):
            return None
        else:
            basis, weights = model.basis, model.function_weights[1:, None]
            if isinstance(basis, AdditiveBasis):
                width = (
                    0.0
                    if params["width"] is None or (basis.width == 1 and isinstance(basis, Waves))
                    else basis.width
                )
                terms = Terms(_CURVES[type(basis)], basis.count, three_digits(width))
            else:
                terms = Terms("powers", basis.degree if isinstance(basis, PolynomialBasis) else 1)
        size = len(weights) + 1
        work = orthonormal_work(frame.data.rows, size)
        if terms == Terms("powers", 1) and (frame.image_shape or work > MOST_PLANE_WORK):
            return None
        if size * frame.data.rows > MOST_VALUES or work > MOST_WORK:
            raise InputError(
                "This model has too many terms for a two-part code on so many rows. "
                "Use fewer terms, or a subsample.",
                "models",
            )
        if (params.get("l1") or params.get("lp")) and not (used := weights.any(axis=1)).all():
            return Terms(terms.curve, terms.count, terms.width, tuple((1 + np.flatnonzero(used)).tolist()))
        return terms

    def basis(self, frame: Frame, terms: Terms) -> Orthonormal:
        """The last one serves again if it holds these terms, so ask for the largest of a nest first."""
        last = self._basis
        if not (
            last and last.frame is frame and last.terms.nest == terms.nest and last.terms.count >= terms.count
        ):
            last = self._basis = orthonormalise(frame, terms, self.monitor)
        return last

    def predictions(self, fits: Sequence[Fitted]) -> Array:
        """(fits, rows), in cells."""
        blocks = output_blocks(self.family, fits, self.sender.data.x, 0, self.monitor)
        return bounded(np.hstack([block for _, block in blocks]) / self.sender.alphabet.cell)

    def draft(self, fit: Fitted, params: Params) -> Draft:
        """Raises InputError for a model that has no two-part code."""
        model, frame, cell = fit.model, self.frame(fit), self.sender.alphabet.cell
        terms = self.terms(fit, params)
        if isinstance(model, BasisModel):
            if terms:
                return RegressionDraft(
                    self.basis(frame, terms), terms, self.predictions([fit])[0], self.sender.symbols
                )
            weights = model.function_weights / cell
            return LayersDraft(self._source(frame), [weights[1:, None]], [weights[:1]], NO_CLASSES)
        if isinstance(model, LinearClassifier):
            if terms:
                return BasisDraft(self.basis(frame, terms), terms, model.scores(frame.x), model.present)
            return LayersDraft(self._source(frame), [model.weights], [model.intercepts], model.present)
        if isinstance(model, StrokeNetwork):
            model = model.network
        if isinstance(model, NetworkModel):
            scale, shift = model.target_spread / cell, model.target_offset / cell
            last_weights, last_biases = model.weights[-1].astype(float), model.biases[-1].astype(float)
            layers = (
                [*model.weights[:-1], last_weights * scale],
                [*model.biases[:-1], last_biases * scale + shift],
            )
            return LayersDraft(self._source(frame, model is not fit.model), *layers, model.present)
        if isinstance(model, Tree):
            outline, leaves = outline_of(model.nodes, model.leaves, frame.x, self.monitor)
            values = model.nodes.outputs[leaves]
            return TreeDraft(
                frame, outline, values if values.ndim == 2 else bounded(values / cell), self.sender.symbols
            )
        if isinstance(model, BoostedTrees):
            trees = [self._voter(nodes, frame) for nodes in model.trees[: model.rounds]]
            return BoostedDraft(frame, trees, model.says[: model.rounds])
        if isinstance(model, NaiveBayesModel):
            return BayesDraft(frame, model, self.monitor)
        raise InputError(
            f"{self.family.title} has no weights or tree to send, so it has no two-part code. "
            "Use the prequential code.",
            "models",
        )

    def _source(self, frame: Frame, strokes: bool = False) -> Source:
        if (frame, strokes) not in self._sources:
            self._sources[frame, strokes] = source_of(frame, strokes, self.monitor)
        return self._sources[frame, strokes]

    def _voter(self, nodes: Nodes, frame: Frame) -> tuple[Outline, Array]:
        if nodes not in self._voters:
            outline, leaves = outline_of(nodes, nodes.left < 0, frame.x, self.monitor)
            self._voters[nodes] = outline, nodes.value[leaves].argmax(axis=1)
        return self._voters[nodes]


def orthonormal_work(rows: int, terms: int) -> float:
    return float(rows * terms * min(rows, terms))
