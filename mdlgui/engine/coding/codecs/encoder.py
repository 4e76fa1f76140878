"""The registry of codecs. A kind of model that is not in it has no two-part code, and says so."""

from collections.abc import Sequence
from typing import Any

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.bayes import BayesCodec
from mdlgui.engine.coding.codecs.branching import BoostedTreesCodec, TreeCodec
from mdlgui.engine.coding.codecs.codec import Codec, SharedEncoding, Workload
from mdlgui.engine.coding.codecs.frame import FRAME_STEPS
from mdlgui.engine.coding.codecs.hypothesis import Quantiser
from mdlgui.engine.coding.codecs.terms import Terms
from mdlgui.engine.coding.codecs.weighted import (
    LinearClassifierCodec,
    NetworkCodec,
    RegressionCodec,
    StrokeNetworkCodec,
)
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.linear_classifiers.model import LinearClassifier
from mdlgui.engine.models.naive_bayes import NaiveBayesModel
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.models.networks.strokes import StrokeNetwork
from mdlgui.engine.models.regression.model import BasisModel
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Tree
from mdlgui.engine.steps import first_unsupported

CODECS: dict[type, Codec[Any]] = {
    BasisModel: RegressionCodec(),
    LinearClassifier: LinearClassifierCodec(),
    NetworkModel: NetworkCodec(),
    StrokeNetwork: StrokeNetworkCodec(),
    Tree: TreeCodec(),
    BoostedTrees: BoostedTreesCodec(),
    NaiveBayesModel: BayesCodec(),
}


class ModelEncoder(SharedEncoding):
    """For the fits of one family. Its methods raise InputError for a model that has no two-part code."""

    def terms(self, fit: Pipeline, params: Params) -> Terms | None:
        return self._codec(fit).terms(fit.model, fit, params, self)

    def quantiser(self, fit: Pipeline, params: Params) -> Quantiser:
        return self._codec(fit).quantiser(fit.model, fit, params, self)

    def _codec(self, fit: Pipeline) -> Codec[Any]:
        if step := first_unsupported(fit.step_kinds, FRAME_STEPS):
            raise InputError(
                f"A model with {step.title} has no two-part code, since its receiver might round that step "
                "differently. Use the prequential code.",
                "models",
            )
        if type(fit.model) not in CODECS:
            instead = self.family.probabilistic or not self.sender.data.classes
            raise InputError(
                f"{self.family.title} has no two-part code: no weights or tree of its kind can be sent."
                + (" Use the prequential code." if instead else ""),
                "models",
            )
        return CODECS[type(fit.model)]


def two_part_seconds(data: Dataset, fits: Sequence[Pipeline]) -> float:
    """How long the search for their messages takes, to a factor of about three."""
    workload, seconds = Workload(data), 0.0
    for fit in fits:
        if (codec := CODECS.get(type(fit.model))) and not first_unsupported(fit.step_kinds, FRAME_STEPS):
            workload.share(id(fit.preparation), 2e-8 * data.x.size)
            seconds += codec.seconds(fit.model, fit, workload)
    return seconds + sum(workload.shared.values())
