"""Redraw the tutorial's pictures of the opening sample: `python -m tests.gui.help.pictures`."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage

from mdlgui.gui.app import application
from mdlgui.gui.session import OPENING
from mdlgui.gui.theme import LIGHT, use_theme
from mdlgui.gui.window import Window

IMAGES = Path(__file__).parents[3] / "docs" / "images"


def settle(window):
    loop = QEventLoop()
    timer = QTimer(interval=200)
    timer.timeout.connect(lambda: window.session.runner.idle and loop.quit())
    timer.start()
    loop.exec()


if __name__ == "__main__":
    application()
    use_theme(LIGHT)
    window = Window()
    window.session.begin(OPENING)
    window.resize(1120, 660)
    window.show()
    settle(window)
    for name in ("folds", "lengths", "evidence"):
        window.tabs.show_named(name)
        settle(window)
        settle(window)  # the plots are laid out after they arrive
        picture = window.tabs.grab().toImage()
        picture.convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"))
    window.shell.close_guards.clear()
    window.close()
