"""The gallery: a card for each built-in lesson, and for each project in the lessons folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCommandLinkButton, QDialog, QGridLayout, QListWidget, QSizePolicy

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.project import is_project
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.shell import Shell
from mdlgui.gui.widgets.text import Note, menu_text

COLUMNS = 3
CARDS = """
QCommandLinkButton {background: palette(base); border: 1px solid palette(mid); border-radius: 5px}
QCommandLinkButton:hover, QCommandLinkButton:focus {border: 2px solid palette(highlight)}
"""


def projects_in(folder: Path, _: Monitor) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if is_project(path) and path.name[0] != ".")
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"The lessons folder {folder} cannot be read: {error.strerror}.") from None


class Gallery(QDialog):
    def __init__(
        self, shell: Shell, open_lesson: Callable[[str], None], open_project: Callable[[Path], None]
    ) -> None:
        super().__init__(shell.frame)
        self.runner, self.open_project = shell.session.runner, open_project
        self.setWindowTitle("Lessons")
        self.resize(1060, 440)
        self.setStyleSheet(CARDS)
        grid = QGridLayout(self)
        self.cards: dict[str, QCommandLinkButton] = {}
        for place, (name, text) in enumerate(lesson_texts().items()):
            card = self.cards[name] = QCommandLinkButton(menu_text(text.heading), text.question)
            card.setIcon(QIcon())
            card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            card.setMinimumHeight(5 * self.fontMetrics().height())
            card.setCursor(Qt.CursorShape.PointingHandCursor)
            card.clicked.connect(partial(self._choose, partial(open_lesson, name)))
            grid.addWidget(card, *divmod(place, COLUMNS))
        self.where, self.projects = Note(colour="muted"), QListWidget()
        self.projects.setAccessibleName("Your instructor's lessons")
        self.projects.setMaximumHeight(130)
        self.projects.itemClicked.connect(self._open_project)
        self.projects.itemActivated.connect(self._open_project)
        for widget in (self.where, self.projects):
            grid.addWidget(widget, grid.rowCount(), 0, 1, COLUMNS)
        self._paths: list[Path] = []
        shell.closing.connect(self.close)

    def offer(self, folder: Path | None) -> None:
        self._list("", [])
        if folder is not None:
            self.runner.submit(
                "lessons folder",
                partial(projects_in, folder),
                partial(self._listed, folder),
                lambda error: self.where.say(str(error)),
            )
        self.open()

    def _listed(self, folder: Path, paths: list[Path]) -> None:
        lead = "From your instructor, in" if paths else "An instructor's lessons appear here once they are in"
        self._list(f"{lead} {folder}", paths)

    def _list(self, remark: str, paths: list[Path]) -> None:
        self._paths = paths
        self.where.say(remark)
        self.projects.clear()
        self.projects.addItems([path.stem for path in paths])
        self.projects.setVisible(bool(paths))

    def _open_project(self) -> None:
        if self.isVisible():  # where one click activates, it is reported twice
            self._choose(partial(self.open_project, self._paths[self.projects.currentRow()]))

    def _choose(self, opening: Callable[[], None], _checked: bool = False) -> None:
        self.accept()
        opening()
