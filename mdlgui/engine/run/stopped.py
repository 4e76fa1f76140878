"""What is kept of a run that was stopped: the models that had finished."""

from dataclasses import replace
from typing import TypeVar

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.run.luck import with_luck
from mdlgui.engine.run.results import Results

T = TypeVar("T")
MISSING = "The run was stopped, so these are missing"


def lacks_models(results: Results) -> bool:
    return any(warning.startswith(MISSING) for warning in results.warnings)


def finished_part(partial: Results, monitor: Monitor) -> Results:
    """Results as if only the grids that are done had been asked for. The criteria are still to come."""
    done, grids = partial.grids_done, partial.experiment.models
    assert done and grids
    count = sum(candidate.entry < done for candidate in partial.candidates)

    def kept(by_candidate: dict[int, T]) -> dict[int, T]:
        return {index: value for index, value in by_candidate.items() if index < count}

    arrays = {name: values[:count] for name, values in vars(partial.scores).items() if values is not None}
    missed = dict.fromkeys(partial.family(index).title for index in range(count, len(partial.candidates)))
    note = [f"{MISSING}: {', '.join(missed)}."] if missed else []
    results = replace(
        partial,
        experiment=replace(partial.experiment, models=grids[:done], nested=None),
        candidates=partial.candidates[:count],
        stage="assessing",
        splits_done=partial.study.plan.count,
        grids_done=None,
        scores=replace(partial.scores, **arrays),
        fits=partial.fits[:count],
        test=partial.test[:count],
        true_error=partial.true_error[:count],
        held_out=partial.held_out[:count],
        test_outputs=kept(partial.test_outputs),
        first_split=kept(partial.first_split),
        failures=kept(partial.failures),
        cautions=kept(partial.cautions),
        warnings=(*note, *partial.warnings),
    )
    return with_luck(results, monitor, may_train=False)
