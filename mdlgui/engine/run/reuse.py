"""Taking over the records of earlier runs, so that only new candidates are trained.

A record depends on its candidate's family and parameters, on the rows, on the splits, and on the scaling, the
score and the seed. It does not depend on the other candidates, or on the criteria, unless it lost a race.
Under another score its fits still hold, and need only predict again.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from mdlgui.engine.data.dataset import same_rows
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.fitting.pipeline import Pipeline
from mdlgui.engine.run.assessing import with_settings
from mdlgui.engine.run.auto import planned_grids
from mdlgui.engine.run.candidates import Candidate
from mdlgui.engine.run.racing import raced_grids
from mdlgui.engine.run.records import CandidateResult
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import Study


def _conditions(experiment: Experiment) -> Experiment:
    """Without the options that change no fit. So a new option is taken to matter."""
    untrained = replace(experiment, models=None, auto_plan=None, finish=(), nested=None)
    return with_settings(replace(untrained, score=None, criteria=None, positive=None), Experiment())


def _candidate_key(candidate: Candidate) -> Hashable:
    return candidate.family, frozenset(candidate.params.items())


def earlier_work(
    study: Study, earlier: Iterable[Results]
) -> tuple[dict[int, CandidateResult], dict[int, Sequence[Pipeline | Failure]]]:
    """By the index of the study's candidate: the records that still hold, and else any `Job.trained`."""
    places = [(index, _candidate_key(candidate)) for index, candidate in enumerate(study.candidates)]
    records: dict[int, CandidateResult] = {}
    trained: dict[int, Sequence[Pipeline | Failure]] = {}
    for run in earlier:
        same_conditions = _conditions(run.experiment) == _conditions(study.experiment)
        if run.stage == "validating" or not (same_conditions and same_rows(run.data, study.data)):
            continue
        known = dict(zip(map(_candidate_key, run.candidates), run.records.each, strict=True))
        same_race = planned_grids(run.experiment) == planned_grids(study.experiment)
        raced = raced_grids(study) if same_race else []
        for index, record in ((index, known[key]) for index, key in places if key in known):
            lost_race_again = study.candidates[index].entry in raced
            if run.score == study.score and (not record.stopped_after or lost_race_again):
                records[index] = record
            elif len(record.split_fits) == study.plan.count and record.fit is not None:
                trained[index] = (*record.split_fits, record.fit)
            else:
                trained.setdefault(index, record.split_fits)
    return records, trained
