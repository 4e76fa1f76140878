"""The Compare tab: a ranking with box plots, paired tests between two models, and pinned runs."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton

from mdlgui.engine.analysis.comparison import compare, conclusion, ranking_sheet, splits_sheet, tests_sheet
from mdlgui.engine.analysis.contenders import Contender, is_pinned, line_up, run_tags, same_problem
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.boxes import box_chart, differences_chart
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.widgets.fields import Choice, check_box
from mdlgui.gui.widgets.text import menu_text, tooltip

SHOWN = ((False, "the best of each model"), (True, "the best candidates"))


@dataclass(frozen=True, eq=False)
class ComparePage(Page):
    field: tuple[Contender, ...] = ()
    pair: tuple[str, str] = ("", "")


def compare_page(
    results: Results,
    index: int,
    monitor: Monitor,
    pinned: tuple[Results, ...] = (),
    many: bool = False,
    pair: tuple[str, str] = ("", ""),
) -> Page:
    """`pair` holds the labels of A and B; the best stand in for those that are not in the field."""
    field = line_up(results, index, pinned, many)
    if len(field) < 2:
        return Page(text="Waiting for the first split…")
    named = {one.label: one for one in field}
    a = named.get(pair[0]) or next(one for one in field if one.label != pair[1])
    others = [one for one in field if one is not a]
    testable = (one for one in others if not isinstance(compare(a, one), str))
    b = named.get(pair[1]) or next(testable, others[0])
    charts, sheets = [box_chart(field, a, b)], [ranking_sheet(field)]
    if not isinstance(found := compare(a, b), str):
        charts.append(differences_chart(a, b))
        sheets += [tests_sheet(a, b, found), splits_sheet(a, b)]
    apart = [
        tag
        for run, tag in run_tags(results, pinned).items()
        if not (same_problem(results, run) and run.study.plan.count)
    ]
    left_out = (
        f" Left out for other data, another score or no validation: {'; '.join(apart)}." if apart else ""
    )
    return ComparePage(
        tuple(charts), tuple(sheets), conclusion(a, b) + left_out, tuple(field), (a.label, b.label)
    )


class CompareTab(View):
    title = "Compare"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pair, self._alone = ("", ""), False
        self.many = Choice(self.refresh, SHOWN, "The selected candidate and the baseline are always there.")
        self.a = Choice(partial(self._choose, 0), tip="The first model of the test.").narrow(17)
        self.b = Choice(partial(self._choose, 1), tip="The second model of the test.").narrow(17)
        self.by_split = check_box("By split", self.refresh, "List the scores behind the test.")
        self.pin, self.unpin = QPushButton("&Pin this run"), QPushButton("&Unpin")
        self.pin.setToolTip(tooltip("Keep these results, to compare them with those of other choices."))
        self.pin.clicked.connect(self._pin)
        self.pins = QMenu(self)
        self.unpin.setMenu(self.pins)
        for label, control in (
            ("Show", self.many),
            ("Test A", self.a),
            ("against B", self.b),
            ("", self.pin),
        ):
            self.add_control(label, control)
        self._unpinning, self._splitting = (
            self.add_control("", self.unpin),
            self.add_control("", self.by_split),
        )
        self._splitting.hide()
        self.page_widget.numbers.toggled.connect(self._splitting.setVisible)
        self.page_widget.splitter.setSizes([6000, 4000])
        self.page_widget.share_width(charts=(2, 1), sheets=(5, 3))
        self.page_widget.note.reserve(2)

    @staticmethod
    def unavailable(results: Results) -> str:
        return (
            "Models are compared on held-out rows: choose a validation scheme."
            if results.experiment.cv == "none"
            else ""
        )

    def plan(self, results: Results, index: int) -> Work:
        pinned = self.session.pinned
        self.pin.setEnabled(results.stage == "done" and not is_pinned(results, pinned))
        self._unpinning.setVisible(bool(pinned))
        self.pins.clear()
        tags = run_tags(results, pinned)
        for position, run in enumerate(pinned):
            tag = tags[run] if run in tags and run is not results else f"pin {position + 1}: this run"
            self.pins.addAction(menu_text(tag), partial(self._unpin, position))
        if (alone := len(results.sweeps) == 1 and len(tags) == 1) != self._alone:
            self._alone = alone
            self.many.show_value(alone)
        return partial(compare_page, results, index, pinned=pinned, many=self.many.value, pair=self._pair)

    def draw(self, page: Page) -> None:
        sheets = page.sheets[:0:-1] if self.by_split.isChecked() and len(page.sheets) > 1 else page.sheets[:2]
        super().draw(replace(page, sheets=sheets))
        shown = page if isinstance(page, ComparePage) else ComparePage()
        for choice, label in zip((self.a, self.b), shown.pair, strict=True):
            choice.offer((one.label, one.label) for one in shown.field)
            choice.show_value(label)

    def _choose(self, side: int, label: str) -> None:
        """Choosing the model that is on the other side swaps the two."""
        if isinstance(self.page, ComparePage):
            old, other = self.page.pair[side], self.page.pair[1 - side]
            other = old if other == label else other
            self._pair = (other, label) if side else (label, other)
            self.refresh()

    def _pin(self) -> None:
        if self.session.results is not None:
            self.session.set_pinned((*self.session.pinned, self.session.results))

    def _unpin(self, position: int) -> None:
        pinned = self.session.pinned
        self.session.set_pinned(pinned[:position] + pinned[position + 1 :])
