"""MDL proper: the length of a real two-part message, from which the targets can be decoded.

    L(model) + L(targets | model)

A complex model takes many bits to describe, and leaves few for the targets; a simple one the reverse. The
shortest total wins (Rissanen, 1978; Grünwald, The Minimum Description Length Principle, chapter 5). The
weights are rounded to the precision that pays best, among those that keep the fit: see
`coding/codecs/fidelity.py`.
"""

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable

CHEAP_SECONDS = 1.0


class TwoPart(Criterion):
    """An Assessment's parts are 'model' and 'data'; its details are the message's parts and 'precision'."""

    name = "mdl"
    title = "MDL"
    unit = "bits"
    formula = (
        "L(model) + L(targets | model): the length of a file that holds the model, with its weights rounded "
        "to the best precision that keeps the fit, and then every target exactly as recorded. "
        "Lower is better."
    )
    json_keys = {"bits": "total", "model_bits": "model", "data_bits": "data"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        from mdlgui.engine.coding.codecs.encoder import ModelEncoder
        from mdlgui.engine.coding.sender import Sender, model_and_data
        from mdlgui.engine.coding.two_part import two_part_lengths

        encoder = ModelEncoder(Sender(fitted.experiment, fitted.data), fitted.family, monitor.quiet())
        answers: list[Assessment | Unavailable] = []
        for length in two_part_lengths(encoder, fitted.grid, fitted.fits, monitor):
            if isinstance(length, InputError):
                answers.append(Unavailable(str(length)))
            else:
                parts, precision = length
                halves = model_and_data(parts)
                answers.append(Assessment(sum(halves.values()), halves, parts | {"precision": precision}))
        return answers

    def cheap(self, fitted: FittedGrid) -> bool:
        from mdlgui.engine.coding.codecs.encoder import two_part_seconds

        return two_part_seconds(fitted.data, fitted.fits) <= CHEAP_SECONDS
