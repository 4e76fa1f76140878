"""The Model tab: the inside of the selected candidate, in the parts that suit its kind."""

from mdlgui.gui.views.class_distributions import DistributionsView
from mdlgui.gui.views.model_fit import ModelFitView
from mdlgui.gui.views.parts import PartedTab
from mdlgui.gui.views.residuals import ResidualsView
from mdlgui.gui.views.training import TrainingView
from mdlgui.gui.views.tree import MembersView, RulesView, TreeView
from mdlgui.gui.views.weight_images import ImagesView
from mdlgui.gui.views.weights import WeightsView


class ModelTab(PartedTab):
    title = "Model"
    parts = (
        ImagesView,
        TreeView,
        RulesView,
        MembersView,
        DistributionsView,
        ModelFitView,
        WeightsView,
        ResidualsView,
        TrainingView,
    )
