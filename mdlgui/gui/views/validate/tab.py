"""The Validate tab: how sure the choice is."""

from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.validate.bootstrap import BootstrapView
from mdlgui.gui.views.validate.compare import CompareTab
from mdlgui.gui.views.validate.folds import FoldsTab
from mdlgui.gui.views.validate.learning import LearningTab


class ValidateTab(PartedTab):
    title = "Validate"
    parts = stand_alone = (FoldsTab, BootstrapView, CompareTab, LearningTab)
