"""The out-of-bag score: each row is predicted by those members of an ensemble that never saw it.

It estimates the score on new rows, as cross-validation does, from the one fit to all rows. It treats the
rows as independent, so it knows nothing of groups or of an order in time.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol, runtime_checkable

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.fitting.cross_validation import Job
from mdlgui.engine.fitting.pipeline import Pipeline

EXPLANATION = (
    "Each row is predicted by the trees whose resamples left it out. It plays no part in any choice. It "
    "flatters a model if the rows come in groups or in time order, or if the inputs were selected."
)


class OutOfBag(NamedTuple):
    """The training `rows` that at least one member left out, and those members' mean `outputs` for them."""

    rows: Array
    outputs: Array


@runtime_checkable
class HasOutOfBag(Protocol):
    """A family whose models are made of members that were trained on resamples."""

    def out_of_bag(self, models: Sequence[Any], x: Array, monitor: Monitor) -> Iterator[tuple[int, OutOfBag]]:
        """(place in `models`, its predictions), for models from one `fit_path` on the prepared rows `x`."""


def out_of_bag_scores(job: Job, fits: dict[int, Pipeline], monitor: Monitor) -> dict[int, float]:
    """For fits to all the Job's rows, under their own keys. Empty for a family that has no such score."""
    if not isinstance(job.family, HasOutOfBag):
        return {}
    alike: dict[int, list[int]] = {}
    for key, fit in fits.items():
        alike.setdefault(id(fit.preparation), []).append(key)
    scores = {}
    for keys in alike.values():
        first = fits[keys[0]]
        x = first.preparation.transform(job.data.x)
        for position, (rows, outputs) in job.family.out_of_bag([fits[key].model for key in keys], x, monitor):
            if len(rows):
                scores[keys[position]] = float(
                    job.score.value(job.statistics(job.data.y[rows], first.to_file_units(outputs)[None]))[0]
                )
    return scores
