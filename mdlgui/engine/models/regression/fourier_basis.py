"""Regression on sines and cosines: a curve built from ever faster waves.

    y(x) = w₀ + Σ_j (a_j sin(2πj·u / T) + b_j cos(2πj·u / T))

Here u is the input scaled to [0, 1] and T is the longest period. Unlike a bump, each wave acts everywhere.
See Bishop, Pattern Recognition and Machine Learning, 3.1.
"""

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.parameters import Parameter, Params, strength
from mdlgui.engine.models.regression.bases.additive import Waves
from mdlgui.engine.models.regression.family import BasisFamily, OneHot
from mdlgui.engine.models.regression.solvers.penalty import PENALTIES

BASES = Parameter(
    "bases",
    "bases",
    "How many waves each input gets: the sine and the cosine of the lowest frequency, then of twice it, ...",
    6,
    low=1,
    high=1000,
    suggest="1..14",
)
WIDTH = strength(
    "width",
    "period",
    "The period of the slowest wave, as a multiple of the input's range. "
    "At 1 the curve ends where it begins; try 2 for data that does not.",
    1.0,
    low=0.001,
    high=1000,
    suggest="0.5..4:10",
)


class FourierBasis(BasisFamily):
    name = "fourier-basis"
    title = "Fourier basis"
    summary = "A weighted sum of sines and cosines. More waves follow finer detail."
    parameters = (BASES, WIDTH, *PENALTIES)

    def basis_over(self, low: Array, high: Array, params: Params, one_hot: OneHot) -> Waves:
        return Waves(low, high, params["bases"], params["width"], one_hot)
