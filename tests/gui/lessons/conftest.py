import pytest
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtWidgets import QLineEdit, QMessageBox

from mdlgui.gui.widgets.prose import Prose


class Student:
    """Uses a lesson through the widgets that are on screen."""

    def __init__(self, window):
        self.window, self.session, self.pane = window, window.session, window.lessons.pane
        self.player = self.pane.player

    def open(self, name):
        self.window.lessons.open(name)
        return self.wait()

    def open_file(self, path):
        self.window.shell.open_path(path)
        return self.wait()

    def go_on(self, times=1):
        for _ in range(times):
            assert self.pane.forward.isEnabled()
            self.pane.forward.click()
            self.wait()
        return self.facts

    def click(self, link):
        (prose, *_) = [
            prose for prose in self._texts() if f'href="{link}"' in prose.text().replace("&amp;", "&")
        ]
        prose.linkActivated.emit(link)
        return self.wait()

    def answer(self, text, position=-1):
        field = self.pane.fields[position]
        if field.question.kind == "choice":
            field.inputs[field.question.options.index(text)].click()
        elif isinstance(field.inputs[0], QLineEdit):
            field.inputs[0].setText(text)
        else:
            field.inputs[0].setPlainText(text)

    def command(self, name):
        action = self.window.findChild(QAction, name)
        assert action.isEnabled()
        action.trigger()
        self.wait()

    def wait(self):
        self.window.settle()
        self.window.settle()  # the live numbers follow the run
        return self.facts

    @property
    def facts(self):
        return self.player.scene.facts

    @property
    def figure(self):
        return self.player.scene.figure

    @property
    def dialog(self):
        return next((box for box in self.window.findChildren(QMessageBox) if box.isVisible()), None)

    @property
    def text(self):
        document = QTextDocument()
        document.setHtml(" ".join(prose.text() for prose in self._texts()))
        return " ".join(document.toPlainText().split())

    def _texts(self):
        return self.pane.area.widget().findChildren(Prose)


@pytest.fixture
def student(window):
    return Student(window)
