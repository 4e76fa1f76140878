"""Regularity is compression: five strings, the student's own, and their shortest known descriptions."""

import secrets
from functools import lru_cache, partial

import numpy as np
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QGridLayout, QLabel, QPlainTextEdit

from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations import regularity
from mdlgui.engine.demonstrations.regularity import COMPRESSORS, LONGEST, SIDE, ZOOM, Specimen, Viewpoint
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.lessons.lesson import FigureLesson, LessonPage, Steps
from mdlgui.gui.plotting.chart import Axis, Cells, Chart
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, small_button

TITLES = {
    "repeat": "00001, repeated",
    "coin": "Coin flips",
    "pi": "Digits of π",
    "e": "Digits of e",
    "mandelbrot": "Mandelbrot set",
    "own": "Your text",
}
LENGTHS = (60, 500, LONGEST)
WAYS = {"as text": "muted", "packed": "muted", **dict.fromkeys(COMPRESSORS, "train"), "program": "truth"}
MOST_WRITTEN = 100  # symbols that are written into their cells
SAMPLE_TEXT = "Type or paste anything here. It is only measured, and never run."
SEAHORSE_VALLEY = (-0.7436, 0.1318)


@lru_cache(maxsize=8)
def _mandelbrot(view: Viewpoint) -> Specimen:
    return regularity.mandelbrot(view, SILENT)


def _picture(title: str, text: str) -> Chart:
    values, hidden = regularity.picture(text), Axis(hidden=True, zooms=False)
    columns = values.shape[1]
    texts = [list(text[at : at + columns].ljust(columns)) for at in range(0, values.size, columns)]
    cells = Cells(values, limits=(-0.1, 1.0), texts=texts if len(text) <= MOST_WRITTEN else None)
    return Chart(title, hidden, Axis(hidden=True, zooms=False, inverted=True), [cells], square=True)


def regularity_page(
    chosen: str, length: int, flips: str, view: Viewpoint, own: str, monitor: Monitor
) -> LessonPage:
    specimens = {
        "repeat": regularity.repeated(length),
        "coin": regularity.quoted(flips[:length]),
        "pi": regularity.pi_digits(length),
        "e": regularity.e_digits(length),
        "mandelbrot": _mandelbrot(view),
        "own": regularity.typed(own),
    }
    sizes = {name: regularity.sizes(specimen) for name, specimen in specimens.items()}
    specimen, bits, title = specimens[chosen], sizes[chosen], TITLES[chosen]
    caption = f"{title}: {len(specimen.text):,} symbols"
    if chosen == "mandelbrot":
        caption += f", magnified ×{ZOOM**view.depth:,}. Click to zoom"
    amounts, colours = list(bits.values()), [WAYS[way] for way in bits]
    bars = named_bars(
        "Ways to write it down", "bits", list(bits), amounts, colours, [f"{n:,}" for n in amounts]
    )
    rows: list[list[Cell]] = [
        [TITLES[name], len(specimens[name].text), *map(found.get, WAYS)] for name, found in sizes.items()
    ]
    marked = frozenset(
        (row, 2 + list(WAYS).index(min(found, key=found.__getitem__)))
        for row, found in enumerate(sizes.values())
    )
    tips = [
        "",
        "",
        "8 bits per byte.",
        "log₂ K bits for each of K different symbols, whose list is not counted.",
    ]
    tips += ["The whole file, with its header."] * len(COMPRESSORS) + ["8 bits per character of Python."]
    sheet = Sheet(
        "Sizes in bits", ["string", "symbols", *(f"{w} (bits)" for w in WAYS)], rows, tips, {}, marked
    )
    packer = min(COMPRESSORS, key=bits.__getitem__)
    facts = {
        "name": chosen,
        "symbols": len(specimen.text),
        "packed": bits["packed"],
        "packer": packer,
        "compressed": bits[packer],
        "program": bits.get("program"),
        "source": specimen.program,
    }
    return LessonPage((_picture(caption, specimen.text), bars), (sheet,), "", facts)


class Regularity(FigureLesson):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        # From the system, as the flips of a seeded generator would have a short program after all.
        self._flips = f"{secrets.randbits(LONGEST):0{LONGEST}b}"
        self.view = Viewpoint()
        self.string = Choice(self.refresh, TITLES.items())
        self.length = Choice(self.refresh, [(n, f"{n:,}") for n in LENGTHS], "Of the first four strings.")
        self.add_control("String", self.string)
        self.add_control("Symbols", self.length)
        self._zoom_out = self.add_control("", small_button("Zoom out", partial(self._look, Viewpoint())))
        self.program, self.own = QPlainTextEdit(readOnly=True), QPlainTextEdit(SAMPLE_TEXT)
        self.program.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.column.addLayout(grid := QGridLayout())
        for place, (title, box) in enumerate(
            (("A &program that prints it", self.program), ("&Your text", self.own))
        ):
            box.setTabChangesFocus(True)
            box.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 14)
            grid.addWidget(caption := QLabel(title), 0, place)
            caption.setBuddy(box)
            grid.addWidget(box, 1, place)
            grid.setColumnStretch(place, 3 - place)
        self.own.textChanged.connect(partial(self._turn_to, "own"))
        self.page_widget.clicked.connect(self._clicked)
        self.page_widget.row_chosen.connect(lambda _, row: self.string.setCurrentIndex(row))
        self.page_widget.splitter.setSizes([7100, 2900])

    def work(self) -> Work:
        chosen, own = self.string.value, self.own.toPlainText()
        self.length.setEnabled(chosen not in ("mandelbrot", "own"))
        self._zoom_out.setVisible(chosen == "mandelbrot" and self.view.depth > 0)
        return partial(regularity_page, chosen, self.length.value, self._flips, self.view, own)

    def steps(self) -> Steps:
        return {"string": self._turn_to, "zoom": self._zoom, "type": self._type}

    def draw(self, page: Page) -> None:
        super().draw(page)
        self.program.setPlainText(str(page.facts["source"]) if isinstance(page, LessonPage) else "")
        if page.sheets:
            self.page_widget.table(0).show_row(self.string.currentIndex())

    def _turn_to(self, name: str, length: str = "") -> None:
        self.string.show_value(name)
        if length:
            self.length.show_value(int(length))
        self.refresh()

    def _type(self) -> None:
        self._turn_to("own")
        self.own.setFocus()
        self.own.selectAll()

    def _look(self, view: Viewpoint) -> None:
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
