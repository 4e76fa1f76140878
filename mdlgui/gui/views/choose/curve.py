"""The selection curve, or with two swept parameters the heatmap. A click selects a candidate."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from mdlgui.engine.analysis.overfitting import overfitting_text
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.run.candidates import Candidate
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.selection_curve import CandidateMap, curve, heatmap, side_by_side
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.views.choose.leaderboard import has_leaderboard
from mdlgui.gui.widgets.fields import Choice


@dataclass(frozen=True, eq=False)
class CurvePage(Page):
    candidates: tuple[Candidate, ...] = ()
    positions: CandidateMap | None = None


def tuning_curves(results: Results, index: int) -> list[Parameter]:
    """The swept parameters of a candidate's grid that have enough values, in an order, to make a curve."""
    sweeps = results.sweeps[results.candidates[index].entry]
    return [
        parameter for parameter, values in sweeps.items() if parameter.kind != "choice" and len(values) > 2
    ]


def curve_page(
    results: Results,
    index: int,
    along: tuple[Parameter, ...],
    detailed: bool,
    pinned: Sequence[Results],
    monitor: Monitor,
) -> CurvePage:
    if len(along) == 2:
        positions = heatmap(results, index, along[0], along[1], detailed)
    else:
        positions = (
            curve(results, index, along[0], detailed, pinned)
            if along
            else side_by_side(results, index, detailed)
        )
    hint = "Click to see another candidate." if len(results.candidates) > 1 else ""
    text = ""
    if len(along) == 1 and along[0].kind != "choice" and results.study.plan.count > 1:
        text = "The band is ± one standard error."
    # Only the truth can show that the winner overfits, and the truth is drawn among the details.
    # Beside a leaderboard each kind is at its best, and to lose to another kind is no fault of tuning.
    suspect = detailed or (index != results.selected and not has_leaderboard(results))
    judged = results.stage != "validating" and suspect
    if judged and (diagnosis := overfitting_text(results, index)):
        text, hint = diagnosis, ""
    return CurvePage(
        (positions.chart,), text=text, hint=hint, candidates=results.candidates, positions=positions
    )


class CurveView(View):
    title = "Selection curve"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.along = Choice(self.refresh, tip="Which parameters the plot runs along.")
        self._control = self.add_control("Show", self.along)
        self.detailed = False  # with the true error, and every criterion's pick
        self._sweeps: list[Parameter] = []
        self.page_widget.note.reserve(2)
        self.page_widget.clicked.connect(self._pick)

    def plan(self, results: Results, index: int) -> Work:
        swept = list(results.sweeps[results.candidates[index].entry])
        options: list[tuple[tuple[Parameter, ...], str]] = [
            ((first, second), f"heatmap of {first.label} and {second.label}")
            for position, first in enumerate(swept)
            for second in swept[position + 1 :]
        ]
        options += [((parameter,), f"curve along {parameter.label}") for parameter in swept]
        if len(results.sweeps) > 1 or not swept:
            options.append(((), "the models side by side"))
        self.along.offer(options)
        if swept != self._sweeps:
            self._sweeps = swept
            # Beside a leaderboard a curve is read at a glance, and a heatmap is not.
            curves = tuning_curves(results, index) or swept
            self.along.show_value(tuple(curves[:1]) if has_leaderboard(results) else options[0][0])
        self._control.setVisible(len(options) > 1 and (self.detailed or not has_leaderboard(results)))
        return partial(curve_page, results, index, self.along.value, self.detailed, self.session.pinned)

    def _pick(self, _: int, x: float, y: float) -> None:
        page, results = self.page, self.session.results
        if (
            isinstance(page, CurvePage)
            and page.positions
            and results
            and page.candidates is results.candidates
        ):
            self.session.pick(page.positions.candidate_at(x, y))
