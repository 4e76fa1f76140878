"""The tab Bits and evidence: description lengths, the message behind one, and the evidence."""

from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.bits.evidence import EvidenceView
from mdlgui.gui.views.bits.lengths import BitsView
from mdlgui.gui.views.bits.message import MessageView


class CodeLengthTab(PartedTab):
    title = "Bits and evidence"
    parts = (BitsView, MessageView, EvidenceView)
