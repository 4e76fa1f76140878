import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine, make_moons
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss as peer_log_loss
from sklearn.preprocessing import PolynomialFeatures, scale

import mdlgui
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.models.class_outputs import log_loss, log_loss_slopes, softmax
from mdlgui.engine.models.linear_classifiers.logistic import family as logistic
from mdlgui.engine.models.linear_classifiers.logistic import newton
from mdlgui.engine.models.linear_classifiers.logistic.curvature import log_loss_hessian
from tests.engine.models.fitted_paths import fit, fit_path, run

MOONS = make_moons(200, noise=0.3, random_state=0)


def scaled(load, rows=None):
    x, y = load(return_X_y=True)
    return scale(x[:rows]), y[:rows]


def overlapping(classes, rows=300, inputs=4):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, inputs))
    scores = x @ random.normal(size=(inputs, classes)) * (np.arange(classes) > 0) * 2 / np.sqrt(inputs)
    return x + 1, (scores + random.gumbel(size=(rows, classes))).argmax(axis=1)


def peer(x, y, l2):
    return LogisticRegression(C=1 / l2 if l2 else np.inf, solver="newton-cholesky", tol=1e-12).fit(x, y)


def objective(model, x, y, l2=0.0, l1=0.0):
    loss = peer_log_loss(y, model.outputs(x), normalize=False)
    return loss + l2 / 2 * (model.weights**2).sum() + l1 * np.abs(model.weights).sum()


@pytest.mark.parametrize("scores", [1, 3])
def test_the_gradient_and_the_hessian_equal_finite_differences(scores):
    x, y = overlapping(max(scores, 2), rows=40)
    weights = np.random.default_rng(1).normal(size=scores * 4)

    def gradient(flat):
        return (log_loss_slopes(flat.reshape(scores, 4) @ x.T, y) @ x).ravel()

    numeric = approx_fprime(weights, lambda flat: log_loss(flat.reshape(scores, 4) @ x.T, y))
    np.testing.assert_allclose(gradient(weights), numeric, atol=1e-4)
    hessian = log_loss_hessian(x.T, softmax(weights.reshape(scores, 4) @ x.T), SILENT)
    np.testing.assert_allclose(hessian, approx_fprime(weights, gradient), atol=1e-4)


@pytest.mark.parametrize(
    "data",
    [scaled(load_iris), scaled(load_breast_cancer), load_wine(return_X_y=True), scaled(load_digits, 300)],
    ids=["iris", "cancer", "unscaled wine", "digits by conjugate gradients"],
)
def test_an_l2_path_equals_logistic_regression(data):
    penalties = (1.0, 0.01, 100.0)
    for l2, model in zip(
        penalties, fit_path("logistic", *data, [{"l2": l2} for l2 in penalties]), strict=True
    ):
        expected = peer(*data, l2)
        np.testing.assert_allclose(model.weights.T, expected.coef_, atol=1e-5)
        np.testing.assert_allclose(model.intercepts, expected.intercept_, atol=1e-4)
        np.testing.assert_allclose(model.outputs(data[0]), expected.predict_proba(data[0]), atol=1e-6)
        assert not model.caution


@pytest.mark.parametrize("classes", [2, 4])
def test_without_a_penalty_it_is_the_maximum_likelihood_fit(classes):
    x, y = overlapping(classes)
    model = fit("logistic", x, y)
    np.testing.assert_allclose(model.weights.T, peer(x, y, 0).coef_, atol=1e-7)
    assert (model.caution, model.parameter_count) == ("", (classes - 1) * 5)


