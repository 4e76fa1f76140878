"""Solving support vector machines with LIBSVM, in such a way that Stop can end the work.

LIBSVM cannot be interrupted, and nothing tells beforehand how long it will take. So it first gets as many
steps as fit into a moment. If those do not suffice, it starts again in a child process, which can be killed.
Its steps are the same in both places, and so is its solution.
"""

import warnings
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import takewhile
from typing import Any, TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.child_process import Message, call_in_child
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.one_thread import one_thread
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.fitting.family import Failure, Training
from mdlgui.engine.models.scikit_learn import with_scikit_learn
from mdlgui.engine.models.support_vectors.model import Kernel

MATRIX_ROWS = 8_000  # their kernel matrix takes 512 MB; on more, the solver computes the parts it needs
CACHE_MEGABYTES = 400
MOST_STEPS = 10_000_000  # LIBSVM's own limit, which scikit-learn lifts
QUICK_WORK = 6e7  # steps × the rows that each step looks at: about half a second
NOT_CONVERGED = "The solver stopped before it converged. Scale the inputs, or lower C."
OVERFLOWED = "The kernel's values are too large to work with. Scale the inputs, or lower γ or the degree."

# The model's own caution says it. A filter that is set for one call would not be safe among threads, so this
# one knows our limits by their last digits.
warnings.filterwarnings("ignore", rf"Solver terminated early \(max_iter=({MOST_STEPS}|\d*007)\)")

Setting: TypeAlias = tuple[float, float | None]  # C, and for a number ε


@dataclass(frozen=True, eq=False)
class DualSolution:
    """`rows` are the support vectors' places in the training rows. The rest is as in the model."""

    kernel: Kernel
    rows: Array
    weights: Array
    intercepts: Array
    caution: str = ""


def solve_path(
    sklearn: Any, training: Training, kernel: Kernel, grid: Sequence[Params]
) -> Sequence[DualSolution | Failure]:
    """For candidates that share their kernel."""
    x, y, monitor = training.x, training.y, training.monitor
    if (y == y[0]).all():
        return [DualSolution(kernel, np.zeros(0, int), np.zeros((0, 1)), y[:1].astype(float))] * len(grid)
    if _overflows(kernel, x):
        return [Failure(OVERFLOWED)] * len(grid)
    settings = [(params["c"], None if training.classes else params["epsilon"]) for params in grid]
    easiest_first = sorted(set(settings))
    solved: list[DualSolution] = []
    if steps := _quick_steps(training):
        attempts = _solutions(sklearn, x, y, kernel, easiest_first, steps, monitor)
        with closing(attempts):
            solved += takewhile(lambda solution: not solution.caution, attempts)
    if slow := easiest_first[len(solved) :]:
        solved += _solve_in_child(x, y, kernel, slow, monitor)
    return [solved[easiest_first.index(setting)] for setting in settings]


def _quick_steps(training: Training) -> int:
    """For each pair of classes. 0 where even an easy problem would need more."""
    rows, classes = len(training.y), training.classes
    if rows > MATRIX_ROWS:
        return 0
    # Each row is in a contest with every other class. For a number, it has a weight on each side of the tube.
    looked_at = rows * (classes - 1 if classes else 2)
    steps = min(int(QUICK_WORK / looked_at), MOST_STEPS // 10)
    return steps // 1000 * 1000 + 7 if steps > max(1000, rows / max(classes, 1)) else 0


def _solutions(
    sklearn: Any,
    x: Array,
    y: Array,
    kernel: Kernel,
    settings: Sequence[Setting],
    steps: int,
    monitor: Monitor,
) -> Generator[DualSolution, None, None]:
    options = {
        "kernel": kernel.kind,
        "gamma": kernel.gamma,
        "degree": kernel.degree,
        "coef0": kernel.constant,
    }
    if len(x) <= MATRIX_ROWS:
        x, options = kernel.between(x, x, monitor), {"kernel": "precomputed"}
        if kernel.kind == "rbf":
            np.fill_diagonal(x, 1)  # exactly, or rounding would decide which row the solver takes first
    options |= {"max_iter": steps, "cache_size": CACHE_MEGABYTES}
    for done, (c, epsilon) in enumerate(settings):
        monitor.advance(done / len(settings))
        if epsilon is None:
            solver = sklearn.svm.SVC(C=c, random_state=0, **options)
        else:
            solver = sklearn.svm.SVR(C=c, epsilon=epsilon, **options)
        solver.fit(x, y)
        caution = NOT_CONVERGED if solver.fit_status_ else ""
        yield DualSolution(kernel, solver.support_, solver.dual_coef_.T, solver.intercept_, caution)


def _solve_in_child(
    x: Array, y: Array, kernel: Kernel, settings: list[Setting], monitor: Monitor
) -> list[DualSolution]:
    request = {"kernel": asdict(kernel), "settings": settings, "steps": MOST_STEPS}
    cautions, arrays = call_in_child((request, [x, y]), monitor)
    parts = zip(arrays[0::3], arrays[1::3], arrays[2::3], cautions, strict=True)
    return [DualSolution(kernel, *part) for part in parts]


def solve_for_parent(message: Message) -> Message:
    """What the child process does."""
    request, (x, y) = message
    kernel, settings, steps = Kernel(**request["kernel"]), request["settings"], request["steps"]
    with one_thread():
        found = with_scikit_learn(
            lambda sklearn: list(_solutions(sklearn, x, y, kernel, settings, steps, SILENT)), SILENT
        )
    arrays = [array for one in found for array in (one.rows, one.weights, one.intercepts)]
    return [one.caution for one in found], arrays


def _overflows(kernel: Kernel, x: Array) -> bool:
    """The solver keeps the kernel's values in single precision. The longest row gives the largest."""
    with np.errstate(over="ignore", invalid="ignore"):
        longest = np.square(x).sum(axis=1).max()
        if kernel.kind == "rbf":
            return not np.isfinite(longest * kernel.gamma)
        return not (kernel.gamma * longest + kernel.constant) ** kernel.degree < 1e36
