"""The reasons behind "Why?". They stand beside the plots, so that both can be read together."""

import html

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from mdlgui.engine.reporting.reasons import Reason
from mdlgui.gui.theme import GAP
from mdlgui.gui.widgets.icons import IconButton
from mdlgui.gui.widgets.terms import explained, with_links
from mdlgui.gui.widgets.text import NoteLabel, tooltip
from mdlgui.gui.widgets.text_browser import TextBrowser


class ReasonsPane(QWidget):
    help_wanted = Signal(str)  # a page of the manual
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._reasons: list[Reason] | None = None
        self.text = TextBrowser("Reasons")
        self.text.setFont(QFont())
        self.text.document().setDocumentMargin(0)
        self.text.anchorClicked.connect(lambda link: self.help_wanted.emit(link.toString()))
        self.text.highlighted.connect(self._explain)
        heading = QHBoxLayout()
        heading.addWidget(NoteLabel("Why this model?", bold=True), 1)
        heading.addWidget(
            IconButton("x", "Close the reasons", self.dismissed.emit), 0, Qt.AlignmentFlag.AlignTop
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(GAP)
        column.addLayout(heading)
        column.addWidget(self.text, 1)

    def show_reasons(self, reasons: list[Reason]) -> None:
        """The reader keeps their place while more reasons arrive."""
        if reasons != self._reasons:
            self._reasons, position = reasons, self.text.verticalScrollBar().value()
            self.text.setHtml(_as_html(reasons) or "The reasons follow when the run has ended.")
            self.text.verticalScrollBar().setValue(position)

    def _explain(self, link: QUrl) -> None:
        self.text.setToolTip(tooltip(explained(link.fragment().replace("-", " "))))


def _as_html(reasons: list[Reason]) -> str:
    """A term links to the glossary where it first appears."""
    texts = with_links([reason.text for reason in reasons])
    return "".join(
        f'<p style="margin: 0 0 {GAP}px; line-height: 112%"><b>{html.escape(reason.topic)}</b><br>{text}</p>'
        for reason, text in zip(reasons, texts, strict=True)
    )
