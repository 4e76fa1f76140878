"""What is kept of a run that was stopped: the models that had finished."""

from dataclasses import replace

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.notes import Note
from mdlgui.engine.run.finer_losses import with_finer_losses
from mdlgui.engine.run.luck import with_luck
from mdlgui.engine.run.records import Records
from mdlgui.engine.run.results import Results


def lacks_models(results: Results) -> bool:
    return any(note.kind == "stopped" for note in results.warnings)


def finished_part(partial: Results, monitor: Monitor) -> Results:
    """Results as if only the grids that are done had been asked for. The criteria are still to come."""
    done, grids = partial.grids_done, partial.experiment.models
    assert done and grids
    count = sum(candidate.entry < done for candidate in partial.candidates)
    missed = dict.fromkeys(partial.family(index).title for index in range(count, len(partial.candidates)))
    note = Note("stopped", None, f"The run was stopped, so these are missing: {', '.join(missed)}.")
    results = replace(
        partial,
        experiment=replace(partial.experiment, models=grids[:done], nested=None),
        candidates=partial.candidates[:count],
        records=Records(partial.records.each[:count]),
        stage="assessing",
        splits_done=partial.study.plan.count,
        grids_done=None,
        warnings=(note, *partial.warnings) if missed else partial.warnings,
    )
    return with_luck(with_finer_losses(results, monitor, may_train=False), monitor, may_train=False)
