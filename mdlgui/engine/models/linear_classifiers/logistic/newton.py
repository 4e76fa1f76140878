"""Logistic regression solved to convergence: Σ log loss + (l2 / 2)‖w‖² + l1‖w‖₁, by Newton's method.

The L1 term is smooth for as long as no weight changes sign. So each step holds the signs fixed, moves
only the weights that are not zero or are pulled harder than l1, and stops any that reach zero there.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.models.class_outputs import log_loss, score_count, softmax
from mdlgui.engine.models.linear_classifiers.logistic.curvature import (
    DAMPING,
    DIRECT_WEIGHTS,
    Solver,
    direct_solver,
    iterative_solver,
    log_loss_hessian,
)

State = Literal["converged", "separable", "unfinished"]

MAX_STEPS = 300
CAUTIONS = {
    "converged": "",
    "separable": "Some training rows can be separated perfectly from another class, so without a penalty "
    "the weights grow without limit. They were stopped early, and the probabilities are too sure. "
    "Add a penalty, such as l2=0.01.",
    "unfinished": "The fit did not converge, so its weights are approximate. "
    "Raise the penalty, lower the degree, or scale the inputs.",
}


def free_weights(slopes: Array, rank: int) -> float:
    """How many of the (scores, terms) weights and their intercepts are free, for terms of this rank.

    Adding the same to every class's score changes nothing, so one score is not counted.
    """
    scores = max(len(slopes) - 1, 1)
    return float(scores + min(np.minimum(np.count_nonzero(slopes, axis=0), scores).sum(), scores * rank))


@dataclass(frozen=True, eq=False)
class LogisticProblem:
    """`design` is (columns, rows): ones, then the centred terms. `y` holds every class from 0 on."""

    design: Array
    y: Array
    l2: float
    l1: float
    monitor: Monitor
    tolerance: float = 1e-9  # the share of the objective that one more step may promise to save

    def start(self) -> Array:
        """The best (scores, columns) weights that ignore the inputs."""
        logs = np.log(np.bincount(self.y))
        weights = np.zeros((score_count(len(logs)), self.design.shape[0]))
        weights[:, 0] = logs - logs.mean() if len(logs) > 2 else logs[-1] - logs[0]
        return weights

    def penalty(self, weights: Array) -> float:
        slopes = weights[:, 1:]
        return float(self.l2 / 2 * np.vdot(slopes, slopes) + (self.l1 and self.l1 * np.abs(slopes).sum()))

    def solve(self, weights: Array, stepped: Callable[[Array, float], None]) -> tuple[Array, State]:
        """From the given weights; `stepped` receives them and their mean log loss after each step."""
        penalised = bool(self.l1 or self.l2)
        scores = weights @ self.design
        value, accuracy = float(log_loss(scores, self.y)) + self.penalty(weights), 0.3
        for _ in range(MAX_STEPS):
            self.monitor.check()
            step, descent, signs = self._step(weights, scores, accuracy)
            promised = np.vdot(step, descent)
            scale = max(value, 1e-4 if penalised else 1.0)
            found = self._search(weights, step, descent, signs, value + 1e-13 * scale)
            if found is not None:
                weights, scores, value = found
                stepped(weights, (value - self.penalty(weights)) / len(self.y))
            if abs(promised) <= self.tolerance * scale * (1 if found else 1000):
                # At a true minimum the steps vanish. Where none exists the loss stops falling all the
                # same, while each step still adds about 1 to scores of about 20.
                running = not penalised and (np.abs(step @ self.design) > 0.005 * (1 + np.abs(scores))).any()
                return weights, "separable" if running else "converged"
            if found is None:
                break
            accuracy = float(np.clip(abs(promised / scale) ** 0.25, 0.01, 0.3))
        return weights, "unfinished"

    def solver(self, design: Array, probabilities: Array, ridge: Array, accuracy: float) -> Solver:
        """For the Hessian of some columns of the design."""
        if score_count(len(probabilities)) * len(design) <= DIRECT_WEIGHTS:
            return direct_solver(design, probabilities, ridge, self.monitor)
        return iterative_solver(design, probabilities, ridge, accuracy, self.monitor)

    def parameter_count(self, weights: Array, rank: int) -> float:
        """The free parameters. Under L2 it is tr H(H + λI)⁻¹, where H is small enough to form."""
        if not self.l2 or weights.size > DIRECT_WEIGHTS:
            return free_weights(weights[:, 1:], rank)
        used = weights != 0 if self.l1 else np.ones(weights.shape, bool)
        used[:, 0] = True
        used[0, 0] = len(weights) == 1  # only the differences between intercepts matter
        positions = np.flatnonzero(used)
        hessian = log_loss_hessian(self.design, softmax(weights @ self.design), self.monitor)
        hessian, ridge = hessian[positions][:, positions], np.tile(self._ridge, len(weights))[positions]
        scale = (hessian.diagonal() + ridge + 1e-200) ** -0.5
        hessian *= np.outer(scale, scale)
        return float(np.trace(np.linalg.solve(hessian + np.diag(ridge * scale**2 + DAMPING), hessian)))

    @cached_property
    def _targets(self) -> Array:
        """(scores, rows), one-hot."""
        classes = int(self.y.max()) + 1
        return np.eye(classes)[-score_count(classes) :].take(self.y, axis=1)

    @cached_property
    def _ridge(self) -> Array:
        ridge = np.full(self.design.shape[0], self.l2, float)
        ridge[0] = 0
        return ridge

    def _step(self, weights: Array, scores: Array, accuracy: float) -> tuple[Array, Array, Array | None]:
        """Newton's step, the downhill gradient, and under L1 the signs that the weights must keep."""
        ridge, probabilities = self._ridge, softmax(scores)
        descent = (self._targets - probabilities[-len(scores) :]) @ self.design.T - ridge * weights
        free, signs = np.ones(weights.shape, bool), None
        columns: Array | slice = slice(None)
        if self.l1:
            signs = np.sign(np.where(weights == 0, descent, weights))
            signs[:, 0] = 0
            free = (weights != 0) | (np.abs(descent) > self.l1 * (1 + 1e-9))
            free[:, 0] = True
            descent = (descent - self.l1 * signs) * free
            columns = np.flatnonzero(free.any(axis=0))
        solve = self.solver(self.design[columns], probabilities, ridge[columns], accuracy)
        step = np.zeros_like(weights)
        while True:
            step[:, columns] = solve(descent[:, columns], free[:, columns])
            if signs is None or not (backwards := (weights == 0) & (step * signs < 0)).any():
                break
            free &= ~backwards
        if len(step) > 1:
            shiftable = slice(1 if self.l1 else None)
            step[:, shiftable] -= step[:, shiftable].sum(axis=0) / len(step)
        return step, descent, signs

    def _search(
        self, weights: Array, step: Array, descent: Array, signs: Array | None, value: float
    ) -> tuple[Array, Array, float] | None:
        """Shorten the step until it pays. Gives the new weights, their scores and their objective."""
        length, first_zero = 1.0, np.inf
        if signs is not None and (falling := step * signs < 0).any():
            first_zero = float((-weights[falling] / step[falling]).min()) * (1 + 1e-12)
        for _ in range(80):
            self.monitor.check()
            trial = weights + length * step
            if signs is not None:
                trial[trial * signs < 0] = 0
            scores = trial @ self.design
            reached = float(log_loss(scores, self.y)) + self.penalty(trial)
            if reached <= value - 1e-4 * max(float(np.vdot(descent, trial - weights)), 0):
                return trial, scores, reached
            length = max(length / 2, first_zero) if length > first_zero else length / 2
        return None
