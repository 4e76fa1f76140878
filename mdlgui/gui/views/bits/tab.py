"""The tab Bits and evidence: description lengths, the message behind one, and the evidence."""

from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.bits.evidence import EvidenceView
from mdlgui.gui.views.bits.lengths import BitsView
from mdlgui.gui.views.bits.message import MessageView


class CodeLengthTab(PartedTab):
    title = "Bits and evidence"
    parts = (BitsView, MessageView, EvidenceView)
    stand_alone = (BitsView,)

    def follow_link(self, name: str) -> None:
        """Lengths, File and Networks were parts of their own, and began on the two-part code."""
        if name in ("lengths", "file", "networks"):
            self.turn_to(BitsView).show_code("mdl")