def test_a_repeated_column_shares_its_weight_and_is_counted_once():
    x, y = overlapping(2)
    model = fit("logistic", np.column_stack([x, 2 * x[:, 0]]), y)
    alone = peer(x, y, 0).coef_[0, 0]
    np.testing.assert_allclose(model.weights[[0, 4], 0], [alone / 5, 2 * alone / 5], rtol=1e-7)
    assert model.parameter_count == 5


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(("l1", "l2"), [(12.0, 0.0), (12.0, 4.0)])
def test_l1_equals_saga_and_has_the_same_zeros(classes, l1, l2):
    x, y = overlapping(classes, inputs=8)
    expected = LogisticRegression(
        C=1 / (l1 + l2), l1_ratio=l1 / (l1 + l2), solver="saga", tol=1e-10, max_iter=5000, random_state=0
    ).fit(x, y)
    model = fit("logistic", x, y, l1=l1, l2=l2)
    np.testing.assert_allclose(model.weights.T, expected.coef_, atol=1e-6)
    assert ((model.weights.T == 0) == (expected.coef_ == 0)).all()
    assert (model.weights == 0).any()


@pytest.mark.parametrize(
    ("data", "degree"), [(MOONS, 7), (scaled(load_digits, 200), 1), (overlapping(2, 40, 600), 1)]
)
def test_hard_l1_problems_meet_the_conditions_for_a_minimum(data, degree):
    x, y = data
    penalties = (3.0, 0.3)
    models = fit_path("logistic", x, y, [{"degree": degree, "l1": l1} for l1 in penalties])
    for l1, model in zip(penalties, models, strict=True):
        errors = (model.outputs(x) - np.eye(y.max() + 1)[y])[:, -len(model.intercepts) :]
        gradient, used = model.terms(x).T @ errors, model.weights != 0
        np.testing.assert_allclose(gradient[used], -l1 * np.sign(model.weights[used]), atol=1e-4)
        assert np.abs(gradient).max() < l1 + 1e-4


def test_a_degree_equals_polynomial_features_of_the_scaled_inputs():
    results = run("builtin:iris", "logistic", {"degree": "3", "l2": "0.5"}, scale="standard", cv="none")
    x, y, fitted = results.data.x, results.data.y, results.fits[0]
    expansion = PolynomialFeatures(3).fit(x)
    expected = peer(expansion.transform(scale(x))[:, 1:], y, 0.5)
    np.testing.assert_allclose(fitted.model.weights.T, expected.coef_, atol=1e-6)
    own_units = fitted.model.coefficients(fitted.columns.offset, fitted.columns.spread)
    np.testing.assert_allclose(expansion.transform(x) @ own_units.T, fitted.model.scores(scale(x)), atol=1e-8)
    assert fitted.model.term_names(list("abcd"))[:7] == ["intercept", *"abcd", "a^2", "a × b"]


def test_the_parameter_count_under_l2_is_the_effective_number():
    x, y = overlapping(2)
    design = np.column_stack([np.ones(len(x)), x])
    hessian = design.T * peer(x, y, 20).predict_proba(x).prod(axis=1) @ design
    expected = np.trace(hessian @ np.linalg.inv(hessian + np.diag([0, 20, 20, 20, 20])))
    assert fit("logistic", x, y, l2=20.0).parameter_count == pytest.approx(expected)
    ends = fit_path("logistic", *overlapping(3), [{"l2": 1e-6}, {"l2": 1e9}])
    assert [model.parameter_count for model in ends] == pytest.approx([10, 2], abs=1e-3)


@pytest.mark.parametrize("rows", [100, 150], ids=["wholly", "one class of three"])
def test_separable_rows_give_a_result_and_a_caution_unless_penalised(rows):
    x, y = scaled(load_iris, rows)
    free, penalised = fit_path("logistic", x, y, [{}, {"l2": 1e-4}])
    assert "separated perfectly" in free.caution
    assert "l2=0.01" in free.caution
    assert (free.outputs(x).argmax(axis=1) == y).mean() > 0.98
    assert not penalised.caution
    np.testing.assert_array_equal(free.weights, fit("logistic", x, y).weights)


def test_running_out_of_steps_is_a_caution(monkeypatch):
    monkeypatch.setattr(newton, "MAX_STEPS", 2)
    assert "did not converge" in fit("logistic", *MOONS, l2=0.01).caution


