"""The selection curve, or with two swept parameters the heatmap. A click selects a candidate."""

from itertools import combinations

from mdlgui.engine.analysis.overfitting import overfitting_text
from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.selection_curve import curve, heatmap, side_by_side
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import SHOW, Look
from mdlgui.gui.views.base.part import PartView
from mdlgui.gui.views.choose.leaderboard import has_leaderboard


def tuning_curves(results: Results, index: int) -> list[Parameter]:
    """The swept parameters of a candidate's grid that have enough values, in an order, to make a curve."""
    sweeps = results.sweeps[results.candidates[index].entry]
    return [
        parameter for parameter, values in sweeps.items() if parameter.kind != "choice" and len(values) > 2
    ]


def _along(look: Look) -> tuple[Parameter, ...]:
    """The parameters that the plot runs along. Beside a leaderboard a curve is read at a glance."""
    results = look.results
    swept = list(results.sweeps[results.candidates[look.index].entry])
    curves = tuning_curves(results, look.index) or swept
    if has_leaderboard(results) and not look.detailed:
        return tuple(curves[:1])
    options: dict[str, tuple[Parameter, ...]] = {
        f"heatmap of {first.label} and {second.label}": (first, second)
        for first, second in combinations(swept, 2)
    }
    options |= {f"curve along {parameter.label}": (parameter,) for parameter in swept}
    if len(results.sweeps) > 1 or not swept:
        options["the models side by side"] = ()
    usual = f"curve along {curves[0].label}" if curves and has_leaderboard(results) else ""
    return look.choice(SHOW, options, "Which parameters the plot runs along.", usual)


def curve_page(look: Look) -> Page:
    """The details are the true error, and every criterion's pick."""
    results, index, detailed, along = look.results, look.index, look.detailed, _along(look)
    text, hint = "", "Click to see another candidate." if len(results.candidates) > 1 else ""
    if len(along) == 2:
        chart = heatmap(results, index, along[0], along[1], detailed)
    elif along:
        chart = curve(results, index, along[0], detailed, look.pinned)
        if along[0].kind != "choice" and results.study.plan.count > 1:
            text = "The band is ± one standard error."
    else:
        chart = side_by_side(results, index, detailed)
    # Only the truth can show that the winner overfits, and the truth is drawn among the details.
    # Beside a leaderboard each kind is at its best, and to lose to another kind is no fault of tuning.
    suspect = detailed or (index != results.selected and not has_leaderboard(results))
    if results.stage != "validating" and suspect and (diagnosis := overfitting_text(results, index)):
        text, hint = diagnosis, ""
    return Page((chart,), text=text, hint=hint)


class CurveView(PartView):
    title = "Selection curve"
    page_of = staticmethod(curve_page)
    caption_lines = 2
