"""Results with numbers chosen by hand, so that a test knows what every sentence about them must say."""

from dataclasses import replace

import numpy as np

from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import Experiment, ModelGrid
from mdlgui.engine.fitting.accumulator import Scores
from mdlgui.engine.run.candidates import list_candidates
from mdlgui.engine.run.records import CandidateResult, Records
from mdlgui.engine.run.results import Luck, Results

ROWS = 100
SPREAD = np.array([-0.04, -0.02, 0, 0.02, 0.04])


def hand_made(models, scores, close=(), score="error", guess=0.5, **fields):
    """`scores` has one for each candidate. Those in `close` are ahead of the others on some splits."""
    grids = tuple(ModelGrid(model) if isinstance(model, str) else model for model in models)
    classes = ("no", "yes") if score in ("error", "accuracy") else ()
    y = np.arange(ROWS) % 2 if classes else np.arange(float(ROWS))
    data = Dataset(np.zeros((ROWS, 1)), y, (Input("x"),), "t", np.arange(ROWS), classes)
    values, count = np.array(scores, float), len(scores)
    errors, guesses = np.full(count, 0.02), np.array([guess])
    level = np.isin(np.arange(count), close) * 0.4
    splits = values[:, None] + SPREAD * (1 - 10 * level[:, None])
    results = Results(
        experiment=Experiment(models=grids, cv="kfold:5", score=score),
        data=data,
        candidates=list_candidates(grids),
        stage="done",
        splits_done=5,
        records=Records(
            tuple(
                CandidateResult(own.mean(), value, 0.02, own)
                for value, own in zip(values, splits, strict=True)
            )
        ),
        baseline=Scores(guesses, guesses, errors[:1], guesses[:, None] + SPREAD),
        luck=Luck(0.0, 1.0, np.zeros(count), level, blocks=100),
    )
    return replace(results, **fields)
