"""The gallery: a card for each built-in lesson, and a list of those in the lessons folder."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QGridLayout,
    QLabel,
    QListWidget,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.builtin import resource
from mdlgui.files.lessons.labs import MARKDOWN
from mdlgui.files.project import SUFFIX
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.shell import Shell
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.widgets.text import NoteLabel

COLUMNS = 4
EXAMPLE = "example lab"


def lessons_in(folder: Path, _: Monitor) -> list[Path]:
    try:
        visible = [path for path in folder.iterdir() if path.name[0] != "."]
        return sorted(path for path in visible if path.suffix.lower() in (SUFFIX, MARKDOWN))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"The lessons folder {folder} cannot be read: {error.strerror}.") from None


class _LessonCard(QPushButton):
    """Its height follows its picture and its two texts, which wrap."""

    def __init__(self, name: str, heading: str, question: str) -> None:
        super().__init__()
        self.setAccessibleName(heading)
        self.setAccessibleDescription(question)
        self.setAutoDefault(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.MinimumExpanding)
        column = QVBoxLayout(self)
        column.setSpacing(SMALL_GAP)
        picture, self.heading, self._title = QLabel(), NoteLabel(heading, bold=True), heading
        pixels = QPixmap(str(resource("lessons", f"{name}.png")))
        pixels.setDevicePixelRatio(2)
        picture.setPixmap(pixels)
        for note in (picture, self.heading, NoteLabel(question, "muted")):
            note.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            note.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            column.addWidget(note)
        column.addStretch()

    def mark(self, done: bool) -> None:
        self.heading.say(f"{self._title}  ✓" if done else self._title)
        self.setAccessibleName(f"{self._title}, done" if done else self._title)


class Gallery(QDialog):
    """It scrolls where the screen is too small for it."""

    def __init__(
        self,
        shell: Shell,
        open_lesson: Callable[[str], None],
        open_example: Callable[[], None],
        open_file: Callable[[Path], None],
    ) -> None:
        super().__init__(shell.frame)
        self.runner, self.open_project = shell.session.runner, open_file
        self.setWindowTitle("Lessons")
        self.resize(shell.frame.size() * 0.85)
        offered: dict[str, tuple[str, str, Callable[[], None]]] = {
            name: (text.heading, text.question, partial(open_lesson, name))
            for name, text in lesson_texts().items()
        }
        offered[EXAMPLE] = ("An example lab", "Answer the questions, and hand it in.", open_example)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(page := QWidget())
        grid = QGridLayout(page)
        grid.setContentsMargins(0, 0, 0, 0)
        self.cards: dict[str, _LessonCard] = {}
        for position, (name, (heading, question, opening)) in enumerate(offered.items()):
            card = self.cards[name] = _LessonCard(name.replace(" ", "-"), heading, question)
            card.clicked.connect(partial(self._choose, opening))
            grid.addWidget(card, *divmod(position, COLUMNS))
        self.where, self.projects = NoteLabel(colour="muted"), QListWidget()
        self.projects.setAccessibleName("Your instructor's lessons")
        self.projects.setMaximumHeight(130)
        self.projects.itemClicked.connect(self._open_project)
        self.projects.itemActivated.connect(self._open_project)
        column = QVBoxLayout(self)
        column.addWidget(area, 1)
        column.addWidget(self.where)
        column.addWidget(self.projects)
        self._paths: list[Path] = []
        shell.closing.connect(self.close)

    def offer(self, folder: Path | None, is_done: Callable[[str], bool]) -> None:
        for name, card in self.cards.items():
            card.mark(is_done(name))
        self._list("", [])
        if folder is not None:
            self.runner.submit(
                "lessons folder",
                partial(lessons_in, folder),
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
