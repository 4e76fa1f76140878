"""The toolbar: the commands that most work needs, as buttons."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QToolBar, QToolButton, QWidget

from mdlgui.gui.shell import Shell
from mdlgui.gui.widgets.fields import row_of, styled
from mdlgui.gui.widgets.icons import IconButton


class Toolbar(QToolBar):
    """It repeats commands of the menus, which it finds by their object names."""

    def __init__(self, shell: Shell) -> None:
        super().__init__("Toolbar", movable=False)
        self.shell = shell
        self.buttons: dict[str, IconButton] = {}
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self._repeat("open", "Open…", "folder-open", "outlined")
        self._repeat("run", "Run", "play", "primary")
        self._repeat("stop", "Stop", "square")
        space = QWidget()
        space.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(space)
        self._repeat("lessons", "Lessons", "graduation-cap")
        self._repeat("notes", "Notes", "notebook-pen")
        self._repeat("present", "Present", "presentation")
        export = self._add(
            "export", IconButton("download", "Export", lambda: None, "ink"), "Export", "outlined"
        )
        export.setMenu(shell.menus["Export"])
        export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _repeat(self, name: str, text: str, icon: str, role: str = "") -> None:
        action = self.shell.frame.findChild(QAction, name)
        assert action is not None
        button = IconButton(icon, text, action.trigger, "paper" if role == "primary" else "ink")
        keys = action.shortcut().toString(action.shortcut().SequenceFormat.NativeText)
        button.setToolTip(f"{action.iconText()} ({keys})")
        button.setCheckable(action.isCheckable())
        button.setEnabled(action.isEnabled())
        action.enabledChanged.connect(button.setEnabled)
        action.toggled.connect(button.setChecked)
        self._add(name, button, text, role)

    def _add(self, name: str, button: IconButton, text: str, role: str) -> IconButton:
        button.show_text(f" {text}")
        self.buttons[name] = styled(button, role)
        holder = row_of(button)  # a toolbar would impose its own size of icon on a bare button
        holder.setFocusProxy(None)  # type: ignore[arg-type]
        self.addWidget(holder)
        return button
