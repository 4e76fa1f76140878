"""The codecs of trees and boosted trees."""

from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.codec import TRIES, Codec, SharedEncoding, Workload
from mdlgui.engine.coding.codecs.hypothesis import Quantiser
from mdlgui.engine.coding.codecs.trees import BoostedQuantiser, TreeQuantiser, outline_of
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Tree


class TreeCodec(Codec[Tree]):
    def quantiser(self, model: Tree, fit: Pipeline, params: Params, shared: SharedEncoding) -> Quantiser:
        frame = shared.frame(fit)
        outline, leaves = outline_of(model.nodes, model.leaves, frame.x, shared.monitor)
        values = model.nodes.outputs[leaves]
        if values.ndim == 1:
            values = shared.sender.alphabet.as_outputs(values)
        return TreeQuantiser(frame, outline, values, shared.sender)

    def seconds(self, model: Tree, fit: Pipeline, workload: Workload) -> float:
        depth = int(model.nodes.depth[model.leaves].max())
        return TRIES * workload.counting + depth * (1e-4 + 2e-7 * workload.data.rows)


class BoostedTreesCodec(Codec[BoostedTrees]):
    def quantiser(
        self, model: BoostedTrees, fit: Pipeline, params: Params, shared: SharedEncoding
    ) -> Quantiser:
        frame = shared.frame(fit)
        trees = [shared.voter(nodes, frame) for nodes in model.trees[: model.rounds]]
        return BoostedQuantiser(frame, trees, model.says[: model.rounds])

    def seconds(self, model: BoostedTrees, fit: Pipeline, workload: Workload) -> float:
        rows = workload.data.rows
        workload.share(id(model.trees), model.rounds * (len(model.trees[0].forks) + 1) * (1e-4 + 1e-7 * rows))
        return TRIES * (workload.counting + model.rounds * (5e-6 + 6e-9 * rows))
