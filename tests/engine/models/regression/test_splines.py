import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.preprocessing import SplineTransformer

import mdlgui


@pytest.mark.parametrize(("knots", "degree"), [(2, 1), (5, 3), (7, 2), (4, 5)])
def test_splines_are_those_of_scikit_learn_inside_and_beyond_the_range(fit, sample, knots, degree):
    x, y = sample(90, 3)
    queries, splines = 1.3 * sample(30, 3, seed=1)[0], SplineTransformer(knots, degree).fit(x)
    plain, ridge = fit("splines", x, y, knots=knots, degree=degree, l2="0,0.3")

    weights = np.linalg.lstsq(splines.transform(x), y, rcond=1e-10)[0]
    assert plain.outputs(queries) == pytest.approx(splines.transform(queries) @ weights, abs=1e-7)
    assert plain.parameter_count == 1 + 3 * (knots + degree - 2)
    expected = Ridge(0.3).fit(splines.transform(x), y).predict(splines.transform(queries))
    assert ridge.outputs(queries) == pytest.approx(expected)


@pytest.mark.parametrize("unit", [1, 0.1, 1 / 3, 7e5])
def test_steps_are_the_means_of_their_intervals_and_a_knot_belongs_to_the_upper(fit, unit):
    x = np.arange(10.0)
    (model,) = fit("splines", x * unit + 0.7, x**2, knots=4, degree=0)
    means = [np.mean(x[:3] ** 2)] * 3 + [np.mean(x[3:6] ** 2)] * 3 + [np.mean(x[6:] ** 2)] * 4
    assert model.outputs(x[:, None] * unit + 0.7) == pytest.approx(means)


@pytest.mark.parametrize("degree", [1, 3])
def test_the_smoothness_penalty_is_the_integral_of_the_squared_slope(fit, sample, degree):
    x, y = sample()
    (model,) = fit("splines", x, y, knots=6, degree=degree)
    basis, grid = model.basis, np.linspace(x.min(), x.max(), 5001)
    integral = np.sum(np.diff(model.outputs(grid[:, None])) ** 2 / np.diff(grid))
    rough = basis.roughness(basis.low, basis.high, np.ones(1)) @ model.weights
    assert rough @ rough == pytest.approx(integral, rel=1e-4)


@pytest.mark.parametrize("model", [{"splines": {"knots": 5}}, {"polynomial": {"degree": 5}}])
def test_columns_that_determine_each_other_up_to_rounding_do_not_make_a_fit_explode(model):
    random = np.random.default_rng(0)
    radius, angle = random.uniform(-50, 50, 320), random.choice([12.5, 43, 63.5, 92.5, 102.5, 111, 133], 320)
    east, north = (radius * along(np.radians(angle)) for along in (np.cos, np.sin))
    x = np.column_stack([east, north, angle, radius]).astype(np.float32).astype(float)
    y = 100 * np.tanh(north / 20) + random.normal(size=320)
    found = mdlgui.select(x, y, models=model, criteria="cv").to_dict()
    assert found["candidates"][0]["validation"] < y.var() / 10
