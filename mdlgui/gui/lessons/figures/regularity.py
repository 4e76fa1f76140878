"""Regularity is compression: five strings, the student's own, and their shortest known descriptions."""

import secrets
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QGridLayout, QLabel, QPlainTextEdit

from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.demonstrations import regularity
from mdlgui.engine.demonstrations.regularity import COMPRESSORS, LONGEST, SIDE, ZOOM, Specimen, Viewport
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage, Setters
from mdlgui.gui.plotting.chart import Axis, Cells, Chart
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, small_button, styled

TITLES = {
    "repeat": "00001, repeated",
    "coin": "Coin flips",
    "pi": "Digits of π",
    "e": "Digits of e",
    "mandelbrot": "Mandelbrot set",
    "own": "Your text",
}
LENGTHS = (60, 500, LONGEST)
WAYS: dict[str, str | int] = {
    "as text": "muted",
    "packed": "muted",
    **dict.fromkeys(COMPRESSORS, 0),
    "program": "total",
}
MOST_WRITTEN = 100  # symbols that are written into their cells
SAMPLE_TEXT = "Type or paste anything here. It is only measured, and never run."
UNITS = "Packed, each of K different symbols takes log₂ K bits. A character of a program takes 8."
SEAHORSE_VALLEY = (-0.7436, 0.1318)


@lru_cache(maxsize=8)
def _mandelbrot(view: Viewport) -> Specimen:
    return regularity.mandelbrot(view, SILENT)


def _picture(title: str, text: str) -> Chart:
    values, hidden = regularity.picture(text), Axis(hidden=True, zooms=False)
    columns = values.shape[1]
    texts = [list(text[at : at + columns].ljust(columns)) for at in range(0, values.size, columns)]
    cells = Cells(values, limits=(-0.1, 1.0), texts=texts if len(text) <= MOST_WRITTEN else None)
    return Chart(title, hidden, Axis(hidden=True, zooms=False, inverted=True), [cells], square=True)


def regularity_page(
    chosen: str, length: int, flips: str, view: Viewport, own: str, monitor: Monitor
) -> LessonPage:
    makers: dict[str, Callable[[], Specimen]] = {
        "repeat": partial(regularity.repeated, length),
        "coin": partial(regularity.quoted, flips[:length]),
        "pi": partial(regularity.pi_digits, length),
        "e": partial(regularity.e_digits, length),
        "mandelbrot": partial(_mandelbrot, view),
        "own": partial(regularity.typed, own),
    }
    specimen, title = makers[chosen](), TITLES[chosen]
    bits = regularity.sizes(specimen)
    caption = f"{title}: {len(specimen.text):,} symbols"
    if chosen == "mandelbrot":
        caption += f", magnified ×{ZOOM**view.depth:,}. Click to zoom"
    longest = 1.3 * sorted(bits.values())[-2]  # or the text's bar would flatten the others
    texts = [f"{amount:,}{' →' if amount > longest else ''}" for amount in bits.values()]
    lengths = np.minimum(list(bits.values()), longest)
    bars = named_bars(
        "Ways to write it down", "bits", list(bits), lengths, [WAYS[way] for way in bits], texts
    )
    packer = min(COMPRESSORS, key=bits.__getitem__)
    facts: dict[str, str | int | float] = {
        "string": chosen,
        "symbols": len(specimen.text),
        "packed": bits["packed"],
        "packer": packer,
        "compressed": bits[packer],
        "program": bits.get("program", "none"),
        "source": specimen.program,
    }
    return LessonPage((_picture(caption, specimen.text), bars), text=UNITS, facts=facts)


class Regularity(LessonFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # From the system, as the flips of a seeded generator would have a short program after all.
        self._flips = f"{secrets.randbits(LONGEST):0{LONGEST}b}"
        self.view = Viewport()
        self.string = Choice(self.refresh, TITLES.items())
        self.length = Choice(self.refresh, [(n, f"{n:,}") for n in LENGTHS], "Of the first four strings.")
        self.length.show_value(LENGTHS[1])
        self.add_control("String", self.string)
        self._length = self.add_control("Symbols", self.length)
        self._zoom_out = self.add_control("", small_button("Zoom out", partial(self._look, Viewport())))
        self.program, self.own = QPlainTextEdit(readOnly=True), styled(QPlainTextEdit(SAMPLE_TEXT), "field")
        self.program.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.column.addLayout(grid := QGridLayout())
        for position, (title, box) in enumerate(
            (("A &program that prints it", self.program), ("&Your text", self.own))
        ):
            box.setTabChangesFocus(True)
            box.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 14)
            grid.addWidget(caption := QLabel(title), 0, position)
            caption.setBuddy(box)
            grid.addWidget(box, 1, position)
            grid.setColumnStretch(position, 3 - position)
        self.own.textChanged.connect(partial(self._turn_to, "own"))
        self.page_widget.clicked.connect(self._clicked)

    def work(self) -> Work:
        chosen, own = self.string.value, self.own.toPlainText()
        self._length.setVisible(chosen not in ("mandelbrot", "own"))
        self._zoom_out.setVisible(chosen == "mandelbrot" and self.view.depth > 0)
        return partial(regularity_page, chosen, self.length.value, self._flips, self.view, own)

    def setters(self) -> Setters:
        return {
            "string": lambda name: self._type() if name == "own" else self.string.choose(name),
            "symbols": lambda text: self.length.choose(int(text)),
            "zoom": lambda _: self._zoom(),
        }

    def draw(self, page: Page) -> None:
        super().draw(page)
        self.program.setPlainText(str(page.facts["source"]) if isinstance(page, LessonPage) else "")

    def _turn_to(self, name: str) -> None:
        self.string.show_value(name)
        self.refresh()

    def _type(self) -> None:
        self._turn_to("own")
        self.own.setFocus()
        self.own.selectAll()

    def _look(self, view: Viewport) -> None:
        self.view = view
        self._turn_to("mandelbrot")

    def _zoom(self) -> None:
        """Towards a place with detail at every scale, unless the student has gone elsewhere."""
        pixel = np.array(SEAHORSE_VALLEY) * self.view.scale - (self.view.left, self.view.bottom)
        inside = ((pixel >= 0) & (pixel < SIDE)).all()
        self._look(self.view.towards(*(map(round, pixel) if inside else (SIDE // 2, SIDE // 2))))

    def _clicked(self, chart: int, x: float, y: float) -> None:
        if chart == 0 and self.string.value == "mandelbrot" and 0 <= min(x, y) <= max(x, y) < SIDE:
            self._look(self.view.towards(round(x), round(y)))
