"""Running a Study: cross-validation first, then the fits to all rows, then the other criteria."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.notes import Note
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.fitting.cross_validation import measure
from mdlgui.engine.run.assessing import assess
from mdlgui.engine.run.finer_losses import with_finer_losses
from mdlgui.engine.run.luck import with_luck
from mdlgui.engine.run.results import Nested, Results
from mdlgui.engine.run.reuse import earlier_work
from mdlgui.engine.run.study import Study
from mdlgui.engine.run.validating import Evaluation
from mdlgui.engine.schemes import Plan, plan_of
from mdlgui.engine.schemes.forward import Forward
from mdlgui.engine.schemes.kfold import KFold, StratifiedKFold

TRAINING = 0.8  # of the progress bar; the criteria have the rest


def evaluate(
    study: Study,
    monitor: Monitor = SILENT,
    publish: Callable[[Results], None] | None = None,
    validation_only: bool = False,
    earlier: Iterable[Results] = (),
) -> Results:
    """`publish` receives partial Results on the way. `validation_only` ends at the stage "assessing".

    A candidate that one of the `earlier` runs has trained under the same conditions is not trained again.
    """
    share = TRAINING / (1 + (study.experiment.nested or 0))
    evaluation = Evaluation(study, publish, *earlier_work(study, earlier))
    results = evaluation.validate_and_fit(monitor.part(0, share))
    results = with_finer_losses(results, monitor.quiet())
    if validation_only:
        return results
    results = with_luck(results, monitor.quiet())
    if study.experiment.nested:
        if publish is not None:
            publish(results)
        results = replace(results, nested=_nested(study, monitor.part(share, TRAINING)))
    results = replace(assess(results, monitor.part(TRAINING, 1), publish), stage="done")
    return replace(
        results,
        warnings=(*results.warnings, *(Note("choice", None, text) for text in _doubts_about_choice(results))),
    )


def _doubts_about_choice(results: Results) -> list[str]:
    if (name := results.chosen_by) is None:
        alone = len(results.candidates) == 1
        return (
            [] if alone else ["No criterion could choose among these candidates, so the simplest is shown."]
        )
    unscored = [] if name == "cv" else np.flatnonzero(np.isnan(results.totals(name))).tolist()
    if not (passed_over := [index for index in unscored if index not in results.failures]):
        return []
    more = f" and {len(passed_over) - 1:,} more" if len(passed_over) > 1 else ""
    return [
        f"{CRITERIA[name].title} has no value for {results.label(passed_over[0])}{more}, so it chose among "
        "the other candidates. Cross-validation compares them all."
    ]


def outer_plan(study: Study) -> Plan:
    """The outer folds of nested cross-validation; stratified where every class is large enough.

    They go forward in time, or keep groups whole, if the inner splits do.
    """
    experiment, data, folds = study.experiment, study.data, study.experiment.nested or 0
    if study.plan.scheme.name == Forward.name:
        return plan_of(Forward(), folds, study.plan.rows, experiment.seed)
    counts = np.bincount(data.y) if data.classes else np.zeros(1)
    scheme = StratifiedKFold() if data.classes and counts[counts > 0].min() >= folds else KFold()
    return plan_of(scheme, folds, study.plan.rows, experiment.seed, experiment.shuffle)


def _nested(study: Study, monitor: Monitor) -> Nested:
    """Repeat the whole selection inside each outer fold, and score its winner on rows it never saw."""
    experiment, data, outer = study.experiment, study.data, outer_plan(study)
    folds = outer.count
    inner = replace(experiment, nested=None, criteria=("cv",) if study.plan.count else experiment.criteria)
    all_statistics, winners = [], []
    for fold, split in enumerate(outer):
        part = monitor.part(fold / folds, (fold + 1) / folds, f"outer fold {fold + 1} of {folds}")
        part.advance(0)
        try:
            found = evaluate(Study.of(inner, data.take(split.train)), monitor.quiet())
        except InputError as error:
            raise InputError(
                f"Inside nested cross-validation: {error.message}", "validation", option=error.option
            ) from error
        fit = found.fits[found.selected]
        assert fit is not None
        all_statistics.append(
            measure(study.job([found.selected]), [fit], data.take(split.validation), monitor.quiet())[0][0]
        )
        winners.append(found.selected)
    scores = study.score.value(np.array(all_statistics))
    pooled = outer.tiny and not study.score.per_row
    overall = study.score.value(np.sum(all_statistics, axis=0)) if pooled else scores.mean()
    return Nested(float(overall), scores, tuple(winners))
