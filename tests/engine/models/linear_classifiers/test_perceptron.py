import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris
from sklearn.linear_model import Perceptron
from sklearn.preprocessing import scale

from tests.engine.models.fitted_paths import fit, fit_path, run


def orders(rows, epochs):
    random = np.random.default_rng(0)
    return [random.permutation(rows) for _ in range(epochs)]


@pytest.mark.parametrize(("penalty", "strength"), [(None, 0.0), ("l2", 2.0), ("l1", 5.0)])
def test_two_classes_equal_scikit_learn_on_the_same_order_of_rows(penalty, strength):
    x, y = load_breast_cancer(return_X_y=True)
    x = scale(x)
    peer = Perceptron(penalty=penalty, alpha=strength / len(x), shuffle=False)
    # scikit-learn forgets the L1 that is owed between calls, so that one is compared over one epoch.
    epochs = 1 if penalty == "l1" else 3
    for number, order in enumerate(orders(len(x), epochs), 1):
        peer.set_params(eta0=0.5 / number).partial_fit(x[order], y[order], classes=[0, 1])
    model = fit("perceptron", x, y, epochs=epochs, rate=0.5, **({penalty: strength} if penalty else {}))
    np.testing.assert_allclose(model.weights.T, peer.coef_, atol=1e-9)
    np.testing.assert_allclose(model.intercepts, peer.intercept_, atol=1e-9)
    assert (model.weights == 0).any() == (penalty == "l1")


@pytest.mark.parametrize("batch", [1, 7])
def test_many_classes_follow_the_textbook_rule(batch):
    x, y = load_iris(return_X_y=True)
    x = x + np.random.default_rng(0).normal(0, 0.01, x.shape)
    inputs, weights = np.column_stack([np.ones(150), x]), np.zeros((3, 5))
    for number, order in enumerate(orders(150, 2), 1):
        for start in range(0, 150, batch):
            judge = weights.copy()
            for row in order[start : start + batch]:
                scores = judge @ inputs[row]
                rival = max((k for k in range(3) if k != y[row]), key=scores.__getitem__)
                if scores[rival] >= scores[y[row]]:
                    weights[y[row]] += inputs[row] / number
                    weights[rival] -= inputs[row] / number
    found = fit("perceptron", x, y, epochs=2, batch=batch).flat_weights()
    np.testing.assert_allclose(found, weights.ravel(), atol=1e-9)


def test_separable_rows_end_with_no_mistake():
    x, y = load_iris(return_X_y=True)
    model = fit("perceptron", scale(x[:100]), y[:100])
    assert (model.outputs(scale(x[:100])).argmax(axis=1) == y[:100]).all()


def test_a_sweep_equals_separate_runs_to_the_last_bit_even_in_float32():
    x, y = load_digits(return_X_y=True)
    x, y = (x[:300] / 17).astype(np.float32), y[:300]
    grid = [{"epochs": epochs} | rest for epochs in (2, 0, 3) for rest in ({}, {"l2": 1.0}, {"l1": 1.0})]
    for params, model in zip(grid, fit_path("perceptron", x, y, grid), strict=True):
        np.testing.assert_array_equal(model.flat_weights(), fit("perceptron", x, y, **params).flat_weights())


def test_the_history_holds_each_epochs_error_rates():
    x, y = load_iris(return_X_y=True)
    grid, watch = [{"epochs": epochs} for epochs in (1, 2, 3)], (x[1::2], y[1::2])
    models = fit_path("perceptron", x[::2], y[::2], grid, watch=watch)
    for rows, found in ((x[::2], models[-1].history.train), (x[1::2], models[-1].history.validation)):
        assert found.tolist() == [(model.outputs(rows).argmax(axis=1) != y[::2]).mean() for model in models]


def test_mnist_reaches_88_percent():
    assert run("builtin:mnist", "perceptron", {}, scale="pixels", cv="none").records[0].test <= 0.12
