"""The penalties that every regression family offers."""

from typing import NamedTuple

from mdlgui.engine.base.parameters import Parameter, Params, strength

PENALTIES = (
    strength(
        "l2",
        "L2 λ",
        "Ridge: adds λ·Σw² to the sum of squared errors, which shrinks the weights. This λ is the alpha of "
        "scikit-learn's Ridge. Where the course writes Σ(t − y)² + (λ/2)·Σw², type half of its λ.",
        0.0,
        high=1e40,
        suggest="1e-6..100:17",
    ),
    strength(
        "l1",
        "L1 λ",
        "Lasso: adds λ·Σ|w| to the sum of squared errors, which makes some weights exactly 0. "
        "On N training rows, the alpha of scikit-learn's Lasso is λ / (2N).",
        0.0,
        high=1e40,
        suggest="0.001..1e4:22",
    ),
    strength(
        "lp",
        "Lp λ",
        "Adds λ·Σ|w|^p to the sum of squared errors. Set the power with p.",
        0.0,
        high=1e40,
        suggest="0.001..1000:13",
        advanced=True,
    ),
    Parameter(
        "p",
        "power p",
        "The power in the Lp penalty: 2 is ridge and 1 is lasso. Below 1 the fit is a local minimum.",
        1.0,
        "float",
        low=0.01,
        high=20,
        suggest="0.5,1,1.5,2,4",
        advanced=True,
    ),
    strength(
        "smoothness",
        "smoothness λ",
        "Adds λ·∫y′(x)² dx, over the range of the scaled training inputs, to the sum of squared errors. "
        "It prices steep curves and not large weights.",
        0.0,
        high=1e40,
        suggest="1e-6..100:17",
        advanced=True,
    ),
    Parameter(
        "penalise_intercept",
        "penalise intercept",
        "Whether the intercept counts among the penalised weights, as in (ΦᵀΦ + λI)⁻¹Φᵀt of hand exercises.",
        "no",
        "choice",
        choices=("no", "yes"),
        advanced=True,
    ),
)


class Penalty(NamedTuple):
    """l2·Σw² + smoothness·∫y′² + l1·Σ|w| + lp·Σ|w|^p, with sums from the weight `first` on."""

    l2: float = 0.0
    smoothness: float = 0.0
    l1: float = 0.0
    lp: float = 0.0
    p: float = 1.0
    first: int = 1

    @staticmethod
    def of(params: Params) -> "Penalty":
        l2, l1, lp, p = params["l2"], params["l1"], params["lp"], params["p"]
        if p == 1:
            l1, lp = l1 + lp, 0.0
        elif p == 2:
            l2, lp = l2 + lp, 0.0
        return Penalty(l2, params["smoothness"], l1, lp, p, int(params["penalise_intercept"] == "no"))

    @property
    def quadratic(self) -> bool:
        """The fit has a closed form."""
        return not (self.l1 or self.lp)

    @property
    def absent(self) -> bool:
        return not (self.l2 or self.smoothness or self.l1 or self.lp)
