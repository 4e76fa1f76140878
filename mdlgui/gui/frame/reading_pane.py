"""Paragraphs that stand beside the plots, so that both can be read together: "Why?" and "Review"."""

import html
from collections.abc import Iterable

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QToolButton, QWidget

from mdlgui.gui.theme import GAP
from mdlgui.gui.widgets.icons import IconButton
from mdlgui.gui.widgets.layouts import across, down
from mdlgui.gui.widgets.terms import explained
from mdlgui.gui.widgets.text import NoteLabel, tooltip
from mdlgui.gui.widgets.text_browser import TextBrowser


class ReadingPane(QWidget):
    """The `switch` is the link that opens it, and that its own cross turns off."""

    followed = Signal(str)  # a link's target

    def __init__(self, title: str, switch: QToolButton) -> None:
        super().__init__()
        self._html = ""
        self.text = TextBrowser(title)
        self.text.setFont(QFont())
        self.text.document().setDocumentMargin(0)
        self.text.anchorClicked.connect(lambda link: self.followed.emit(link.toString()))
        self.text.highlighted.connect(self._explain)
        heading = across(
            name := NoteLabel(title, bold=True), IconButton("x", "Close", switch.click), grows=name
        )
        down(heading, self.text, on=self, gap=GAP, grows=self.text)

    def show_paragraphs(self, paragraphs: Iterable[tuple[str, str]]) -> None:
        """Each is a plain heading, which may be empty, and HTML. The reader keeps their place."""
        written = "".join(
            f'<p style="margin: 0 0 {GAP}px; line-height: 112%">'
            + (f"<b>{html.escape(heading)}</b><br>" if heading else "")
            + f"{text}</p>"
            for heading, text in paragraphs
        )
        if written != self._html:
            self._html, position = written, self.text.verticalScrollBar().value()
            self.text.setHtml(written)
            self.text.verticalScrollBar().setValue(position)

    def _explain(self, link: QUrl) -> None:
        self.text.setToolTip(tooltip(explained(link.fragment().replace("-", " "))))
