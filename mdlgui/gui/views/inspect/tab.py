"""The Inspect tab: what the selected candidate learned, and where it is wrong."""

from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.inspect.class_distributions import DistributionsView
from mdlgui.gui.views.inspect.confusion import ConfusionTab
from mdlgui.gui.views.inspect.explaining.coefficients import CoefficientsView
from mdlgui.gui.views.inspect.explaining.components import ComponentsView
from mdlgui.gui.views.inspect.explaining.curves import CurvesView
from mdlgui.gui.views.inspect.explaining.inputs import InputsView
from mdlgui.gui.views.inspect.explaining.subsets import SubsetsView
from mdlgui.gui.views.inspect.learned.discriminants import GaussiansView
from mdlgui.gui.views.inspect.learned.ensembles import EnsembleView
from mdlgui.gui.views.inspect.learned.margin import MarginView
from mdlgui.gui.views.inspect.model_fit import ModelFitView
from mdlgui.gui.views.inspect.residuals import ResidualsView
from mdlgui.gui.views.inspect.threshold import ThresholdTab
from mdlgui.gui.views.inspect.training import TrainingView
from mdlgui.gui.views.inspect.tree import MembersView, RulesView, TreeView
from mdlgui.gui.views.inspect.weight_images import ImagesView
from mdlgui.gui.views.inspect.weights import WeightsView


class ModelTab(PartedTab):
    title = "Inspect"
    subject = "Model"
    stand_alone = (ConfusionTab, ThresholdTab)
    parts = (
        ImagesView,
        TreeView,
        RulesView,
        MembersView,
        EnsembleView,
        MarginView,
        GaussiansView,
        DistributionsView,
        ModelFitView,
        ConfusionTab,
        ThresholdTab,
        SubsetsView,
        ComponentsView,
        WeightsView,
        CoefficientsView,
        CurvesView,
        InputsView,
        ResidualsView,
        TrainingView,
    )