@pytest.mark.parametrize(
    ("x", "reason"), [(np.eye(40), "makes 12,340 terms"), (np.eye(40)[:, :2] * 1e90, "too large to raise")]
)
def test_an_impossible_degree_fails_alone(x, reason):
    fine, failed = fit_path("logistic", x, np.arange(40) % 2, [{"l2": 1.0}, {"l2": 1.0, "degree": 3}])
    assert not isinstance(fine, Failure)
    assert reason in failed.reason


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(12))
def test_powers_of_unscaled_inputs_give_the_right_fit_or_a_caution(seed):
    random = np.random.default_rng(seed)
    (x, y), degree = overlapping(2 + seed % 2, 150, 2), 2 + seed % 3
    raw = x * 10.0 ** random.integers(-3, 5, 2) + random.choice([0, 2000])
    found, expected = (fit("logistic", rows, y, degree=degree) for rows in (raw, scale(x)))
    if "cale the inputs" not in found.caution:
        np.testing.assert_allclose(found.outputs(raw), expected.outputs(scale(x)), atol=1e-3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["logistic", "least-squares"])
@pytest.mark.parametrize("inputs", [1, 20])
@pytest.mark.parametrize("y", [[0, 1, 1, 1], [0, 1, 1, 1, 2]])
def test_inputs_that_are_all_constant_give_the_classes_shares(name, inputs, y):
    x, shares = np.full((len(y), inputs), 0.1), np.bincount(y) / len(y)
    for model in fit_path(name, x, np.array(y), [{}, {"l2": 1.0}, {"l1": 1.0, "degree": 2}]):
        np.testing.assert_allclose(model.outputs(x)[0], shares if name == "logistic" else 2 * shares - 1)


def use_batches(monkeypatch):
    monkeypatch.setattr(logistic, "is_exact", lambda *_: False)


@pytest.mark.parametrize("classes", [2, 3])
def test_mini_batches_come_close_to_the_minimum(monkeypatch, classes):
    x, y = overlapping(classes, 6000, 20)
    x = x * np.geomspace(1, 30, 20) + 100
    grid = [{}, {"l2": 3000.0}, {"l1": 500.0}]
    exact = fit_path("logistic", x, y, grid)
    use_batches(monkeypatch)
    models = fit_path("logistic", x, y, grid)
    for params, best, model in zip(grid, exact, models, strict=True):
        assert objective(model, x, y, **params) == pytest.approx(objective(best, x, y, **params), rel=2e-3)
        assert not model.caution
    assert (models[2].weights == 0).sum() >= 0.8 * (exact[2].weights == 0).sum() > 0
    np.testing.assert_allclose(fit("logistic", x, y, l2=3000.0).weights, models[1].weights, atol=1e-10)


@pytest.mark.parametrize("batches", [False, True])
def test_the_history_ends_at_the_models_own_losses(monkeypatch, batches):
    if batches:
        use_batches(monkeypatch)
    (x, y), shown = MOONS, []
    watching = {"watch": (x[150:], y[150:]), "show": lambda at, model: shown.append(model)}
    (model,) = fit_path("logistic", x[:150], y[:150], [{"degree": 2, "l2": 1.0}], **watching)
    assert model.history.train[-1] == pytest.approx(peer_log_loss(y[:150], model.outputs(x[:150])))
    assert model.history.validation[-1] == pytest.approx(peer_log_loss(y[150:], model.outputs(x[150:])))
    assert len(shown[0].history.train) == 1


def test_mnist_reaches_92_and_a_half_percent():
    results = run("builtin:mnist", "logistic", {}, scale="pixels", cv="none")
    assert results.records.test[0] <= 0.075
    assert not results.records.cautions


def test_separable_rows_with_many_inputs_are_predicted_as_well_as_by_scikit_learn():
    x, y = load_digits(return_X_y=True)
    x, training, new = x / 16, slice(200), slice(200, None)
    ours = mdlgui.select(x[training], y[training], models="logistic", cv="none", scale="none", as_is=True)
    peer = LogisticRegression(C=1e12, max_iter=1000).fit(x[training], y[training])
    assert np.mean(ours.predict(x[new]) == y[new]) > peer.score(x[new], y[new]) - 0.01
    assert "separated perfectly" in repr(ours)
