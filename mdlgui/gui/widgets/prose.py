"""Markdown that someone else wrote, made safe to show: no HTML, and no pictures."""

import re

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QLabel, QSizePolicy

from mdlgui.gui.overrides import called_by_qt

_FEATURE = QTextDocument.MarkdownFeature


def markdown_html(markdown: str) -> str:
    """The HTML for the inside of a body. It names no size of type, and so follows its surroundings."""
    # Qt would fetch a picture from any path that the text names, on a network share too.
    pictureless = markdown.replace("![", "!\N{ZERO WIDTH SPACE}[")
    document = QTextDocument()
    document.setMarkdown(pictureless, _FEATURE.MarkdownDialectGitHub | _FEATURE.MarkdownNoHTML)
    body = re.sub(r"(?s).*?<body[^>]*>(.*)</body>.*", r"\1", document.toHtml(), count=1)
    return re.sub(r"font-size:-?[\d.]+p[tx];", "", body).strip()


def printed_html(markdown: str) -> str:
    """The same with no links, for a report."""
    return re.sub(r"</?a\b[^>]*>", "", markdown_html(markdown))


class Prose(QLabel):
    """As tall as its text. Tab reaches its links, and its owner follows them through `linkActivated`."""

    def __init__(self, markdown: str = "") -> None:
        super().__init__()
        self.markdown = ""
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.say(markdown)

    def say(self, markdown: str) -> None:
        if markdown != self.markdown:
            self.markdown = markdown
            self._write()

    def _write(self) -> None:
        html, flag = markdown_html(self.markdown), Qt.TextInteractionFlag
        self.setText(html)
        linked = "<a href" in html
        self.setTextInteractionFlags(flag.TextBrowserInteraction if linked else flag.TextSelectableByMouse)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if linked else Qt.FocusPolicy.ClickFocus)

    @called_by_qt
    def changeEvent(self, event: QEvent) -> None:
        """Links keep the colour that they were written in."""
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange:
            self._write()
