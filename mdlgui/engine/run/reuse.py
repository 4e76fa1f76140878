"""Taking over the records of earlier runs, so that only new candidates are trained.

A record depends on its candidate's family and parameters, on the rows, on the splits, and on the scaling, the
score and the seed. It does not depend on the other candidates, or on the criteria, unless it lost a race.
"""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from mdlgui.engine.data.dataset import same_rows
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.assessing import with_settings
from mdlgui.engine.run.auto import planned_grids
from mdlgui.engine.run.candidates import Candidate
from mdlgui.engine.run.racing import raced_grids
from mdlgui.engine.run.records import CandidateResult
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import Study


def _conditions(experiment: Experiment) -> Experiment:
    """Without the options that change no record. So a new option is taken to matter."""
    return with_settings(
        replace(experiment, models=None, criteria=None, nested=None, positive=None, finish=()), Experiment()
    )


def _candidate_key(candidate: Candidate) -> Hashable:
    return candidate.family, frozenset(candidate.params.items())


def reusable(study: Study, earlier: Sequence[Results]) -> dict[int, CandidateResult]:
    """By the index of the study's candidate."""
    known: dict[Hashable, CandidateResult] = {}
    for run in earlier:
        same_conditions = _conditions(run.experiment) == _conditions(study.experiment)
        if run.stage != "validating" and same_conditions and same_rows(run.data, study.data):
            known.update(zip(map(_candidate_key, run.candidates), run.records.each, strict=True))
    found = {
        index: known[key] for index, key in enumerate(map(_candidate_key, study.candidates)) if key in known
    }
    same_race = any(planned_grids(run.experiment) == planned_grids(study.experiment) for run in earlier)
    raced = raced_grids(study) if same_race else []
    return {
        at: one for at, one in found.items() if not one.stopped_after or study.candidates[at].entry in raced
    }
