"""The Code length tab: description lengths, the message behind one, its file, and the evidence."""

from mdlgui.gui.views.code_file import CodeFileView
from mdlgui.gui.views.evidence import EvidenceView
from mdlgui.gui.views.lengths import LengthsView
from mdlgui.gui.views.message import MessageView
from mdlgui.gui.views.network_lengths import NetworksView
from mdlgui.gui.views.parts import PartedTab
from mdlgui.gui.views.picks import PicksView


class CodeLengthTab(PartedTab):
    title = "Code length"
    parts = (LengthsView, MessageView, CodeFileView, EvidenceView, NetworksView, PicksView)
