"""A pane of formatted text that follows no link by itself."""

from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QTextBrowser

_FEATURE = QTextDocument.MarkdownFeature


class TextBrowser(QTextBrowser):
    """Whoever owns it decides what a link does, through `anchorClicked`."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(10)
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.1)
        self.setFont(font)

    def show_markdown(self, text: str) -> None:
        """Angle brackets stay text."""
        self.document().setMarkdown(text, _FEATURE.MarkdownDialectGitHub | _FEATURE.MarkdownNoHTML)
