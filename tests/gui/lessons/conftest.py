import pytest
from PySide6.QtCore import QUrl


class Student:
    """Opens lessons and clicks the links that are on screen."""

    def __init__(self, window):
        self.window, self.session, self.pane = window, window.session, window.lessons.pane

    def open(self, name):
        self.window.lessons.open(name)
        return self.wait()

    def click(self, link):
        assert f'href="{link}"' in self.pane.reader.toHtml()
        self.pane.reader.anchorClicked.emit(QUrl(link))
        return self.wait()

    def wait(self):
        self.window.settle()
        return self.pane.facts

    @property
    def text(self):
        return " ".join(self.pane.reader.toPlainText().split())


@pytest.fixture
def student(window):
    return Student(window)
