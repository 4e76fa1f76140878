"""The registry of the window's tabs, in order."""

from mdlgui.gui.panels.notes import NotesTab
from mdlgui.gui.views.base.view import Tab
from mdlgui.gui.views.bits.tab import CodeLengthTab
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.data.tab import DataTab
from mdlgui.gui.views.inspect.confusion import ConfusionTab
from mdlgui.gui.views.inspect.tab import ModelTab
from mdlgui.gui.views.inspect.threshold import ThresholdTab
from mdlgui.gui.views.validate.compare import CompareTab
from mdlgui.gui.views.validate.folds import FoldsTab
from mdlgui.gui.views.validate.learning import LearningTab

TABS: tuple[type[Tab], ...] = (
    DataTab,
    SelectionTab,
    FoldsTab,
    ModelTab,
    ConfusionTab,
    ThresholdTab,
    CompareTab,
    LearningTab,
    CodeLengthTab,
    NotesTab,
)
