"""The evidence of three classifiers for every data set that they could meet, summed exactly.

Seven fixed points on a line can be labelled in 128 ways. A model is a set of rules, all equally likely
beforehand, and each label disagrees with the rule with the chance `noise`.
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError

POINTS, LETTERS = 7, "AB"
MOST_CHANGES = {"simple": 1, "middling": 2, "complex": POINTS - 1}  # of class along the line, in a rule

_ALL = (np.arange(2**POINTS)[:, None] >> np.arange(POINTS)) & 1
_CHANGES = np.count_nonzero(np.diff(_ALL), axis=1)


@dataclass(frozen=True, eq=False)
class EvidenceSpread:
    """`labels` is (data sets, POINTS) of 0 and 1, in the order that the simpler models prefer.

    `rules` (models,) counts each model's rules. `evidence` is (models, data sets), and `best` holds, in the
    same shape, the row of `labels` that is the model's best-fitting rule, and `fit` its likelihood.
    """

    labels: Array
    rules: Array
    evidence: Array
    best: Array
    fit: Array

    def position_by(self, word: str) -> int:
        """The row of `labels` for a word such as AABBBAA."""
        labels = [LETTERS.find(letter) for letter in "".join(word.upper().split())]
        if len(labels) != POINTS or min(labels) < 0:
            raise InputError(f"Type {POINTS} letters, each A or B: one for each point.")
        return int((self.labels == labels).all(axis=1).argmax())


def spread(noise: float) -> EvidenceSpread:
    wrong = (_ALL[:, None] != _ALL).sum(axis=2)
    likelihood = noise**wrong * (1 - noise) ** (POINTS - wrong)  # (rules, data sets)
    allowed = np.array([most >= _CHANGES for most in MOST_CHANGES.values()])
    evidence = allowed @ likelihood / allowed.sum(axis=1, keepdims=True)
    order = np.lexsort((-evidence[0].round(12), -evidence[1].round(12), _CHANGES.clip(1, 3)))
    fits = allowed[:, order, None] * likelihood[np.ix_(order, order)]
    return EvidenceSpread(
        _ALL[order], allowed.sum(axis=1), evidence[:, order], fits.argmax(axis=1), fits.max(axis=1)
    )
