"""The window's five tabs, in order, each with the question that it answers."""

from mdlgui.gui.views.base.view import Tab
from mdlgui.gui.views.bits.tab import CodeLengthTab
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.data.tab import DataTab
from mdlgui.gui.views.inspect.tab import ModelTab
from mdlgui.gui.views.validate.tab import ValidateTab

QUESTIONS: dict[type[Tab], str] = {
    DataTab: "What did it read?",
    SelectionTab: "Which model?",
    ModelTab: "What did it learn, and where is it wrong?",
    ValidateTab: "How sure is that?",
    CodeLengthTab: "Why that one?",
}
TABS = tuple(QUESTIONS)
