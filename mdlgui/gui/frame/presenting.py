"""For the back of a room: the full screen, large type and thick lines."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QWidget

from mdlgui.gui.shell import Shell
from mdlgui.gui.theme import PANEL_WIDTH, magnification, theme_of, use_theme

STEP = 1.1
SMALLEST, LARGEST = 0.8, 3.0
PRESENTED_HEIGHT = 580  # the type grows until the screen holds what so many pixels usually do


class Presenting(QObject):
    """The `panels` and the `furniture` make way for the plots and the lesson. The keys go on working."""

    def __init__(self, shell: Shell, panels: QWidget, furniture: list[QWidget]) -> None:
        super().__init__(shell.frame)
        self.frame, self.panels, self.furniture = shell.frame, panels, furniture
        self._before = (1.0, Qt.WindowState.WindowNoState, True)
        command = partial(shell.command, "View")
        self.action = command("&Present", "present", self._follow_action, "F11")
        self.action.setCheckable(True)
        command("Show or hide the p&anels", "panels", lambda: panels.setVisible(panels.isHidden()), "F9")
        command("&Larger text", "larger", lambda: self.magnify(magnification() * STEP), "Ctrl++ Ctrl+=")
        command("&Smaller text", "smaller", lambda: self.magnify(magnification() / STEP), "Ctrl+-")
        command("&Usual text", "usual size", partial(self.magnify, 1), "Ctrl+0")
        shell.closing.connect(self.leave)  # before the layout is remembered

    def magnify(self, factor: float) -> None:
        factor = min(max(factor, SMALLEST), LARGEST)
        use_theme(theme_of(self.frame), factor)
        self.panels.setMinimumWidth(round(PANEL_WIDTH * factor))

    def leave(self) -> None:
        if self.action.isChecked():
            self.action.trigger()

    def _follow_action(self) -> None:
        frame = self.frame
        for widget in self.furniture:
            widget.setHidden(self.action.isChecked())
        if self.action.isChecked():
            self._before = (magnification(), frame.windowState(), self.panels.isHidden())
            self.panels.hide()
            self.magnify(max(frame.screen().size().height() / PRESENTED_HEIGHT, STEP**3))
            frame.showFullScreen()
            return
        factor, state, panels_were_hidden = self._before
        self.magnify(factor)
        if not panels_were_hidden:
            self.panels.show()
        frame.setWindowState(state)
