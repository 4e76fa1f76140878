import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn.datasets import load_digits, make_moons
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models.networks import trainer
from mdlgui.engine.models.networks.model import NetworkModel, activations, initial_network
from mdlgui.engine.models.networks.trainer import Trainer, backpropagate
from tests.engine.models.fitted_paths import fit, fit_path, run

X, Y = make_moons(200, noise=0.25, random_state=0)
X = scale(X)


@pytest.mark.parametrize("classes", [0, 2, 3])
@pytest.mark.parametrize("skipping_dark_inputs", [False, True])
def test_the_gradient_equals_finite_differences(monkeypatch, classes, skipping_dark_inputs):
    if skipping_dark_inputs:
        monkeypatch.setattr(trainer, "WIDE_LAYER", 0)
    random = np.random.default_rng(0)
    x = random.normal(size=(12, 4)) * [1, 0, 1, 1]
    y = np.arange(12) % classes if classes else random.normal(size=12)
    network = initial_network(Training(x, y, classes), "5x3")
    shapes = [part.shape for part in (*network.weights, *network.biases)]

    def parts(flat):
        pieces = np.split(flat, np.cumsum([np.prod(shape) for shape in shapes])[:-1])
        return [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=True)]

    def loss(flat):
        scores = activations(parts(flat)[:3], parts(flat)[3:], x)[-1]
        if not classes:
            return np.mean((scores[:, 0] - y) ** 2) / 2
        odds = np.exp(scores if classes > 2 else np.column_stack([np.zeros(12), scores]))
        return -np.log(odds[np.arange(12), y] / odds.sum(axis=1)).mean()

    flat = network.flat_weights().astype(float)
    gradient = np.full_like(flat, np.nan)
    backpropagate(parts(flat)[:3], parts(flat)[3:], x, y, parts(gradient))
    np.testing.assert_allclose(gradient, approx_fprime(flat, loss), atol=1e-6)


def test_leaving_out_learned_rows_barely_changes_the_gradient(monkeypatch):
    x, y = load_digits(return_X_y=True)
    x = (x / 16).astype(np.float32)
    network, gradients = fit("network", x, y, epochs=20), []
    for wide in (10**9, 0):
        monkeypatch.setattr(trainer, "WIDE_LAYER", wide)
        gradients.append([np.empty_like(part) for part in (*network.weights, *network.biases)])
        backpropagate(network.weights, network.biases, x[:256], y[:256], gradients[-1])
    for exact, quick in zip(*gradients, strict=True):
        assert 0 < np.linalg.norm(quick - exact) < 0.01 * np.linalg.norm(exact)


@pytest.mark.parametrize(
    ("rows_at_once", "activation"),
    [(200, "relu"), (64, "relu"), (200, "tanh"), (64, "logistic"), (200, "identity")],
)
def test_full_batch_steps_equal_scikit_learns_adam(monkeypatch, rows_at_once, activation):
    monkeypatch.setattr(NetworkModel, "rows_at_once", rows_at_once)
    settings = {"hidden": 6, "batch": 200, "activation": activation}
    start, end = fit_path("network", X, Y, [settings | {"epochs": n} for n in (0, 20)])
    peer = MLPClassifier((6,), activation, alpha=0, batch_size=200, learning_rate_init=0.01)
    peer.partial_fit(X, Y, classes=[0, 1])
    del peer._optimizer
    peer.coefs_, peer.intercepts_ = (
        [a.astype(float) for a in part] for part in (start.weights, start.biases)
    )
    for _ in range(20):
        peer.partial_fit(X, Y)
    np.testing.assert_allclose(end.outputs(X), peer.predict_proba(X), atol=1e-3)


@pytest.mark.parametrize("classes", [0, 2])
@pytest.mark.parametrize(("l2", "l1"), [(4.0, 0.0), (0.0, 4.0)])
def test_training_ends_where_the_stated_penalty_balances_the_loss(classes, l2, l1):
    y = Y if classes else scale(X[:, 0] * X[:, 1])
    network = fit("network", X, y, hidden=8, batch=200, epochs=2000, l2=l2, l1=l1)
    gradients = [np.empty_like(part) for part in (*network.weights, *network.biases)]
    backpropagate(network.weights, network.biases, X, y, gradients)
    weights, slopes = network.weights[1], gradients[1] * len(X) * (1 if classes else 2)
    used = np.abs(weights) > 0.05
    pull = l2 * weights * (1 if classes else 2) + l1 * np.sign(weights)
    np.testing.assert_allclose(slopes[used], -pull[used], rtol=0.1)
    assert used.any()


