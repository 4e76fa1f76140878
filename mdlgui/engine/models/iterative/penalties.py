"""The penalties that logistic regression, the perceptron and networks have in common."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, strength

L1_MEMORY = 300  # steps


def l2_penalty(conversion: str, suggest: str) -> Parameter:
    meaning = "λ in Σ loss + (λ/2)‖w‖², summed over the training rows. Larger values shrink the weights."
    return strength("l2", "L2 λ", f"{meaning} {conversion}", 0.0, suggest=suggest)


def l1_penalty(conversion: str, suggest: str) -> Parameter:
    meaning = "λ in Σ loss + λ‖w‖₁, summed over the training rows. Larger values set more weights to zero."
    return strength("l1", "L1 λ", f"{meaning} {conversion}", 0.0, suggest=suggest)


def shrink_towards_zero(weights: Array, reach: Array, signs: Array) -> None:
    """L1's proximal step, in place: move each weight towards zero by `reach`, and stop it there.

    Done plainly, the noise of the next batch would knock it off zero again. So `signs`, the slope of |w|,
    is remembered. It is ±1 away from zero; at zero it is a running mean of the pushes that the weight
    gets, in units of `reach`, and the weight leaves only once that mean passes 1.
    """
    signs *= reach
    signs *= L1_MEMORY - 1
    weights += signs
    bound = L1_MEMORY * reach
    np.minimum(np.maximum(weights, -bound, out=signs), bound, out=signs)
    weights -= signs
    bound += np.finfo(np.float32).tiny
    signs /= bound
