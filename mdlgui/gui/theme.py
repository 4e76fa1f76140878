"""Light and dark themes. The first series colours are Okabe and Ito's, safe for colour-blind readers."""

from dataclasses import dataclass
from typing import TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QWidget

Colour: TypeAlias = str | int  # a role of Theme.roles, "#rrggbb", or the number of a series or class


@dataclass(frozen=True, eq=False)
class Theme:
    dark: bool
    window: str
    roles: dict[str, str]
    series: tuple[str, ...]

    def colour(self, colour: Colour, alpha: float = 1.0) -> QColor:
        if isinstance(colour, str):
            found = QColor(self.roles.get(colour, colour))
        else:
            found = QColor(self.series[colour % len(self.series)])
        found.setAlphaF(alpha)
        return found


def _theme(dark: bool, window: str, series: tuple[str, ...], **roles: str) -> Theme:
    meanings = {"train": series[0], "validation": series[1], "truth": series[2], "test": series[3]}
    return Theme(dark, window, roles | meanings | {"accent": series[0], "fit": series[1]}, series)


_MORE = ("#999933", "#882255", "#44aa99")
LIGHT = _theme(
    False,
    "#f1f2f4",
    ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", *_MORE),
    paper="#ffffff",
    ink="#1c1f23",
    muted="#5f6670",
    faint="#c9cdd3",
    problem="#b3261e",
    warning="#805500",
)
DARK = _theme(
    True,
    "#2b2e33",
    ("#56b4e9", "#f08a3c", "#2fc79b", "#e092bd", "#f0e442", "#7d8cff", "#bbbbbb", *_MORE),
    paper="#1c1e22",
    ink="#e7e9ec",
    muted="#a3aab4",
    faint="#4d525a",
    problem="#ff8a80",
    warning="#e8c15a",
)
THEMES = {"light": LIGHT, "dark": DARK}


def theme_of(widget: QWidget) -> Theme:
    return DARK if QApplication.palette(widget).window().color().lightness() < 128 else LIGHT


def system_theme() -> Theme:
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def use_theme(theme: Theme) -> None:
    """For the whole application. Plots and labels follow the palette."""
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.window).lighter(125 if theme.dark else 102), QColor(theme.window))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), "ink"),
        ((role.Base, role.ToolTipBase, role.HighlightedText), "paper"),
        ((role.Highlight, role.Link, role.LinkVisited, role.Accent), "accent"),
        ((role.PlaceholderText,), "muted"),
        ((role.AlternateBase,), theme.window),
    ):
        for item in roles:
            palette.setColor(item, theme.colour(colour))
    for item in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, item, theme.colour("muted", 0.6))
    QApplication.setPalette(palette)
