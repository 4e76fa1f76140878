"""The gallery: a card for each lesson in the instructor's folder, and then for each built-in one."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QDialog, QGridLayout, QLabel, QPushButton, QScrollArea, QSizePolicy, QWidget

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.files.builtin import resource
from mdlgui.files.lessons.labs import MARKDOWN
from mdlgui.files.project import SUFFIX
from mdlgui.gui.shell import Shell
from mdlgui.gui.theme import GAP, SMALL_GAP
from mdlgui.gui.widgets.layouts import down
from mdlgui.gui.widgets.text import NoteLabel

COLUMNS = 4
LANE = "lessons folder"


def lessons_in(folder: Path, _: Monitor) -> list[Path]:
    try:
        visible = [path for path in folder.iterdir() if path.name[0] != "."]
        return sorted(path for path in visible if path.suffix.lower() in (SUFFIX, MARKDOWN))
    except FileNotFoundError:
        return []
    except OSError as error:
        raise InputError(f"The lessons folder {folder} cannot be read: {error.strerror}.") from None


class LessonCard(QPushButton):
    """Its height follows its texts, which wrap, and the picture of this `name` in resources/lessons/."""

    def __init__(self, opening: Callable[[], None], heading: str, question: str = "", name: str = "") -> None:
        super().__init__()
        self.opening = opening
        self.setAccessibleName(heading)
        self.setAccessibleDescription(question)
        self.setAutoDefault(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.MinimumExpanding)
        parts: list[QLabel] = [NoteLabel(heading, bold=True), NoteLabel(question, "muted")]
        if name:
            pixels = QPixmap(str(resource("lessons", f"{name}.png")))
            pixels.setDevicePixelRatio(2)
            parts.insert(0, QLabel(pixmap=pixels))
        for part in parts:
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        down(*parts, None, on=self, gap=SMALL_GAP).setContentsMargins(GAP, GAP, GAP, GAP)


class Gallery(QDialog):
    """It scrolls where the screen is too small for it."""

    def __init__(
        self, shell: Shell, cards: list[LessonCard], folder: Path | None, open_file: Callable[[Path], None]
    ) -> None:
        super().__init__(shell.frame)
        self.setWindowTitle("Lessons")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(shell.frame.size() * 0.85)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QScrollArea.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(page := QWidget())
        self._grids, self.where = down(on=page), NoteLabel(colour="muted")
        down(area, self.where, on=self, grows=area).setContentsMargins(GAP, GAP, GAP, GAP)
        self._put_first(cards)
        shell.closing.connect(self.close)

        def listed(paths: list[Path]) -> None:
            self._put_first(
                LessonCard(partial(open_file, path), path.stem, "From your instructor") for path in paths
            )
            self.where.say(f"Your instructor's lessons are taken from {folder}")

        if folder is not None:
            runner = shell.session.runner
            runner.submit(LANE, partial(lessons_in, folder), listed, lambda error: self.where.say(str(error)))
            self.finished.connect(lambda _: runner.cancel(LANE))

    def _put_first(self, cards: Iterable[LessonCard]) -> None:
        self._grids.insertLayout(0, grid := QGridLayout())
        for position, card in enumerate(cards):
            card.clicked.connect(self.accept)
            card.clicked.connect(lambda _=False, chosen=card: chosen.opening())
            grid.addWidget(card, *divmod(position, COLUMNS))
