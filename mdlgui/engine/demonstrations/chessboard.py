"""Data on which no first question helps, though two questions settle everything."""

import numpy as np

from mdlgui.engine.experiment import DataRef

ROWS, FLIPPED = 400, 0.05


def chessboard() -> DataRef:
    """Four squares of alternating class, with a few labels flipped, as pasted cells."""
    random = np.random.RandomState(0)
    points = random.uniform(-1, 1, (ROWS, 2))
    black = (points.prod(axis=1) > 0) ^ (random.uniform(size=ROWS) < FLIPPED)
    lines = (f"{x:.3f},{y:.3f},{'AB'[side]}" for (x, y), side in zip(points, black.tolist(), strict=True))
    return DataRef("Chessboard", pasted="\n".join(("x1,x2,class", *lines)))
