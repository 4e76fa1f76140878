"""Single fits against scikit-learn, exact arithmetic and the conditions for a minimum."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import mdlgui
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.models.regression.bases.powers import PolynomialBasis
from mdlgui.engine.models.regression.solvers.lasso import Lasso as ActiveSet

close = np.testing.assert_allclose


def weights_of(peer):
    return np.append(peer.intercept_, peer.coef_)


@pytest.mark.parametrize("inputs", [1, 3])
def test_cross_validation_equals_a_scikit_learn_pipeline(sample, inputs):
    x, y = sample(60, inputs)
    grid = {"degree": [1, 2, 4], "l2": [1e-3, 5]}
    found = mdlgui.select(x, y, models={"polynomial": grid}, cv=4, criteria="cv").to_dict()
    for candidate in found["candidates"]:
        params = candidate["params"]
        peer = make_pipeline(StandardScaler(), PolynomialFeatures(params["degree"]), Ridge(params["l2"]))
        folds = KFold(4, shuffle=True, random_state=0)
        close(candidate["splits"], -cross_val_score(peer, x, y, cv=folds, scoring="neg_mean_squared_error"))


@pytest.mark.parametrize(("rows", "inputs"), [(40, 5), (12, 60), (12, 2500)])
@pytest.mark.parametrize("strengths", [[0.3], [1e-4, 1, 1e4]])
def test_ridge(fit, sample, rows, inputs, strengths):
    x, y = sample(rows, inputs)
    squares = np.linalg.svd(x - x.mean(axis=0), compute_uv=False) ** 2
    for l2, model in zip(strengths, fit("linear", x, y, l2=",".join(map(str, strengths))), strict=True):
        close(model.flat_weights(), weights_of(Ridge(l2, solver="svd").fit(x, y)), 1e-6, 1e-10)
        close(model.parameter_count, 1 + np.sum(squares / (squares + l2)))
        close(model.squared_error, np.sum((y - model.outputs(x)) ** 2), 1e-6, 1e-18)


def exact_ridge(x, y, degree, l2, first):
    powers = np.array([[Fraction(value) ** k for k in range(degree + 1)] for value in x.tolist()])
    system = powers.T @ np.column_stack([powers, [Fraction(value) for value in y.tolist()]])
    for k in range(first, degree + 1):
        system[k, k] += Fraction(l2)
    for k in range(degree + 1):
        pivot = system[k] / system[k, k]
        system -= np.outer(system[:, k], pivot)
        system[k] = pivot
    return (powers @ system[:, -1]).astype(float), system[:, -1].astype(float)


@pytest.mark.parametrize(("low", "high"), [(0, 1), (46, 230), (0, 2**-10), (1990, 2020)])
@pytest.mark.parametrize("first", [0, 1])
def test_unscaled_ridge_equals_exact_arithmetic(fit, sample, low, high, first):
    x, y, strengths = np.linspace(low, high, 17), sample(17)[1], [1e-18, 1e-8, 1e-2, 1e4]
    degree = 4 if low > 1000 else 9
    models = fit(
        "polynomial",
        x,
        y,
        degree=degree,
        l2=",".join(map(str, strengths)),
        penalise_intercept=["yes", "no"][first],
    )
    for l2, model in zip(strengths, models, strict=True):
        close(model.outputs(x[:, None]), exact_ridge(x, y, degree, l2, first)[0], 1e-7, 1e-8)
        assert model.intercept_mask().sum() == first


def test_coefficients_are_in_the_files_units(sample):
    x, y = sample(50, 3)
    found = mdlgui.select(x, y, models={"polynomial": {"degree": 3}}, cv="none", criteria="cv").to_dict()
    terms = PolynomialFeatures(3, include_bias=False)
    close(
        found["selected"]["coefficients"], weights_of(LinearRegression().fit(terms.fit_transform(x), y)), 1e-8
    )
    names = [name.replace(" ", " × ") for name in terms.get_feature_names_out(["x1", "x2", "x3"])]
    assert found["selected"]["terms"] == ["intercept", *names]


def test_collinear_columns_give_the_smallest_weights(fit, sample):
    x, y = sample(30, 2)
    x = np.column_stack([x, np.eye(3)[np.arange(30) % 3], 2 * x[:, 0], np.zeros(30)])
    for family, settings in (("linear", {}), ("polynomial", {"degree": 1})):
        (model,) = fit(family, x, y, **settings)
        close(model.flat_weights(), weights_of(LinearRegression().fit(x, y)), atol=1e-10)
        assert model.parameter_count == 5


def test_an_input_in_tiny_units_is_not_taken_for_rounding(fit, sample):
    x, y = sample(30, 2)
    close(fit("linear", x * [1e-15, 1e12], y)[0].weights * [1, 1e-15, 1e12], fit("linear", x, y)[0].weights)


def test_too_many_weights(fit, sample):
    exact, too_many, penalised = (
        fit("polynomial", *sample(5), degree=degree, l2=l2)[0] for degree, l2 in ((4, 0), (5, 0), (5, 0.1))
    )
    assert exact.squared_error < 1e-20 < penalised.squared_error
    assert "more weights than the 5 training rows" in too_many.reason
    with pytest.raises(ValueError, match="2,000 weights"):
        mdlgui.select(*sample(50, 300), models={"polynomial": {"degree": 100, "l2": 1}})


@pytest.mark.parametrize("penalty", ["l2", "l1"])
def test_powers_that_overflow_fail_alone(fit, sample, penalty):
    x, y = sample(30)
    low, high = fit("polynomial", x * 1e-30, y, degree="1,20", **{penalty: "1"})
    close(low.outputs(x * 1e-30), y.mean())
    assert isinstance(high, Failure)


@pytest.mark.parametrize(("rows", "inputs"), [(60, 8), (15, 40)])
def test_lasso_and_elastic_net(fit, sample, rows, inputs):
    x, y = sample(rows, inputs)
    for l1, model in zip([0.3, 30, 3, 1e4], fit("linear", x, y, l1="0.3,30,3,1e4"), strict=True):
        expected = weights_of(Lasso(l1 / (2 * rows), tol=1e-14, max_iter=10**6).fit(x, y))
        close(model.flat_weights(), expected, atol=1e-8)
        assert ((model.flat_weights() == 0) == (expected == 0)).all()
        assert model.parameter_count == np.count_nonzero(expected)
    peer = ElasticNet((3 / 2 + 2) / rows, l1_ratio=3 / (3 + 2 * 2), tol=1e-14, max_iter=10**6).fit(x, y)
    close(fit("linear", x, y, l1=3, l2=2)[0].flat_weights(), weights_of(peer), atol=1e-8)


def assert_lasso_minimum(matrix, target, weights, prices, tolerance):
    slopes, used = 2 * matrix.T @ (target - matrix @ weights), weights != 0
    close(slopes[used], (prices * np.sign(weights))[used], atol=tolerance)
    assert (np.abs(slopes) <= prices + tolerance).all()


def test_lasso_on_high_powers_keeps_its_zeros(fit, sample):
    x, y = sample(40)
    for l1, model in zip(
        np.geomspace(1e-5, 10, 7), fit("polynomial", x, y, degree=12, l1="1e-5..10:7"), strict=True
    ):
        weights = model.coefficients(np.zeros(1), np.ones(1))
        assert (weights == 0).any()
        assert_lasso_minimum(x ** np.arange(13), y, model.flat_weights(), l1 * (np.arange(13) > 0), 1e-6)
        close(model.outputs(x), x ** np.arange(13) @ weights, 1e-8)


@given(st.integers(0, 10**6), st.integers(2, 9), st.integers(1, 14))
def test_active_set_survives_ties_and_duplicates(seed, rows, columns):
    random = np.random.default_rng(seed)
    matrix, target = random.integers(-1, 2, (rows, columns)) * 1.0, random.integers(-3, 4, rows) * 1.0
    lasso = ActiveSet(matrix, target, SILENT)
    for strength in (8, 2, 1, 1e-3, 4):
        prices = strength * (np.arange(columns) > 0)
        assert_lasso_minimum(matrix, target, lasso.solve(prices), prices, 1e-8)
    assert lasso.converged


@pytest.mark.parametrize(("p", "l1"), [(1.1, 0), (1.5, 0), (3, 0), (10, 0), (1.5, 2), (0.5, 0), (0.2, 1)])
def test_lp_reaches_a_minimum(fit, sample, p, l1):
    x, y = sample(40, 4)
    (model,) = fit("linear", x, y, lp=2, p=p, l1=l1)

    def objective(w):
        return np.sum((y - w[0] - x @ w[1:]) ** 2) + 2 * np.sum(np.abs(w[1:]) ** p) + l1 * np.abs(w[1:]).sum()

    start = model.weights if p < 1 else np.ones(5)
    assert objective(model.weights) <= minimize(objective, start, method="Powell", tol=1e-10).fun + 1e-9
    assert ("local" in model.caution and (model.weights == 0).any()) if p < 1 else not model.caution


@pytest.mark.parametrize(
    "settings", [{"lp": 2, "p": 1.5}, {"lp": 2, "p": 4}, {"l1": 3, "l2": 9}, {"smoothness": 5}]
)
def test_the_parameter_count_is_how_much_the_fit_follows_the_targets(fit, sample, settings):
    x, y = sample(12, 3)
    (model,) = fit("linear", x, y, **settings)
    moved = [fit("linear", x, y + 1e-3 * row, **settings)[0].outputs(x) @ row for row in np.eye(12)]
    close(model.parameter_count, (moved - model.outputs(x)).sum() / 1e-3, 2e-3)


def test_lp_with_p_1_and_2_is_lasso_and_ridge(fit, sample):
    x, y = sample(30, 3)
    lasso, ridge = fit("linear", x, y, lp=4, p="1,2")
    close(lasso.weights, fit("linear", x, y, l1=4)[0].weights)
    close(ridge.weights, fit("linear", x, y, l2=4)[0].weights)


def test_smoothness_is_the_textbooks_matrix(fit, sample):
    x, y, k = np.linspace(0, 1, 15), sample(15)[1], np.arange(6)
    powers, matrix = x[:, None] ** k, np.outer(k, k) / np.maximum(k + k[:, None] - 1, 1)
    for strength, model in zip(
        [0.01, 3], fit("polynomial", x, y, degree=5, smoothness="0.01,3"), strict=True
    ):
        close(
            model.flat_weights(), np.linalg.solve(powers.T @ powers + strength * matrix, powers.T @ y), 1e-7
        )
    basis = PolynomialBasis(np.zeros(1), np.ones(1), 2)
    square = np.linalg.solve(basis.conversion(), [5, 0, 1])
    close(np.sum((basis.roughness(basis.low, basis.high, np.ones(1)) @ square) ** 2), 4 / 3)


@pytest.mark.parametrize(
    "family", ["linear", "polynomial", "gaussian-basis", "sigmoid-basis", "fourier-basis"]
)
def test_roughness_is_the_integral_of_the_squared_slope(fit, sample, family):
    (model,) = fit(family, *sample(40, 2), l2=0.1)
    basis, cells = model.basis, 300
    steps = (basis.high - basis.low) / cells
    grid = np.stack(np.meshgrid(*[np.arange(cells) + 0.5] * 2), axis=-1).reshape(-1, 2) * steps + basis.low
    slopes = [
        (model.outputs(grid + nudge) - model.outputs(grid - nudge)) / 2e-6 for nudge in 1e-6 * np.eye(2)
    ]
    found = np.sum((basis.roughness(basis.low, basis.high, np.ones(2)) @ model.weights) ** 2)
    close(found, np.mean(np.square(slopes), axis=1) @ (basis.high - basis.low), 1e-3)


U, CENTRES = np.linspace(0, 1, 25)[:, None], np.linspace(0, 1, 5)


@pytest.mark.parametrize(
    ("family", "width", "columns"),
    [
        ("gaussian-basis", 0.1, np.exp(-((U - CENTRES) ** 2) / (2 * 0.1**2))),
        ("gaussian-basis", "auto", np.exp(-((U - CENTRES) ** 2) / (2 * 0.25**2))),
        ("sigmoid-basis", 0.1, 1 / (1 + np.exp(-(U - CENTRES) / 0.1))),
        ("fourier-basis", 2, np.hstack([f(np.pi * k * U) for k in (1, 2, 3) for f in (np.sin, np.cos)][:5])),
    ],
)
def test_basis_functions(fit, sample, family, width, columns):
    y, groups = sample(25)[1], np.eye(2)[np.arange(25) % 2]
    (model,) = fit(family, np.hstack([10 + 3 * U, groups]), y, ((1, 3),), bases=5, width=width, l2=0.01)
    close(model.flat_weights(), weights_of(Ridge(0.01).fit(np.hstack([groups, columns]), y)), 1e-7)
    assert model.term_names(["x", "a", "b"])[:3] == ["intercept", "a", "b"]