def test_l1_makes_real_zeros_and_drops_inputs_that_are_noise():
    x = np.column_stack([X, np.random.default_rng(0).normal(size=(200, 10))])
    dense, sparse = fit_path("network", x, Y, [{"epochs": 150}, {"epochs": 150, "l1": 3.0}])
    assert dense.parameter_count == 12 * 64 + 64 + 64 + 1
    assert np.count_nonzero(sparse.weights[0][2:]) < 20
    assert (sparse.outputs(x).argmax(axis=1) == Y).mean() > 0.8


def test_one_run_gives_every_epoch_count_to_the_last_bit():
    grid = [{"epochs": epochs, "patience": patience} for epochs in (40, 0, 3) for patience in (None, 1, 4)]
    for params, network in zip(grid, fit_path("network", X, Y, grid), strict=True):
        alone = fit("network", X, Y, **params)
        np.testing.assert_array_equal(network.flat_weights(), alone.flat_weights())
        np.testing.assert_array_equal(network.history.train, alone.history.train)


def test_early_stopping_keeps_the_best_epoch_and_avoids_learning_noise():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(400, 10)), random.integers(0, 2, 400)
    stopped, full = fit_path("network", x[:200], y[:200], [{"patience": 3}, {}], watch=(x[200:], y[200:]))
    assert len(stopped.history.train) == stopped.epochs + 3 < full.epochs
    assert log_loss(y[200:], stopped.outputs(x[200:])) < 0.8 < full.history.validation[-1]
    assert full.history.validation[-1] == pytest.approx(log_loss(y[200:], full.outputs(x[200:])), rel=1e-4)
    assert full.history.train[-1] == pytest.approx(log_loss(y[:200], full.outputs(x[:200])), rel=1e-4)


def test_defaults_learn_small_tables_in_any_units():
    assert (fit("network", X, Y).outputs(X).argmax(axis=1) == Y).mean() > 0.93
    x = np.linspace(-1.7, 1.7, 30)[:, None]
    y = 1e9 + 1e4 * np.sin(1.8 * x[:, 0])
    assert np.abs(fit("network", x, y).outputs(x) - y).max() < 1e3


def test_a_trainer_continues_from_given_weights_on_a_growing_prefix():
    x, y = load_digits(return_X_y=True)
    start = initial_network(Training(x / 16, y, 10), 32)
    before, learner, losses = start.flat_weights(), Trainer(start), []
    for rows in (5, 100, 400, 1200):
        for _ in range(3):
            learner.epoch(x[:rows] / 16, y[:rows])
        losses.append(log_loss(y[1200:], learner.network().outputs(x[1200:] / 16)))
    assert losses == sorted(losses, reverse=True)
    assert losses[-1] < 0.5
    np.testing.assert_array_equal(start.flat_weights(), before)
    assert learner.network().epochs == 12


@pytest.mark.parametrize(
    ("params", "hint"),
    [({"rate": 1e6}, "Lower the learning rate"), ({"hidden": "9000x9000"}, "Use fewer hidden units")],
)
def test_a_hopeless_candidate_fails_with_a_hint_and_the_others_go_on(params, hint):
    fine, failed = fit_path("network", X, X[:, 0] ** 2, [{"epochs": 5}, {"epochs": 5} | params])
    assert np.isfinite(fine.outputs(X)).all()
    assert hint in failed.reason


@pytest.mark.filterwarnings("error")
def test_inputs_past_float32_diverge_quietly():
    assert "scale the inputs" in fit("network", X * 1e60, Y).reason


def test_doing_worse_than_a_constant_is_a_caution():
    assert "did not converge" in fit("network", X * 100, Y, rate=1e-6, epochs=2).caution


def test_mnist_passes_96_percent_in_two_epochs():
    results = run("builtin:mnist", "network", {"hidden": "256", "epochs": "2"}, scale="pixels", cv="none")
    assert results.records.test[0] < 0.04
