"""The grids that `auto` may give each kind of model, from the leanest to the fullest.

They are small on purpose. Every further candidate is one more chance to win by luck, so a parameter is
swept only where its best value really differs from table to table. Values that have a unit, such as a
support vector machine's ε, follow the spread of the target or of the inputs.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.family import Shape

Ladder: TypeAlias = list[list[ModelGrid]]  # each tier is a few grids; none if the kind does not suit

# On fewer rows their scores are so noisy that they win mostly by luck, and then predict worse.
ROWS_FOR_BOOSTING, ROWS_FOR_NETWORK = 100, 500
FEW_INPUTS = 15
MANY_ROWS = 3000  # from here on, larger trees and a tuned network pay
ROWS_OUTWEIGH_PENALTY = 50_000  # on more, a network's penalty makes no difference


@dataclass(frozen=True)
class DataSummary:
    """All that the plan may depend on. `numbers` counts the inputs that are not categories.

    `input_variance` is the sum of the prepared columns' variances, and `target_spread` the target's standard
    deviation. `curve_points` is the number of distinct values of the only input, and 0 if there are several.
    `log_spread` is the standard deviation of the target's logarithm, and 0 unless that is worth trying.
    """

    shape: Shape
    numbers: int
    input_variance: float
    target_spread: float
    curve_points: int
    pictures: bool
    strokes: bool = False  # the pictures suit the network's view of that name
    texts: bool = False
    log_spread: float = 0.0
    equal_rows: bool = False
    fewest_rows: float = math.inf  # that any split trains on

    @property
    def ridge_penalties(self) -> str:
        """From next to no penalty up to one that leaves little but the mean."""
        unit = self.input_variance / self.shape.inputs
        return f"{0.01 * unit:.0e}..{10 * self.shape.rows * unit:.0e}"


def _listed(*values: float) -> str:
    return ",".join(dict.fromkeys(f"{float(f'{value:.2g}'):g}" for value in values))


def _tiers(*grids: ModelGrid) -> Ladder:
    return [[grid] for grid in grids]


def linear(summary: DataSummary) -> Ladder:
    shape = summary.shape
    if summary.curve_points:
        return _tiers(ModelGrid("linear"))
    ridge = ModelGrid.of("linear", l2=f"{summary.ridge_penalties}:13")
    if shape.inputs < 10:
        return _tiers(ridge)
    # At about this penalty the lasso has set every weight to zero.
    highest = shape.rows * summary.target_spread * math.sqrt(summary.input_variance / shape.inputs)
    return [[ridge], [ridge, ModelGrid.of("linear", l1=f"{highest / 300:.1e}..{highest:.1e}:6")]]


def logistic(summary: DataSummary) -> Ladder:
    shape = summary.shape
    lean = ModelGrid.of("logistic", l2="0.1,1,10")
    if summary.pictures:
        return _tiers(lean)
    full = ModelGrid.of("logistic", l2="0.01..100:5")
    if shape.inputs == summary.numbers <= 3:
        return _tiers(lean, full, full.with_setting("degree", "1..3"))
    # With many classes and inputs that resemble each other, the L1 penalty can take minutes to solve.
    if shape.inputs * 5 > shape.rows and shape.classes == 2:
        return [[lean], [full], [full, ModelGrid.of("logistic", l1="0.1..10:5")]]
    return _tiers(lean, full)


def least_squares(summary: DataSummary) -> Ladder:
    """It gives a first answer in a moment where logistic regression takes a while."""
    large = summary.shape.rows * summary.shape.inputs > 1_000_000
    return _tiers(ModelGrid.of("least-squares", l2=f"{summary.ridge_penalties}:7")) if large else []


def polynomial(summary: DataSummary) -> Ladder:
    shape = summary.shape
    # It follows its curve for three rows' spacing, as far as a held-out row at the edge is likely to lie.
    flat_outside = ModelGrid.of("polynomial", reach=_listed(min(3 / shape.rows, 0.15)))
    if summary.curve_points:
        highest = min(10, summary.curve_points - 1, shape.rows * 4 // 5 - 2)
        return _tiers(flat_outside.with_setting("degree", f"2..{highest}")) if highest > 1 else []
    affordable = [d for d in (2, 3) if math.comb(shape.inputs + d, d) <= min(shape.rows / 3, 500)]
    if not affordable or summary.pictures or summary.texts or shape.inputs == 1:
        return []
    grids = [flat_outside.with_setting("degree", _listed(*affordable[:count])) for count in (1, 2)]
    return _tiers(*(grid.with_setting("l2", f"{summary.ridge_penalties}:7") for grid in grids))


def splines(summary: DataSummary) -> Ladder:
    shape = summary.shape
    if summary.pictures or summary.texts or not 0 < 8 * summary.numbers <= shape.rows or shape.rows < 25:
        return []
    knots = "3,5,8,12,20" if summary.curve_points > 60 else "3,5,8"
    lean = ModelGrid.of("splines", knots="5", l2="0.01..10:4")
    return _tiers(lean, lean.with_setting("knots", knots))


def lda(summary: DataSummary) -> Ladder:
    return [] if summary.pictures else _tiers(ModelGrid.of("lda", shrinkage="0.01,0.1,0.5"))


def qda(summary: DataSummary) -> Ladder:
    """A covariance for each class needs numbers, and many more rows than inputs."""
    shape = summary.shape
    suits = shape.inputs == summary.numbers > 1 and shape.rows >= 3 * shape.inputs * shape.classes
    return _tiers(ModelGrid.of("qda", shrinkage="0.01,0.1,0.5")) if suits and not summary.pictures else []


def naive_bayes(summary: DataSummary) -> Ladder:
    if summary.texts:
        return _tiers(ModelGrid.of("naive-bayes", laplace="0.1,1"))
    return _tiers(
        ModelGrid.of("naive-bayes", var_smoothing="0.1") if summary.pictures else ModelGrid("naive-bayes")
    )


def knn(summary: DataSummary) -> Ladder:
    most = max(min(summary.shape.rows / 3, summary.fewest_rows), 1)
    counts = [k for k in (1, 3, 5, 9, 15, 25, 45) if k <= most]
    grid = ModelGrid.of("knn", k=_listed(*counts))
    return _tiers(grid.with_setting("ties", "random") if summary.equal_rows else grid)


def tree(summary: DataSummary) -> Ladder:
    rows = summary.shape.rows
    depths = [depth for depth in (1, 2, 3, 4, 6, 8, 12, 16) if 2**depth <= max(4 * rows, 2)]
    return _tiers(ModelGrid.of("tree", depth=_listed(*depths), min_leaf="3" if rows >= 100 else "1"))


def svm(summary: DataSummary) -> Ladder:
    gamma = 1 / summary.input_variance  # two typical rows are then neither alike nor unrelated
    unit = 1.0 if summary.shape.classes else summary.target_spread
    fixed = {} if summary.shape.classes else {"epsilon": _listed(0.1 * unit)}

    def grid(costs: tuple[float, ...], widths: tuple[float, ...]) -> ModelGrid:
        c, gammas = _listed(*(unit * cost for cost in costs)), _listed(*(gamma * width for width in widths))
        return ModelGrid.of("svm", c=c, gamma=gammas, **fixed)

    return _tiers(
        grid((3,), (1,)),
        grid((1, 10), (1,)),
        grid((0.3, 1, 3, 10), (0.25, 1)),
        # Among many inputs no two rows are close, so a narrow kernel can only recall its training rows.
        grid((0.3, 1, 3, 10, 30), (0.25, 1, 4) if summary.shape.inputs <= FEW_INPUTS else (0.25, 1)),
    )


def forest(summary: DataSummary) -> Ladder:
    """More trees never overfit, so their number is a matter of time and is not swept."""
    shape = summary.shape
    lean = ModelGrid.of("forest", trees="100", inputs="sqrt" if shape.classes else "0.5")
    if shape.rows > LARGE_ROWS:
        lean = lean.with_setting("min_leaf", "3")
    both = lean.with_setting("cuts", "best,random")
    fullest = both.with_setting("trees", "300").with_setting("min_leaf", "1,4")
    return _tiers(lean.with_setting("trees", "40"), lean, both, fullest)


def boosting(summary: DataSummary) -> Ladder:
    """Few rows want small trees. From some hundreds on, the histogram form grows larger ones as quickly.

    Twice the usual rate predicts about as well in half the rounds, so the slower rate is the last tier.
    """
    rows = summary.shape.rows
    if rows < ROWS_FOR_BOOSTING:
        return []
    if rows < 500:
        lean = ModelGrid.of("boosting", rounds="100", depth="3", min_leaf=str(1 + rows // 50))
        both = lean.with_setting("depth", "2,4")
        return _tiers(lean, both, both.with_setting("rounds", "100,200,300").with_setting("rate", "0.05"))
    leaves = "16" if rows < MANY_ROWS else "31"
    trees = {"depth": "12", "leaves": leaves, "min_leaf": "10", "form": "histogram"}
    usual = ModelGrid.of("boosting", rounds="25,50,100", rate="0.2", **trees)
    shorter = [usual.with_setting("rounds", "25,50")] if summary.shape.classes > 2 else []  # a tree a class
    longer = usual.with_setting("rounds", "25,50,100,200")
    slower = usual.with_setting("rounds", "50,100,200,400").with_setting("rate", "0.1")
    return _tiers(
        *shorter,
        usual,
        longer if rows >= MANY_ROWS else usual.with_setting("depth", "3,12"),
        slower.with_setting("depth", "3,12"),
    )


def network(summary: DataSummary) -> Ladder:
    if summary.pictures:
        lean = ModelGrid.of("network", hidden="256")
        if not summary.strokes:
            return _tiers(lean)
        return _tiers(lean.with_setting("view", "strokes"), lean.with_setting("view", "plain,strokes"))
    if summary.shape.rows < ROWS_FOR_NETWORK:
        return []
    lean = ModelGrid.of("network", hidden="64", l2="0.1")
    if summary.shape.rows > ROWS_OUTWEIGH_PENALTY:
        return _tiers(lean, lean.with_setting("hidden", "64,64x64"))
    swept = lean.with_setting("l2", "0.1,3")
    fuller = [swept, swept.with_setting("hidden", "64,64x64")] if summary.shape.rows >= MANY_ROWS else []
    return _tiers(lean, *fuller)


# On a large table these kinds' later tiers take most of the wait for little gain. Only `thorough` has them.
LARGE_ROWS, QUICK_TIERS = 20_000, {"forest": slice(1), "boosting": slice(-1)}
LIKELY_WINNERS = ("logistic", "boosting", "svm")

# The first that suits the data is always tried.
LADDERS: dict[str, Callable[[DataSummary], Ladder]] = {
    "linear": linear,
    "least-squares": least_squares,
    "logistic": logistic,
    "boosting": boosting,
    "svm": svm,
    "forest": forest,
    "network": network,
    "polynomial": polynomial,
    "splines": splines,
    "lda": lda,
    "qda": qda,
    "naive-bayes": naive_bayes,
    "tree": tree,
    "knn": knn,
}


# A tree or a neighbour answers with a mean of targets, and gains least from a logarithm.
ALSO_ON_LOG_SCALE = ("linear", "polynomial", "splines", "svm", "boosting")


def ladder_of(kind: str, summary: DataSummary) -> Ladder:
    """For a skewed target, each tier has its grids again with a log target, and in the logarithm's units."""
    plain = LADDERS[kind](summary)
    if not summary.log_spread or kind not in ALSO_ON_LOG_SCALE:
        return plain

    def logged(grid: ModelGrid) -> ModelGrid:
        grid = grid.with_setting("log_target", "yes")
        return grid.with_setting("reach", "1") if kind == "linear" else grid  # the line is an exponential

    twins = LADDERS[kind](replace(summary, target_spread=summary.log_spread))
    both = [[*tier, *map(logged, twin)] for tier, twin in zip(plain, twins, strict=True)]
    return [list(map(logged, twins[0])), *both] if both and kind == "boosting" else both  # it is dear
