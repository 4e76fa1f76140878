"""AIC, BIC, the asymptotic code and the textbook code, against their formulas worked out apart."""

import math

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LassoLarsIC, LogisticRegression, Ridge
from sklearn.metrics import log_loss

import mdlgui

close = np.testing.assert_allclose
RANDOM = np.random.default_rng(2)
X = RANDOM.normal(size=(40, 3))
T = 1 + X @ [2, -1, 0] + RANDOM.normal(size=40)
NAMES = ["aic", "bic", "asymptotic", "textbook"]


def only(x, t, model, settings=None, **options):
    selection = mdlgui.select(
        x, t, models={model: settings}, cv="none", scale="none", criteria=NAMES, **options
    )
    return selection.to_dict()["candidates"][0]


def assert_information(found, log_likelihood, count):
    close(found["aic"], 2 * count - 2 * log_likelihood)
    close(found["bic"], count * math.log(40) - 2 * log_likelihood)
    close(found["asymptotic_bits"], count / 2 * math.log2(40) - log_likelihood / math.log(2))


@pytest.mark.parametrize("l2", [0, 20])
def test_regression_counts_effective_weights_and_not_the_noise(l2):
    design = np.column_stack([np.ones(40), X])
    hat = design @ np.linalg.solve(design.T @ design + np.diag([0, l2, l2, l2]), design.T)
    errors = T - hat @ T
    log_likelihood = norm(scale=np.sqrt(np.mean(errors**2))).logpdf(errors).sum()
    assert_information(only(X, T, "linear", {"l2": l2}), log_likelihood, np.trace(hat))


def test_the_lasso_counts_its_non_zero_weights():
    peer = LassoLarsIC().fit(X, T)
    found = only(X, T, "linear", {"l1": 2 * 40 * peer.alphas_[2]})
    close(found["bic"] - found["aic"], 3 * (math.log(40) - 2))


def test_classes_use_their_probabilities():
    labels = (T > 1).astype(int)
    peer = LogisticRegression(C=1e30, solver="newton-cg", tol=1e-12).fit(X, labels)
    nats = log_loss(labels, peer.predict_proba(X), normalize=False)
    found = only(X, labels, "logistic")
    assert_information(found, -nats, 4)
    close(found["textbook"], 4 * 8 + nats / math.log(2))


@pytest.mark.parametrize("form", ["count", "l1", "l2"])
@pytest.mark.parametrize("ridge", [False, True])
def test_textbook_forms(form, ridge):
    peer = Ridge(3).fit(X, T)
    weights = np.append(peer.intercept_, peer.coef_)
    found = only(X, T, "linear", {"l2": 3}, textbook_form=form, textbook_ridge=ridge, bits_per_weight=5)
    close(
        found["textbook_model"], 5 * {"count": 4, "l1": np.abs(weights).sum(), "l2": weights @ weights}[form]
    )
    close(found["textbook_data"], np.sum((T - peer.predict(X)) ** 2) + ridge * 3 * peer.coef_ @ peer.coef_)


def test_the_textbooks_ridge_term_follows_a_penalised_intercept():
    # (ΦᵀΦ + I)⁻¹Φᵀt = [[4, 3], [3, 6]]⁻¹ [7, 10] = (4/5, 19/15), and the minimum is tᵀt − wᵀΦᵀt.
    found = only([0, 1, 2], [1, 2, 4], "linear", {"l2": 1, "penalise_intercept": True}, textbook_ridge=True)
    close(found["textbook"], 2 * 8 + 21 - (7 * 4 / 5 + 10 * 19 / 15))


@pytest.mark.parametrize(("prior", "alpha"), [(None, 1), ((0.25, 9), 0.25)])
def test_the_asymptotic_prior(prior, alpha):
    weights = np.linalg.lstsq(np.column_stack([np.ones(40), X]), T)[0]
    added = (
        only(X, T, "linear", asymptotic_prior=True, prior=prior)["asymptotic_bits"]
        - only(X, T, "linear")["asymptotic_bits"]
    )
    close(added, -norm(scale=alpha**-0.5).logpdf(weights).sum() / math.log(2))


@pytest.mark.parametrize(
    ("t", "model", "reason"),
    [
        (T, "knn", "does not tune weights"),
        (T > 1, "least-squares", "no probabilities"),
    ],
)
def test_where_there_is_no_likelihood(t, model, reason):
    found = only(X, t, model)
    assert all(reason in found["unavailable"][name] for name in ("aic", "bic", "asymptotic"))
    assert found["textbook"] is None


def sweep(x, t, models, **options):
    return mdlgui.select(x, t, models=models, cv="none", task="regression", **options).to_dict()


def test_aicc_cp_and_adjusted_r_squared():
    found = sweep(X[:, 0], T, {"polynomial": {"degree": range(4)}})["candidates"]
    errors = [np.sum((np.polyval(np.polyfit(X[:, 0], T, d), X[:, 0]) - T) ** 2) for d in range(4)]
    for k, (candidate, error) in enumerate(zip(found, errors, strict=True), 1):
        close(candidate["aicc"] - candidate["aic"], 2 * (k + 1) * (k + 2) / (40 - k - 2))
        close(candidate["cp"], error / (errors[3] / 36) - 40 + 2 * k)
        close(candidate["adjusted_r2"], 1 - error / errors[0] * 39 / (40 - k), atol=1e-12)


def test_cp_takes_one_noise_level_for_all_kinds_of_model():
    line, cubic = sweep(X[:, 0], T, {"linear": {"l2": 0}, "polynomial": {"degree": 3}})["candidates"]
    close(cubic["cp"], 4)
    close(line["cp"], 36 * line["train"] / cubic["train"] - 36)


def test_choosing_inputs_is_charged_for():
    (searched,) = sweep(X, T, {"linear": {"keep": 2}})["candidates"]
    (given,) = sweep(X[:, :2], T, {"linear": {"l2": 0}})["candidates"]
    close(searched["aic"], given["aic"])
    close(searched["bic"] - given["bic"], 2 * math.log(3))
    close(searched["log_evidence"] - given["log_evidence"], -math.log(3))
    close(searched["asymptotic_bits"], searched["bic"] / (2 * math.log(2)))


@pytest.mark.parametrize(("degree", "offset"), [(1, 0), (2, 0.5), (3, 1e6)])
def test_the_simplest_exact_fit_wins(degree, offset):
    x = np.arange(-10.0, 15)
    choice = sweep(x, x**degree + offset, {"polynomial": {"degree": range(7)}})["choice"]
    assert {index for name, index in choice.items() if name not in ("cv", "one_se")} == {degree}


def test_as_many_weights_as_rows_have_no_likelihood():
    (found,) = sweep(X[:6, 0], T[:6], {"polynomial": {"degree": 5}})["candidates"]
    assert found["aic"] is found["aicc"] is found["bic"] is found["cp"] is None
