"""Every colour and size of the window, in a light and a dark theme.

`resources/style.qss` says which widget gets which. Blue, orange and green come from Okabe and Ito's palette.
"""

from dataclasses import dataclass
from functools import cache
from string import Template
from typing import TypeAlias

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication, QWidget

from mdlgui.files.builtin import resource

TYPEFACE = "Inter"
TEXT_PIXELS = 13.3
TYPE_SCALE = {"small": 0.9, "headline": 1.5}  # times the text's size
GAP = 10  # pixels between cards, and inside their edges
SMALL_GAP = 5  # between the rows of a card
PANEL_WIDTH = 284
PANE_WIDTH = 360  # of the notes and the lesson
WINDOW_SIZE = (1440, 860)  # on a screen that has the room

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
    meanings = {"fit": roles["ink"], "truth": roles["muted"], "no_model": roles["muted"]}
    # Each part of a message has the colour of what it describes: the curve, and the dots.
    meanings |= {"model": meanings["fit"], "data": roles["train"], "total": series[1]}
    return Theme(dark, window, roles | meanings, series)


# Up to ten classes. The colours are far apart under deuteranopia too, where lightness does the work.
# None is the blue of training rows or the orange of held-out ones.
_ON_WHITE = "#7b4fb0 #009e73 #c9a400 #552222 #ffaacc #445500 #bbbb88 #004444 #00ccee #cc5555"
_ON_BLACK = "#b48cf2 #1fa583 #f0e442 #ffcccc #777722 #aaff99 #ff6677 #aa3388 #00ffff #995555"
LIGHT = _theme(
    False,
    "#f4f6f9",
    tuple(_ON_WHITE.split()),
    train="#0072b2",
    validation="#d55e00",
    test="#882255",
    paper="#ffffff",
    ink="#1b2330",
    muted="#5d687a",
    disabled="#9aa3b1",
    faint="#c9d0da",
    line="#dfe4eb",
    grid="#eef1f5",
    accent="#0b66b3",
    tint="#e8f1fa",
    selection="#d3e5f7",
    problem="#b3261e",
    warning="#805500",
    warning_tint="#fff6df",
    warning_line="#ecc977",
)
DARK = _theme(
    True,
    "#14171c",
    tuple(_ON_BLACK.split()),
    train="#56b4e9",
    validation="#f08a3c",
    test="#f8cfe6",
    paper="#1e2229",
    ink="#e7eaef",
    muted="#9fa9b8",
    disabled="#666f7c",
    faint="#48505c",
    line="#323842",
    grid="#292e37",
    accent="#6cb8f0",
    tint="#213344",
    selection="#27445f",
    problem="#ff8a80",
    warning="#e8c15a",
    warning_tint="#332c18",
    warning_line="#6b5a25",
)
THEMES = {"light": LIGHT, "dark": DARK}


def theme_of(widget: QWidget) -> Theme:
    return DARK if QApplication.palette(widget).window().color().lightness() < 128 else LIGHT


def system_theme() -> Theme:
    return DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


@cache
def text_font() -> QFont:
    """At the usual size, or the system's if that is larger. One typeface gives one layout everywhere."""
    for weight in ("Regular", "Bold"):
        QFontDatabase.addApplicationFontFromData(resource("fonts", f"{TYPEFACE}-{weight}.otf").read_bytes())
    usual = TEXT_PIXELS * 72 / QApplication.primaryScreen().logicalDotsPerInch()
    font = QFont(TYPEFACE)
    font.setPointSizeF(max(round(usual), QApplication.font().pointSizeF()))
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return font


def magnification() -> float:
    """How much larger than usual the text and the lines are now."""
    usual = text_font().pointSizeF()
    return QApplication.font().pointSizeF() / usual


def use_theme(theme: Theme, magnified: float | None = None) -> None:
    """For the whole application. The text keeps its size unless it is to be `magnified`.

    Never clear the style sheet: Qt then remembers widgets that die, and crashes at the next change of theme.
    """
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    font = QFont(text_font())
    font.setPointSizeF(font.pointSizeF() * (magnified or magnification()))
    sheet = _style_sheet(theme, font.pointSizeF())
    if sheet != app.styleSheet():
        app.setFont(font)
        app.setPalette(_palette(theme))
        app.setStyleSheet(sheet)


def _style_sheet(theme: Theme, points: float) -> str:
    sizes = {name: f"{points * factor:.1f}pt" for name, factor in TYPE_SCALE.items()}
    sheet = Template(resource("style.qss").read_text("utf-8")).substitute(
        theme.roles | sizes,
        gap=f"{GAP}px",
        icons=resource("icons").as_posix(),
        name="dark" if theme.dark else "light",
    )
    tones = [f'QLabel[tone="{role}"] {{ color: {colour}; }}' for role, colour in theme.roles.items()]
    return "\n".join([sheet, *tones])


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(theme.colour("paper"), QColor(theme.window))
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
        palette.setColor(QPalette.ColorGroup.Disabled, item, theme.colour("disabled"))
    return palette
