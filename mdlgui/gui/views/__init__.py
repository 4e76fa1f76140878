"""The registry of the window's tabs, in order."""

from mdlgui.gui.views.code_length import CodeLengthTab
from mdlgui.gui.views.compare import CompareTab
from mdlgui.gui.views.confusion import ConfusionTab
from mdlgui.gui.views.data import DataTab
from mdlgui.gui.views.folds import FoldsTab
from mdlgui.gui.views.learning import LearningTab
from mdlgui.gui.views.model import ModelTab
from mdlgui.gui.views.notes import NotesTab
from mdlgui.gui.views.selection import SelectionTab
from mdlgui.gui.views.threshold import ThresholdTab
from mdlgui.gui.views.view import Tab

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
