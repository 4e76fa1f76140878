"""MDL: not built yet."""

from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.monitor import Monitor


class TwoPart(Criterion):
    name = "mdl"
    title = "MDL"
    unit = "bits"
    formula = ""
    json_keys = {"bits": "total", "model_bits": "model", "data_bits": "data"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        return [Unavailable("Not built yet.")] * len(fitted.fits)
