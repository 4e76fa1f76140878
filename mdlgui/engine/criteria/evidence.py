"""ln evidence: not built yet."""

from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.monitor import Monitor


class Evidence(Criterion):
    name = "evidence"
    title = "ln evidence"
    unit = ""
    formula = ""
    json_keys = {"log_evidence": "total"}

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        return [Unavailable("Not built yet.")] * len(fitted.fits)
