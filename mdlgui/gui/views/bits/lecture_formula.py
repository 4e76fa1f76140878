"""The lecture's formula, M·B + Σ(t − y)², beside the same sum with the errors turned into bits.

Under Gaussian noise of the likeliest σ² = SSE / N, N targets that were recorded in steps of δ take

    (N/2) log₂(2πe · SSE / (N δ²))

bits. So halving the squared errors saves N/2 bits, however small they were, and whatever their unit.
"""

import math

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import significant
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.line_up import along_sweep
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.view import View
from mdlgui.gui.views.bits.criterion_view import LineUpPage, criterion_sheet, part_values, trade_off, why_none
from mdlgui.gui.widgets.fields import Choice, Number, check_box

NAME = "textbook"
FORMS = {"count": "M·B", "l1": "B·‖w‖₁", "l2": "B·‖w‖₂²"}
PRICES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64)


def errors_in_bits(results: Results, squared_errors: Array) -> Array:
    """An exact fit takes none."""
    rows, step = results.data.rows, Alphabet.of(results.data.y, 0).cell
    return np.asarray(
        rows / 2 * np.log2(np.maximum(2 * math.pi * math.e * squared_errors / rows / step**2, 1))
    )


def formula_page(results: Results, index: int, monitor: Monitor) -> Page:
    if NAME not in results.choice:
        return Page(text=why_none(results, NAME, index))
    price, errors = (part_values(results, NAME, part) for part in ("model", "data"))
    form, line = FORMS[results.experiment.textbook_form], along_sweep(results, index, price + errors)
    columns = [
        ("total", CRITERIA[NAME].formula, price + errors),
        ("model", f"{form}, the price of the weights.", price),
        ("data", "The squared errors, or for classes −log₂ of the likelihood.", errors),
    ]

    def lowest(totals: Array) -> str:
        return results.label(int(line.indices[np.nanargmin(totals[line.indices])]))

    said = f"With B = {results.experiment.bits_per_weight:g} the formula picks {lowest(price + errors)}"
    if results.data.classes:
        charts = [trade_off(line, f"{form} + errors in bits", "bits", {"errors": errors, form: price})]
        text = f"{said}. With classes the errors are bits already."
    else:
        bits = errors_in_bits(results, errors)
        columns.append(("total in bits", "With the errors as (N/2) log₂(2πe · SSE / (N δ²)).", price + bits))
        charts = [
            trade_off(
                line, f"{form} + squared errors", "bits plus squared units", {"errors": errors, form: price}
            ),
            trade_off(line, f"{form} + errors in bits", "bits", {"errors": bits, form: price}),
        ]
        fall, saving = (
            float(np.nanmax(one[line.indices]) - np.nanmin(one[line.indices])) for one in (errors, bits)
        )
        other = (
            "so does the sum in bits"
            if lowest(price + bits) == lowest(price + errors)
            else f"the sum in bits picks {lowest(price + bits)}"
        )
        text = (
            f"{said}, and {other}. Errors must be turned into bits before they can be added to bits: here "
            f"the squared errors fall by {significant(fall)}, which is worth {significant(saving)} bits."
        )
    return LineUpPage(tuple(charts), (criterion_sheet(results, NAME, columns),), text, (line,) * len(charts))


class FormulaControls:
    """Adds the formula's settings to a view's controls."""

    def __init__(self, view: View) -> None:
        self.session = session = view.session
        self.form = Choice(
            lambda form: session.apply(textbook_form=form), FORMS.items(), "The price of M weights w."
        )
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, len(PRICES) - 1)
        self.slider.setPageStep(1)
        self.slider.setMinimumWidth(180)
        self.slider.valueChanged.connect(lambda at: session.apply(bits_per_weight=float(PRICES[at])))
        self.slider.sliderPressed.connect(session.begin_drag)
        self.slider.sliderReleased.connect(session.end_drag)
        self.bits = Number(
            lambda bits: session.apply(bits_per_weight=bits), 0.001, 1e6, "Bits per weight.", 3
        )
        self.bits.setAccessibleName("Bits per weight")
        self.ridge = check_box(
            "Add the ridge term",
            lambda on: session.apply(textbook_ridge=on),
            "Adds λ‖w‖², for the L2 λ, to the errors.",
        )
        controls = (("B", self.slider), ("", self.bits), ("Weights cost", self.form), ("", self.ridge))
        self.groups = [view.add_control(*pair) for pair in controls]
        session.edited.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        experiment = self.session.experiment
        self.form.show_value(experiment.textbook_form)
        self.bits.show_value(experiment.bits_per_weight)
        self.ridge.setChecked(experiment.textbook_ridge)
        with QSignalBlocker(self.slider):
            self.slider.setValue(int(np.searchsorted(PRICES, experiment.bits_per_weight)))
