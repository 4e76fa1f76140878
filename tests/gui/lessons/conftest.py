import pytest
from PySide6.QtCore import QUrl


class Student:
    """Opens lessons and clicks the links that are on screen."""

    def __init__(self, window):
        self.window, self.session, self.desk = window, window.session, window.lessons.desk

    def open(self, name):
        self.window.lessons.open(name)
        return self.wait()

    def click(self, link):
        assert f'href="{link}"' in self.desk.reader.toHtml()
        self.desk.reader.anchorClicked.emit(QUrl(link))
        return self.wait()

    def wait(self):
        self.window.settle()
        return self.desk.facts

    @property
    def text(self):
        return " ".join(self.desk.reader.toPlainText().split())


@pytest.fixture
def student(window):
    return Student(window)
