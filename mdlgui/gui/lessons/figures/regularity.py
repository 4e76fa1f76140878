"""Regularity is compression: five strings, the student's own, and their shortest known descriptions."""

import secrets
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QGridLayout, QLabel, QPlainTextEdit

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.demonstrations import regularity
from mdlgui.engine.demonstrations.regularity import COMPRESSORS, LONGEST, SIDE, ZOOM, Specimen, Viewport
from mdlgui.files.lessons.live_numbers import FactTable
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.lessons.figure import FigureSetting, LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Cells, Chart
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.widgets.fields import small_button, styled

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
# From the system, as the flips of a seeded generator would have a short program after all.
FLIPS = f"{secrets.randbits(LONGEST):0{LONGEST}b}"


def _picture(title: str, text: str) -> Chart:
    values, hidden = regularity.picture(text), Axis(hidden=True, zooms=False)
    columns = values.shape[1]
    texts = [list(text[at : at + columns].ljust(columns)) for at in range(0, values.size, columns)]
    cells = Cells(values, limits=(-0.1, 1.0), texts=texts if len(text) <= MOST_WRITTEN else None)
    return Chart(title, hidden, Axis(hidden=True, zooms=False, inverted=True), [cells], square=True)


def regularity_page(chosen: str, length: int, own: str, view: Viewport, _: Monitor) -> LessonPage:
    makers: dict[str, Callable[[], Specimen]] = {
        "repeat": partial(regularity.repeated, length),
        "coin": partial(regularity.quoted, FLIPS[:length]),
        "pi": partial(regularity.pi_digits, length),
        "e": partial(regularity.e_digits, length),
        "mandelbrot": partial(regularity.mandelbrot, view),
        "own": partial(regularity.typed, own),
    }
    specimen, title = makers[chosen](), TITLES[chosen]
    bits = regularity.sizes(specimen)
    caption = f"{title}: {len(specimen.text):,} symbols"
    if chosen == "mandelbrot":
        caption += f", magnified ×{ZOOM**view.depth:,}. Click to zoom"
    # The text, or a program that only quotes it, would flatten the other bars.
    longest = 1.3 * max(bits[way] for way in ("packed", *COMPRESSORS))
    texts = [f"{amount:,}{' →' if amount > longest else ''}" for amount in bits.values()]
    lengths = np.minimum(list(bits.values()), longest)
    bars = named_bars(
        "Ways to write it down", "bits", list(bits), lengths, [WAYS[way] for way in bits], texts
    )
    packer = min(COMPRESSORS, key=bits.__getitem__)
    facts: FactTable = {
        "symbols": len(specimen.text),
        "packed": bits["packed"],
        "packer": packer,
        "compressed": bits[packer],
        "program": bits.get("program", "none"),
        "source": specimen.program,
    }
    return LessonPage((_picture(caption, specimen.text), bars), text=UNITS, facts=facts)


class Regularity(LessonFigure):
    page_of = regularity_page

    def add_controls(self) -> None:
        self.view = Viewport()
        self.string = self.add_choice("string", "String", TITLES)
        self.add_choice("symbols", "Symbols", {length: f"{length:,}" for length in LENGTHS}).show_value(500)
        self.settings["zoom"] = FigureSetting(lambda _: self._zoom())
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
        self.own.textChanged.connect(lambda: self.string.show_value("own"))
        self.own.textChanged.connect(self.refresh)

    @property
    def values(self) -> dict[str, Any]:
        return super().values | {"own": self.own.toPlainText(), "view": self.view}

    def set(self, name: str, text: str) -> None:
        super().set(name, text)
        if (name, text) == ("string", "own"):
            self.own.setFocus()
            self.own.selectAll()

    def draw(self, page: Page) -> None:
        super().draw(page)
        self.offer("symbols", self.string.value not in ("mandelbrot", "own"))
        self._zoom_out.setVisible(self.string.value == "mandelbrot" and self.view.depth > 0)
        self.program.setPlainText(str(page.facts["source"]) if isinstance(page, LessonPage) else "")

    def _look(self, view: Viewport) -> None:
        self.view = view
        self.set("string", "mandelbrot")

    def _zoom(self) -> None:
        """Towards a place with detail at every scale, unless the student has gone elsewhere."""
        pixel = np.array(SEAHORSE_VALLEY) * self.view.scale - (self.view.left, self.view.bottom)
        inside = ((pixel >= 0) & (pixel < SIDE)).all()
        self._look(self.view.towards(*(map(round, pixel) if inside else (SIDE // 2, SIDE // 2))))

    def clicked(self, chart: int, x: float, y: float) -> None:
        if chart == 0 and self.string.value == "mandelbrot" and 0 <= min(x, y) <= max(x, y) < SIDE:
            self._look(self.view.towards(round(x), round(y)))
