"""One candidate as each split's training rows would have it, to show how much a fit varies."""

from itertools import islice

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.results import Results

MOST_FITS = 10
MOST_SECONDS = 0.15


def fold_fits(results: Results, index: int, monitor: Monitor) -> list[Pipeline]:
    """The fits to the first few splits; none if they would keep the user waiting."""
    job = results.job(index)
    count = min(job.plan.count, MOST_FITS)
    if job.data.rows > 20_000 or job.family.cost(shape_of(job.data), job.grid, count).seconds > MOST_SECONDS:
        return []
    fits = [
        job.fit(job.data.take(split.train), monitor.quiet(), number)[0]
        for number, split in enumerate(islice(job.plan, count))
    ]
    return [fit for fit in fits if isinstance(fit, Pipeline)]
