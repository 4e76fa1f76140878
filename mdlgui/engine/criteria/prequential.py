"""Prequential: not built yet."""

from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.monitor import Monitor


class Prequential(Criterion):
    name = "prequential"
    title = "Prequential"
    unit = "bits"
    formula = ""
    json_keys = {"prequential_bits": "total"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        return [Unavailable("Not built yet.")] * len(fitted.fits)
