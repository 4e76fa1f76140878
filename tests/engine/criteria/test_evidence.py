"""The evidence against the Gaussian marginal written out in full."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, logsumexp
from scipy.stats import multivariate_normal
from sklearn.linear_model import BayesianRidge, LogisticRegression

import mdlgui
from mdlgui.engine.criteria.evidence import model_probabilities, predictive_band

close = np.testing.assert_allclose
RANDOM = np.random.default_rng(1)
X = RANDOM.uniform(size=25)
T = np.sin(2 * np.pi * X) + 0.2 * RANDOM.normal(size=25)


def run(x, t, models, **options):
    return mdlgui.select(
        x, t, models=models, **{"cv": "none", "scale": "none", "criteria": ["evidence"]} | options
    )


def candidates(*arguments, **options):
    return run(*arguments, **options).to_dict()["candidates"]


def marginal(design, t, alpha, beta):
    return multivariate_normal(cov=np.eye(len(t)) / beta + design @ design.T / alpha).logpdf(t)


def test_bishops_curve_fitting_data(real_data):
    x, t = np.loadtxt(real_data / "curvefitting.txt")
    found = run(x, t, {"polynomial": {"degree": range(10)}}, prior=(0.005, 11.1)).to_dict()
    expected = [
        -23.1027,
        -17.8842,
        -20.3088,
        -13.9341,
        -13.7129,
        -14.3587,
        -14.9812,
        -15.4811,
        -15.9059,
        -16.2903,
    ]
    close([candidate["log_evidence"] for candidate in found["candidates"]], expected, atol=5e-5)
    assert found["choice"]["evidence"] == 4


def test_a_fixed_prior_and_its_two_parts():
    for degree, found in enumerate(candidates(X, T, {"polynomial": {"degree": range(8)}}, prior=(0.01, 20))):
        design = np.vander(X, degree + 1)
        mean = np.linalg.solve(design.T @ design + 0.01 / 20 * np.eye(degree + 1), design.T @ T)
        close(found["log_evidence"], marginal(design, T, 0.01, 20))
        close(found["evidence_fit"], multivariate_normal(design @ mean, 1 / 20).logpdf(T))
        close(found["evidence_fit"] + found["evidence_occam"], found["log_evidence"])


def test_unscaled_powers_against_exact_arithmetic():
    x, t, size = np.arange(46, 230, 8), np.round(10 * T[:23]), 11
    rows = np.array(
        [[Fraction(int(a)) ** k for k in range(size)] + [int(b)] for a, b in zip(x, t, strict=True)]
    )
    system, log_determinant = rows.T @ rows + np.diag([1] * size + [0]), 0.0
    for k in range(size):
        log_determinant += math.log(system[k, k])
        system = system - np.outer(system[:, k], system[k] / system[k, k])
    expected = -(len(x) * math.log(2 * math.pi) + float(system[-1, -1]) + log_determinant) / 2
    (found,) = candidates(x, t, {"polynomial": {"degree": size - 1}}, prior=(1, 1))
    close(found["log_evidence"], expected, atol=1e-5)


def integrated(powers, t, l2):
    """ln p(t | λ), with the intercept and ln σ summed over on a grid."""
    centred = powers - powers.mean(axis=0)
    shape = np.eye(len(t)) + centred @ centred.T / l2
    gaps = t - (t.mean() + np.arange(-2, 2, 0.01))[:, None]
    squares = np.einsum("bn,bn->b", gaps @ np.linalg.inv(shape), gaps)
    variances = np.exp(2 * np.arange(-4, 2, 0.02))[:, None]
    logs = -(len(t) * np.log(2 * np.pi * variances) + np.linalg.slogdet(shape)[1] + squares / variances) / 2
    return logsumexp(logs) + np.log(0.01 * 0.02 / np.sqrt(2 * np.pi * t.var()))


@pytest.mark.parametrize("degree", [0, 1, 3])
def test_an_unknown_prior_is_averaged_over(degree):
    (found,) = candidates(X, T + 1, {"polynomial": {"degree": degree}})
    powers = np.vander(X, degree + 1)[:, :-1]
    typical = np.median(25 * powers.var(axis=0)) if degree else 1
    strengths = np.arange(0.25, 22 if degree else 90, 0.5)
    prior = (1 + strengths / 10) ** -2 / 9 * 0.5
    each = [integrated(powers, T + 1, typical * np.exp(-strength)) for strength in strengths]
    close(found["log_evidence"], logsumexp(each, b=prior), atol=0.05)
    assert found["evidence_occam"] < 0


@pytest.mark.parametrize("l2", [0, 0.1])
def test_the_zero_and_the_unit_change_every_evidence_alike(l2):
    models = {"polynomial": {"degree": range(7), "l2": l2}}
    plain, changed = ([c["log_evidence"] for c in candidates(X, t, models)] for t in (T, 1000 * T + 1e7))
    close(np.subtract(plain, changed), 25 * math.log(1000))


def test_a_ridge_penalty_sets_the_ratio_of_the_precisions():
    for found in candidates(X, T, {"polynomial": {"degree": 5, "l2": [1e-4, 1], "penalise_intercept": True}}):
        l2 = found["params"]["l2"]
        best = minimize_scalar(lambda b, l2=l2: -marginal(np.vander(X, 6), T, l2 * b, b), bounds=(0.1, 99))
        close(found["log_evidence"], -best.fun)


@pytest.mark.parametrize(("degree", "mean"), [(5, 40.0), (5, 0.01), (0, 3.0), (30, 3.0)])
def test_an_intercept_that_the_ridge_leaves_alone_has_a_flat_prior(degree, mean):
    t, powers, l2 = T - T.mean() + mean, np.vander(X, degree + 1)[:, :-1], 0.1
    selection = run(X, t, {"polynomial": {"degree": degree, "l2": l2}})
    (found,) = selection.to_dict()["candidates"]
    close(found["log_evidence"], integrated(powers, t, l2))
    design = np.vander(X, degree + 1)
    hat = design @ np.linalg.solve(design.T @ design + np.diag([l2] * degree + [0]), design.T)
    expected = hat @ t, np.sqrt((1 + np.diag(hat)) / found["evidence_beta"])
    close(band(selection, X[:, None]), expected, atol=1e-5)


@pytest.mark.parametrize(("model", "t"), [("polynomial", T), ("logistic", T > 0)])
def test_no_penalty_has_no_evidence_in_a_sweep_of_penalties(model, t):
    none, some = candidates(X, t, {model: {"l2": [0, 1]}})
    assert "infinitely wide" in none["unavailable"]["evidence"] and some["log_evidence"] is not None


def test_with_a_fixed_prior_a_sweep_of_penalties_is_one_model():
    found = candidates(X, T, {"polynomial": {"l2": [0, 1e-3, 1]}}, prior=(0.01, 20))
    assert [candidate["log_evidence"] is not None for candidate in found] == [False, True, False]


@pytest.mark.parametrize(
    ("t", "models", "reason"),
    [
        (T, {"polynomial": {"l1": 1}}, "Gaussian prior"),
        (T, {"polynomial": {"smoothness": 1}}, "Gaussian prior"),
        (T, {"knn": {}}, "only for"),
    ],
)
def test_where_it_does_not_apply(t, models, reason):
    assert reason in candidates(X, t, models)[0]["unavailable"]["evidence"]


def test_model_probabilities():
    close(model_probabilities(np.array([-2000, np.nan, -2000 + math.log(3)])), [0.25, np.nan, 0.75])
    assert np.isnan(model_probabilities(np.full(2, np.nan))).all()


def band(selection, x):
    results = selection._results
    return predictive_band(results.data, results.fits[0], results.assessments["evidence"][0], x)


def test_the_band_is_bayesian_ridges():
    new = np.linspace(-0.2, 1.2, 9)
    peer = BayesianRidge(tol=1e-12, alpha_1=0, alpha_2=0, lambda_1=0, lambda_2=0, fit_intercept=False)
    peer.fit(np.vander((X - X.mean()) / X.std(), 5), T)
    expected = peer.predict(np.vander((new - X.mean()) / X.std(), 5), return_std=True)
    selection = run(X, T, {"polynomial": {"degree": 4}}, scale="standard", prior=(peer.lambda_, peer.alpha_))
    close(band(selection, new[:, None]), expected, 1e-4)


def test_more_weights_than_rows():
    x, new = np.split(np.random.default_rng(0).normal(size=(12, 20)), [8])
    selection = run(x, T[:8], {"linear": {"l2": 1}}, prior=(2, 5))
    design, fresh = (np.column_stack([np.ones(len(part)), part]) for part in (x, new))
    close(selection.to_dict()["candidates"][0]["log_evidence"], marginal(design, T[:8], 2, 5))
    spread = np.linalg.inv(2 * np.eye(21) + 5 * design.T @ design)
    expected = 5 * fresh @ spread @ design.T @ T[:8], np.sqrt(1 / 5 + np.diag(fresh @ spread @ fresh.T))
    close(band(selection, new), expected)


LABELS = (T + RANDOM.normal(size=25) > 0).astype(int)


def test_laplace_is_near_the_integral():
    x = (X - X.mean()) / X.std()
    (found,) = candidates(x, LABELS, {"logistic": {"l2": 0.5}})
    w = np.stack(np.meshgrid(*[np.arange(-8, 8, 0.05)] * 2), axis=-1).reshape(-1, 2)
    likelihood = np.exp(-np.logaddexp(0, (w @ np.vander(x, 2).T) * (1 - 2 * LABELS)).sum(axis=1))
    close(
        found["log_evidence"],
        np.log(likelihood @ multivariate_normal(cov=2 * np.eye(2)).pdf(w) * 0.05**2),
        atol=0.1,
    )


@pytest.mark.parametrize("labels", [LABELS, LABELS + (X > 0.7) * 2 * (1 - LABELS)])
def test_laplace_against_scikit_learns_peak_and_a_numerical_hessian(labels):
    design = np.vander(X, 3)
    peak = (
        LogisticRegression(C=1 / 0.3, fit_intercept=False, solver="newton-cg", tol=1e-12)
        .fit(design, labels)
        .coef_
    )

    def cost(w):
        scores = design @ w.reshape(peak.shape).T
        scores = scores if len(peak) > 1 else np.hstack([0 * scores, scores])
        return 0.3 / 2 * w @ w - log_softmax(scores, axis=1)[np.arange(25), labels].sum()

    w, steps = peak.ravel(), 1e-3 * np.eye(peak.size)
    hessian = [
        [cost(w + a + b) - cost(w + a - b) - cost(w - a + b) + cost(w - a - b) for a in steps] for b in steps
    ]
    expected = -cost(w) - np.linalg.slogdet(np.array(hessian) / 4e-6 / 0.3)[1] / 2
    (found,) = candidates(X, labels, {"logistic": {"degree": 2}}, prior=(0.3, 1))
    close(found["log_evidence"], expected, atol=1e-5)


@pytest.mark.parametrize("labels", [(T > 0).astype(int), (X > 0.5).astype(int)])
def test_laplace_re_estimates_alpha_even_for_separable_classes(labels):
    (free,) = candidates(X, labels, {"logistic": {"l2": 0}}, scale="standard")
    fixed = candidates(X, labels, {"logistic": {"l2": "1e-4..10:100"}}, scale="standard")
    close(free["log_evidence"], max(candidate["log_evidence"] for candidate in fixed), atol=2e-3)
