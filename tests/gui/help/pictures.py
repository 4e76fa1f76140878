"""Redraw the pictures of the README and the tutorial: `python -m tests.gui.help.pictures`."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QImage

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.gui.app import application
from mdlgui.gui.session import OPENING
from mdlgui.gui.theme import DARK, LIGHT, use_theme
from mdlgui.gui.views.inspect.tab import MistakesPart
from mdlgui.gui.window import Window

IMAGES = Path(__file__).parents[3] / "docs" / "images"


def settle(window):
    loop = QEventLoop()
    timer = QTimer(interval=200)
    timer.timeout.connect(lambda: window.session.runner.idle and loop.quit())
    timer.start()
    loop.exec()


def save(window, widget, name):
    settle(window)
    settle(window)  # the plots are laid out after they arrive
    widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888).save(str(IMAGES / f"{name}.png"))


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
        save(window, window.tabs, name)
    window.resize(1280, 720)
    window.tabs.show_named("choose")
    save(window, window, "selection")
    window.session.open(DataRef("builtin:diabetes"))
    save(window, window, "leaderboard")
    use_theme(DARK)
    network = ModelGrid.of("network", hidden="64", epochs="10")
    window.session.start(
        Experiment(DataRef("builtin:mnist"), models=(network,), cv="holdout:0.2", criteria=("cv",))
    )
    settle(window)
    window.tabs.turn_to(MistakesPart).list_cell("4", "9")
    save(window, window, "confusion")
    window.shell.close_guards.clear()
    window.close()
