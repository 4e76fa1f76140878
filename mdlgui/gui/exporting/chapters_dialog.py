"""The dialog in which to tick what goes into a report."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QVBoxLayout, QWidget

from mdlgui.gui.widgets.text import NoteLabel


class ChaptersDialog(QDialog):
    def __init__(self, parent: QWidget, chapters: Sequence[tuple[str, bool]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Report")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.list = QListWidget()
        self.list.setAccessibleName("Parts of the report")
        for row, (title, ticked) in enumerate(chapters):
            self.list.addItem(title)
            self.list.item(row).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Save | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.addWidget(
            NoteLabel(
                "The verdict, your notes, the data and the method are always there. Add these, as now set:"
            )
        )
        layout.addWidget(self.list)
        layout.addWidget(buttons)
        self.resize(380, 470)

    def ticked(self) -> set[str]:
        items = map(self.list.item, range(self.list.count()))
        return {item.text() for item in items if item.checkState() == Qt.CheckState.Checked}
