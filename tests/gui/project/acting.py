"""What a user does with commands, files and questions."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMessageBox

Button = QMessageBox.StandardButton


def do(window, name):
    window.findChild(QAction, name).trigger()
    window.settle()


def box_of(window):
    return next((box for box in window.findChildren(QMessageBox) if box.isVisible()), None)


def answer(window, button):
    box = box_of(window)
    text = box.text()
    box.button(button).click()
    window.settle()
    return text


def opened(window, path):
    window.shell.open_path(path)
    window.settle()
