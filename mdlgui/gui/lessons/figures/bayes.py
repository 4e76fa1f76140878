"""Bayesian comparison: how three models share out their evidence among all possible data sets."""

from functools import partial

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.evidence_spread import LETTERS, MOST_CHANGES, POINTS, EvidenceSpread, spread
from mdlgui.gui.charts.bars import histogram
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage, Setters, setter
from mdlgui.gui.plotting.chart import Axis, Boxes, Cells, Chart, Mark, Points, Rule
from mdlgui.gui.session import Session
from mdlgui.gui.theme import Colour
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Choice, Entry, Number

COLOURS: tuple[Colour, ...] = (2, 3, "muted")  # after those of the two classes


def _word(labels: list[int]) -> str:
    return "".join(LETTERS[label] for label in labels)


def _evidence_chart(found: EvidenceSpread, position: int) -> Chart:
    count = len(found.labels)
    marks: list[Mark] = []
    for name, evidence, colour in zip(MOST_CHANGES, found.evidence, COLOURS, strict=True):
        marks += histogram(np.arange(count + 1) + 0.5, evidence, colour, name)
        marks.append(Points([position + 1], [evidence[position]], 10, colour=colour))
    marks.append(Rule(position + 1, movable=True, name="your data"))
    return Chart(
        f"The evidence for each of the {count} possible data sets",
        Axis("data set D, from tidy to jumbled", whole=True, limits=(-1, count + 2)),
        Axis("p(D | model)", limits=(0, 1.08 * found.evidence.max())),
        marks,
        lambda x, _: _word(found.labels[np.clip(round(x) - 1, 0, count - 1)].tolist()),
    )


def _rules_chart(found: EvidenceSpread, position: int) -> Chart:
    rows = found.labels[[position, *found.best[:, position]]]
    cells = Cells(rows, "classes", texts=[_word(row) for row in rows.tolist()], alpha=0.55)
    edges = np.arange(0.5, len(rows) - 1)
    gap = Boxes([-0.5], edges - 0.12, [POINTS - 0.5], edges + 0.12, colour="paper")
    return Chart(
        "Your data, and each model's best rule",
        Axis("point", ticks=[(at, str(at + 1)) for at in range(POINTS)], zooms=False),
        Axis(ticks=list(enumerate(("data", *MOST_CHANGES))), inverted=True, zooms=False),
        [cells, gap],
    )


def bayes_page(word: str, noise: float, evidence_shown: bool, _: Monitor) -> LessonPage:
    found = spread(noise)
    position = found.position_by(word)
    evidence, fit = found.evidence[:, position], found.fit[:, position]
    shares, names = evidence / evidence.sum(), list(MOST_CHANGES)
    numbers = np.column_stack([fit, evidence, shares, found.evidence.sum(axis=1)]).tolist()
    rows: list[list[Cell]] = [
        [name, most, int(found.rules[at]), *numbers[at]]
        for at, (name, most) in enumerate(MOST_CHANGES.items())
    ]
    header = [
        "model",
        "most changes",
        "rules",
        "best rule's fit",
        "evidence",
        "p(model | D)",
        "sum over all D",
    ]
    winner = int(evidence.argmax())
    sheet = Sheet("Evidence", header, rows, marked=frozenset({(winner, 0), (winner, 4)}))
    facts: dict[str, str | int | float] = {
        "labels": _word(found.labels[position].tolist()),
        "winner": names[winner],
        "noise": noise,
    }
    for name, at in (*zip(names, range(len(names)), strict=True), ("winner", winner)):
        facts[f"{name}.rules"], facts[f"{name}.fit"] = int(found.rules[at]), fit[at]
        facts[f"{name}.evidence"], facts[f"{name}.share"] = evidence[at], shares[at]
    if not evidence_shown:
        return LessonPage((_rules_chart(found, position),), facts=facts)
    return LessonPage((_evidence_chart(found, position), _rules_chart(found, position)), (sheet,), "", facts)


class Bayes(LessonFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.labels = Entry(self.refresh, f"{POINTS} letters, each A or B.")
        self.labels.show_value("AABBBAA")
        self.noise = Number(
            self.refresh, 0.01, 0.4, "The chance that a label disagrees with the rule.", 2, 0.01
        )
        self.noise.show_value(0.05)
        self.add_control("Your data", self.labels).setMaximumWidth(200)
        self.add_control("Chance of a wrong label", self.noise)
        self.view = Choice(self.refresh, [("evidence", "the evidence"), ("rules", "the rules alone")])
        self.add_control("Show", self.view)
        self.page_widget.plot(0).rule_moved.connect(self._move)
        self.page_widget.clicked.connect(self._clicked)
        self.page_widget.share_width((5, 3), ())
        self.page_widget.splitter.setSizes([7800, 2200])

    def work(self) -> Work:
        return partial(bayes_page, self.labels.text(), self.noise.value(), self.view.value == "evidence")

    def setters(self) -> Setters:
        return {"labels": self._label, "noise": setter(self.noise), "show": self.view.choose}

    def _label(self, word: str) -> None:
        self.labels.setText(word)
        self.refresh()

    def _move(self, x: float) -> None:
        labels = spread(self.noise.value()).labels
        self._label(_word(labels[np.clip(round(x) - 1, 0, len(labels) - 1)].tolist()))

    def _clicked(self, chart: int, x: float, _: float) -> None:
        if chart == 0 and self.view.value == "evidence":
            self._move(x)
        elif isinstance(self.page, LessonPage) and 0 <= round(x) < POINTS:
            letters = enumerate(str(self.page.facts["labels"]))
            self._label(_word([LETTERS.index(letter) ^ (at == round(x)) for at, letter in letters]))
