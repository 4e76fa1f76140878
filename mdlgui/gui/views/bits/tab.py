"""The tab Bits and evidence: description lengths, the message behind one, its file, and the evidence."""

from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.bits.code_file import CodeFileView
from mdlgui.gui.views.bits.evidence import EvidenceView
from mdlgui.gui.views.bits.lengths import LengthsView
from mdlgui.gui.views.bits.message import MessageView
from mdlgui.gui.views.bits.network_lengths import NetworksView
from mdlgui.gui.views.bits.picks import PicksView


class CodeLengthTab(PartedTab):
    title = "Bits and evidence"
    subject = "Code length"
    parts = (LengthsView, MessageView, CodeFileView, EvidenceView, NetworksView, PicksView)
