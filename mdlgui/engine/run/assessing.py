"""Applying the criteria other than cross-validation to the fits of a run."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.criteria.compression import COMPRESSION
from mdlgui.engine.criteria.criterion import ON_REQUEST, Assessment, FittedGrid, Unavailable, is_on_request
from mdlgui.engine.data.class_names import with_class_names
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps.step import TargetStep

OVERFLOW = Unavailable("The numbers of this fit are too large to compute with.")

# The Experiment's fields that change no fit, and the criteria that read them.
SETTINGS: dict[str, tuple[str, ...]] = {
    "class_names": (),
    "bits_per_weight": ("textbook",),
    "textbook_form": ("textbook",),
    "textbook_ridge": ("textbook",),
    "asymptotic_prior": ("asymptotic",),
    "prior": ("evidence", "asymptotic"),
}


def assess(
    results: Results,
    monitor: Monitor,
    publish: Callable[[Results], None] | None = None,
    requested: Sequence[str] | None = None,
) -> Results:
    """Add the `requested` criteria, or else those that the Experiment names, or else the cheap ones.

    Where validation has chosen, the kinds of model are then compared by COMPRESSION too.
    """
    named = results.experiment.criteria if requested is None else requested
    wanted = [criterion for name, criterion in CRITERIA.items() if named is None or name in named]
    grids = _fitted_grids(results, monitor) if wanted else []
    # Without validation the two-part code does the choosing, whatever it costs.
    needed = "mdl" if results.experiment.cv == "none" and len(results.candidates) > 1 else None
    compares = (named is None or COMPRESSION in named) and results.chosen_by == "cv"
    # Under auto that comparison is the prequential code, which need not be counted for every candidate too.
    spared = "prequential" if compares and results.automatic else None
    published, share = -math.inf, 0.2 if compares else 1.0
    for step, criterion in enumerate(wanted):
        if publish is not None and time.perf_counter() - published > 0.1:
            publish(results)
            published = time.perf_counter()
        part = monitor.part(share * step / len(wanted), share * (step + 1) / len(wanted), criterion.title)
        answers: dict[int, Assessment | Unavailable] = {}
        for done, (indices, fitted) in enumerate(grids):
            own = part.part(done / len(grids), (done + 1) / len(grids))
            own.advance(0)
            if (
                named is not None
                or criterion.name == needed
                or (criterion.name != spared and criterion.cheap(fitted))
            ):
                answers.update(zip(indices, map(_finite, criterion.assess(fitted, own)), strict=True))
            else:
                answers.update(dict.fromkeys(indices, ON_REQUEST))
        column = criterion.across_grids(
            [answers.get(at) or Unavailable(results.failures[at]) for at in range(len(results.candidates))]
        )
        results = replace(results, assessments=results.assessments | {criterion.name: tuple(column)})
    if compares:
        from mdlgui.engine.run.compressing import compress

        results = compress(results, monitor.part(share, 1), publish)
    return results


def with_settings(experiment: Experiment, other: Experiment) -> Experiment:
    """With the criteria's SETTINGS taken from `other`."""
    return replace(experiment, **{field: getattr(other, field) for field in SETTINGS})


def reassess(results: Results, settings: Experiment, monitor: Monitor) -> Results:
    """Under other SETTINGS, with no training. A criterion that was never computed stays so."""
    changed = [field for field in SETTINGS if getattr(settings, field) != getattr(results.experiment, field)]
    if "class_names" in changed:  # new Scores, so that nothing kept under the old names is used again
        named = with_class_names(results.data, settings.class_names)
        results = replace(results, data=named, records=replace(results.records))
    stale = [
        name
        for field in changed
        for name in SETTINGS[field]
        if any(not is_on_request(answer) for answer in results.assessments.get(name, ()))
    ]
    return assess(
        replace(results, experiment=with_settings(results.experiment, settings)), monitor, None, stale
    )


def _finite(answer: Assessment | Unavailable) -> Assessment | Unavailable:
    return OVERFLOW if isinstance(answer, Assessment) and not math.isfinite(answer.total) else answer


def fitted_grid(results: Results, indices: Sequence[int], monitor: Monitor) -> FittedGrid:
    """For candidates of one grid that have a fit."""
    return FittedGrid(
        results.experiment,
        results.data,
        results.family(indices[0]),
        [results.candidates[index].params for index in indices],
        [fit for index in indices if (fit := results.fits[index])],
        monitor.quiet(),
    )


def _fitted_grids(results: Results, monitor: Monitor) -> list[tuple[list[int], FittedGrid]]:
    grids: dict[tuple[int, TargetStep | None], list[int]] = {}
    for index, (candidate, fit) in enumerate(zip(results.candidates, results.fits, strict=True)):
        if fit is not None:
            grids.setdefault((candidate.entry, fit.target_step), []).append(index)
    return [(indices, fitted_grid(results, indices, monitor)) for indices in grids.values()]
