"""Asking for a file, and telling the user something without blocking the window's work."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

Button = QMessageBox.StandardButton
MOST_LINES, MOST_CHARACTERS = 6, 400  # of the start of a long message
TEXT_WIDTH = 380  # pixels; a message box gives its text at least so many
DATA_FILES = (
    "All files (*);;Tables (*.csv *.tsv *.tab *.txt *.data *.dat *.arff *.libsvm *.svm *.xlsx *.xls *.ods "
    "*.json *.jsonl *.npy *.npz *.mat *.gz *.zip)"
)


def ask_to_open(parent: QWidget, title: str, kinds: str) -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, "", kinds)
    return Path(name) if name else None


def ask_to_save(parent: QWidget, title: str, suggestion: Path, kinds: str) -> Path | None:
    """A name that ends in one of the suffixes of `kinds`; without one, it gets the suggestion's."""
    while name := QFileDialog.getSaveFileName(parent, title, str(suggestion), kinds)[0]:
        if Path(name).suffix.lower() in re.findall(r"\*(\.\w+)", kinds):
            return Path(name)
        suggestion = Path(name + suggestion.suffix)
        if not os.path.exists(suggestion):  # or else ask again, as the dialog has not warned of this file
            return suggestion
    return None


def ask_for_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def _message_box(parent: QWidget | None, icon: QMessageBox.Icon, title: str, text: str) -> QMessageBox:
    """Of a text too tall for the screen it shows the start. All is under "Show Details", which scrolls."""
    box = QMessageBox(icon, title, text, parent=parent)
    metrics, screen = box.fontMetrics(), box.screen().availableSize()
    wrapped = metrics.boundingRect(QRect(0, 0, TEXT_WIDTH, 0), Qt.TextFlag.TextWrapAnywhere, text)
    if wrapped.height() > 0.7 * screen.height():
        start = "\n".join(text.splitlines()[:MOST_LINES])[:MOST_CHARACTERS]
        box.setText(f"{start.rstrip()} …")
        box.setDetailedText(text)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = _message_box(parent, QMessageBox.Icon.Information, title, text)
    box.setStandardButtons(Button.Ok)
    box.open()
    return box


def confirm(parent: QWidget, question: str, agree: str, answered: Callable[[bool], object]) -> None:
    """Ask before a step that may do harm. Enter and Escape both decline."""
    yes, cancel = Button.Yes, Button.Cancel
    box = _message_box(parent, QMessageBox.Icon.Question, "MDL Lab", question)
    box.setStandardButtons(yes | cancel)
    box.button(yes).setText(agree)
    box.setDefaultButton(cancel)
    box.finished.connect(lambda answer: answered(answer == yes))
    box.open()


def ask_about_loss(
    parent: QWidget, question: str, safe: str, lossy: str, answered: Callable[[int], None]
) -> None:
    """The answer is Save for the `safe` choice, Discard for the `lossy` one, or else Cancel."""
    box = _message_box(parent, QMessageBox.Icon.Question, "MDL Lab", question)
    box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
    box.button(Button.Save).setText(safe)
    box.button(Button.Discard).setText(lossy)
    box.setDefaultButton(Button.Save)
    box.finished.connect(answered)
    box.open()


def confirm_replacing(parent: QWidget, others: Iterable[Path], then: Callable[[], object]) -> None:
    """For the files that are written beside the one that the user named. Asks only if any exists."""
    existing = [path for path in others if os.path.lexists(path)]
    if not existing:
        then()
        return
    names = "\n".join(path.name for path in existing)
    question = f"Saving also replaces what is already in {existing[0].parent}:\n\n{names}"
    confirm(parent, question, "&Replace", lambda agreed: agreed and then())
