"""A rare class that the winner all but never finds.

Among 12 sick rows and 288 well ones, "everybody is well" is right 96% of the time. Counting errors rewards
that answer. Balanced accuracy, the mean of the classes' recalls, gives it 50%.
"""

from weakref import WeakKeyDictionary

import numpy as np

from mdlgui.engine.analysis.held_out import confusion_matrix, held_out
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check
from mdlgui.engine.fitting.accumulator import Scores
from mdlgui.engine.run.results import Results

RARE = 0.3  # of the commonest class's rows
FEWEST_ROWS = 5
HIGHEST_RECALL = 0.1
MOST_SPLITS = 2000

# The window asks after every edit. A run's Scores stay one object while criteria are added to it.
_known: WeakKeyDictionary[Scores, tuple[Check, ...]] = WeakKeyDictionary()


def unfound_class(results: Results) -> tuple[Check, ...]:
    if results.scores not in _known:
        _known[results.scores] = _unfound_class(results)
    return _known[results.scores]


def _unfound_class(results: Results) -> tuple[Check, ...]:
    data, plan, index = results.data, results.study.plan, results.selected
    if not data.classes or results.score.name in ("balanced-accuracy", "macro-f"):
        return ()
    sizes = np.bincount(data.y, minlength=len(data.classes))
    rare = (sizes >= FEWEST_ROWS) & (sizes <= RARE * sizes.max())
    kept = results.records[index].held_out is not None
    quick = plan.count <= MOST_SPLITS or plan.leaves_one_out
    if not (rare.any() and kept and quick) or (pooled := held_out(results, index)) is None:
        return ()
    matrix = confusion_matrix(data.y[pooled.rows], pooled.outputs.argmax(axis=1), len(sizes))
    found, tried = matrix.diagonal(), matrix.sum(axis=1)
    missed = np.flatnonzero(rare & (tried > 0) & (found <= HIGHEST_RECALL * tried))
    if not len(missed):
        return ()
    label = missed[sizes[missed].argmax()]
    message = (
        f"The winner finds {found[label]:,} of the {tried[label]:,} held-out '{data.classes[label]}' rows, "
        f"which its {results.score.title} hides because they are rare."
    )
    return (
        Check(
            "imbalance",
            data.target,
            message,
            (Mend("Use balanced accuracy", {"score": "balanced-accuracy"}),),
        ),
    )
