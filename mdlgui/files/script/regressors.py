"""The regression families that are linear in their weights, in scikit-learn's terms."""

from dataclasses import replace

from mdlgui.engine.models.regression.solvers.penalty import Penalty
from mdlgui.files.script.pipelines import CandidateSource, Translation, Translator, call, chained

ANY_SCALE = "With no penalty the scale does not change the fit, and powers of [-1, 1] lose the fewest digits."
DESCENT = (
    "ElasticNet only approaches the minimum that MDL Lab finds exactly, so the last digits may differ, "
    "and more of them where it warns that it did not converge."
)
COLLINEAR = "If terms are collinear, many fits are equally good, and MDL Lab may take another."
POWER = "scikit-learn has no Lp penalty. This solver is approximate; for p < 1 it may find another minimum."
ON_A_KNOT = "The tiny shift puts a value that lies on a knot on the step above it, however it was rounded."
ROUGHNESS = "scikit-learn has no smoothness penalty"


def _linear(choice: CandidateSource) -> Translation:
    return _penalised(choice, Translation())


def _polynomial(choice: CandidateSource) -> Translation:
    powers = Translation((f"PolynomialFeatures({choice.text['degree']})",))
    if Penalty.of(choice.params).absent:
        powers = replace(powers, scaling=("MinMaxScaler((-1, 1))",), remark=ANY_SCALE)
    return _penalised(choice, powers)


def _curves(function: str) -> Translator:
    def translate(choice: CandidateSource) -> Translation:
        curves = call(
            function,
            choice.text["bases"],
            *([choice.text["width"]] if choice.text["width"] != "None" else []),
        )
        return _penalised(choice, Translation(scaling=("MinMaxScaler()",), curves=(curves,)))

    return translate


def _splines(choice: CandidateSource) -> Translation:
    curves = [call("SplineTransformer", choice.text["knots"], choice.text["degree"])]
    remark = ""
    if choice.params["degree"] == 0:
        curves.insert(0, "FunctionTransformer(lambda u: np.minimum(u + 1e-11, 1))")
        remark = ON_A_KNOT
    basis = Translation(remark=remark, scaling=("MinMaxScaler(clip=True)",), curves=tuple(curves))
    return _penalised(choice, basis)


def _penalised(choice: CandidateSource, basis: Translation) -> Translation:
    penalty, text = Penalty.of(choice.params), choice.text
    if penalty.smoothness:
        return _smooth(choice, basis, penalty)
    steps, options = basis.steps, []
    if not (penalty.first or penalty.absent):
        # The intercept becomes the weight of a column of ones, which the powers already have.
        steps, options = steps or ("FunctionTransformer(add_dummy_feature)",), ["fit_intercept=False"]
    l1, l2 = _sum(choice, "l1", 1), _sum(choice, "l2", 2)
    others = [f"{name}={total}" for name, total in (("l1", l1), ("l2", l2)) if total]
    if penalty.lp:
        last, remark = call("PowerPenalty", text["lp"], text["p"], *others, *options), POWER
    elif penalty.l1:
        last, remark = call("SummedLasso", *others, *options), DESCENT
    elif penalty.l2 and basis.steps and choice.setting.scale == "none":  # powers of raw inputs
        last, remark = call("PreciseRidge", f"alpha={l2}", *options), ""
    elif penalty.l2:
        last, remark = call("Ridge", f"alpha={l2}", 'solver="svd"', *options), ""
    else:
        last = "least_squares()"
        remark = COLLINEAR if basis.curves or choice.setting.columns > 1 else ""
    return replace(basis, steps=(*steps, last), remark=f"{basis.remark} {remark}".strip())


def _sum(choice: CandidateSource, name: str, power: int) -> str:
    """The Lp penalty adds to L1 when p is 1, and to L2 when p is 2."""
    names = [name, "lp"] if choice.params["p"] == power else [name]
    return " + ".join(choice.text[each] for each in names if choice.params[each])


def _smooth(choice: CandidateSource, basis: Translation, penalty: Penalty) -> Translation:
    setting = choice.setting
    if setting.inputs > 1 or setting.categories or not (penalty.quadratic and penalty.first):
        return Translation(remark=f"{ROUGHNESS}.")
    functions = (*(basis.scaling or ()), *basis.curves, *basis.steps) or ("FunctionTransformer()",)
    ridge = [f"l2={_sum(choice, 'l2', 2)}"] if penalty.l2 else []
    if basis.curves:  # a pipeline that ends in a FunctionTransformer does not count as fitted
        functions += ("StandardScaler(with_std=False)",)
    model = call("SmoothCurve", chained(*functions), choice.text["smoothness"], *ridge)
    return Translation(
        (model,), f"{ROUGHNESS}. The slopes are numerical here, so the last digits may differ."
    )


REGRESSORS: dict[str, Translator] = {
    "linear": _linear,
    "polynomial": _polynomial,
    "splines": _splines,
    "gaussian-basis": _curves("bumps"),
    "sigmoid-basis": _curves("steps"),
    "fourier-basis": _curves("waves"),
}
