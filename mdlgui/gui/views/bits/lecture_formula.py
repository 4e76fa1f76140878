"""The lecture's formula, M·B + Σ(t − y)², beside the same sum with the errors turned into bits.

Under Gaussian noise of the likeliest σ² = SSE / N, N targets that were recorded in steps of δ take

    (N/2) log₂(2πe · SSE / (N δ²))

bits. So halving the squared errors saves N/2 bits, however small they were, and whatever their unit.
"""

import math

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import significant
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.run.results import Results
from mdlgui.gui.charts.line_up import along_sweep
from mdlgui.gui.plotting.page import Change, Control, Page
from mdlgui.gui.views.base.look import Look, edit, typed_number
from mdlgui.gui.views.bits.criteria import criterion_sheet, part_values, trade_off, why_none

NAME = "textbook"
FORMS = {"count": "M·B", "l1": "B·‖w‖₁", "l2": "B·‖w‖₂²"}
PRICES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64)


def errors_in_bits(results: Results, squared_errors: Array) -> Array:
    """An exact fit takes none."""
    rows, step = results.data.rows, Alphabet.of(results.data.y, 0).cell
    return np.asarray(
        rows / 2 * np.log2(np.maximum(2 * math.pi * math.e * squared_errors / rows / step**2, 1))
    )


def _offer_settings(look: Look) -> None:
    price, form = look.results.experiment.bits_per_weight, FORMS[look.results.experiment.textbook_form]
    names = {text: name for name, text in FORMS.items()}

    def charge(bits: float) -> Change:
        return edit(bits_per_weight=float(bits)) if 0 < bits <= 1e6 else {}

    look.ask(Control("slider", "B", price, charge, "Bits per weight.", PRICES))
    look.ask(Control("entry", "=", f"{price:g}", lambda text: charge(typed_number(text)), "Bits per weight."))
    tip = "The price of M weights w."
    look.ask(
        Control("choice", "Weights cost", form, lambda text: edit(textbook_form=names[text]), tip, [*names])
    )
    look.option_flag("Add the ridge term", "textbook_ridge", "Adds λ‖w‖², for the L2 λ, to the errors.")


def formula_page(look: Look) -> Page:
    results, index = look.results, look.index
    _offer_settings(look)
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
        """Of all candidates, though the picture has one sweep."""
        return results.label(int(np.nanargmin(totals)))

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
        text = f"{said}, and {other}. Errors must be turned into bits before they can be added to bits"
        worth = f"the squared errors fall by {significant(fall)}, which is worth {significant(saving)} bits"
        text += f": here {worth}." if fall else "."
    return Page(tuple(charts), (criterion_sheet(look, NAME, columns),), text)
