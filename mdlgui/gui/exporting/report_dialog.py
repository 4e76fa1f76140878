"""The dialog in which to name a report, tick its figures and tables, and comment on each."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QWidget,
)

from mdlgui.files.report import AUTHOR, TITLE
from mdlgui.gui.views.base.view import Chapter
from mdlgui.gui.widgets.fields import styled
from mdlgui.gui.widgets.text import NoteLabel


class ReportDialog(QDialog):
    """`written` has the title, the author, and the comments by their chapters' titles."""

    def __init__(self, parent: QWidget, chapters: Sequence[Chapter], written: Mapping[str, str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.written = dict(written)
        form = QFormLayout(self)
        self.lines = {name: QLineEdit(written.get(name, "")) for name in (TITLE, AUTHOR)}
        for name, line in self.lines.items():
            line.textChanged.connect(partial(self.written.__setitem__, name))
            form.addRow(f"&{name}", line)
        self.list, self.comment = QListWidget(), styled(QPlainTextEdit(tabChangesFocus=True), "field")
        for row, chapter in enumerate(chapters):
            self.list.addItem(chapter.title)
            self.list.item(row).setCheckState(
                Qt.CheckState.Checked if chapter.usual else Qt.CheckState.Unchecked
            )
        self.list.currentTextChanged.connect(self._show_comment)
        self.comment.textChanged.connect(self._keep_comment)
        self.list.setCurrentRow(next((row for row, chapter in enumerate(chapters) if chapter.usual), 0))
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        form.addRow("&Figures", self.list)
        form.addRow("&Comment", self.comment)
        form.addRow(
            NoteLabel("Figures are as now set in the window. What you write is kept in your notes.", "muted")
        )
        form.addRow(buttons)
        self.comment.setMaximumHeight(6 * self.fontMetrics().height())
        self.resize(QSize(540, 540).boundedTo(self.screen().availableSize() * 0.9))

    def ticked(self) -> set[str]:
        items = map(self.list.item, range(self.list.count()))
        return {item.text() for item in items if item.checkState() == Qt.CheckState.Checked}

    def _show_comment(self, title: str) -> None:
        self.comment.setPlaceholderText(f"What do you see in “{title}”? It is printed under the figure.")
        self.comment.setPlainText(self.written.get(title, ""))

    def _keep_comment(self) -> None:
        item, text = self.list.currentItem(), self.comment.toPlainText()
        self.written[item.text()] = text
        if text and self.comment.hasFocus():  # whoever comments on a figure wants it
            item.setCheckState(Qt.CheckState.Checked)
