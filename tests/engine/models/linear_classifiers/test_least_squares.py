from dataclasses import replace
from threading import Event

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits, load_iris
from sklearn.linear_model import RidgeClassifier

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.stoppable import LONG_SIZE
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.fitting.cross_validation import PlainCrossValidator, cross_validator_for
from mdlgui.engine.fitting.family import Failure
from mdlgui.engine.models.linear_classifiers.least_squares.moments import moments_of
from mdlgui.engine.models.linear_classifiers.least_squares.shortcut import RidgeCrossValidator
from mdlgui.engine.run.study import Study
from tests.engine.models.fitted_paths import fit, fit_path, run

PENALTIES = (1e-3, 1.0, 300.0)


def wide():
    random = np.random.default_rng(0)
    return random.normal(size=(30, 80)) + 3, np.arange(30) % 3


@pytest.mark.parametrize(
    "data", [*(load(return_X_y=True) for load in (load_iris, load_breast_cancer, load_digits)), wide()]
)
def test_a_path_equals_ridge_classifier(data):
    x, y = data
    models = fit_path("least-squares", x, y, [{"l2": l2} for l2 in PENALTIES])
    for l2, model in zip(PENALTIES, models, strict=True):
        peer = RidgeClassifier(alpha=l2, solver="svd").fit(x, y)
        np.testing.assert_allclose(model.weights.T.ravel(), peer.coef_.ravel(), rtol=1e-6, atol=1e-8)
        np.testing.assert_allclose(model.intercepts, peer.intercept_, rtol=1e-6)
        assert (model.outputs(x).argmax(axis=1) == peer.predict(x)).all()


@pytest.mark.parametrize("data", [load_digits(return_X_y=True), wide()])
def test_without_a_penalty_dependent_columns_get_the_smallest_weights(data):
    x, y = np.column_stack([data[0], data[0][:, 5] + data[0][:, 6]]), data[1]
    expected = np.linalg.lstsq(x - x.mean(axis=0), 2.0 * np.eye(y.max() + 1)[y] - 1)[0]
    np.testing.assert_allclose(fit("least-squares", x, y).weights, expected, atol=1e-8)


def test_without_a_penalty_the_units_of_the_inputs_do_not_matter():
    x, y = load_iris(return_X_y=True)
    moved = x * [1e-6, 1e7, 1, 1e3] + [0, 0, 1e6, 0]
    expected = fit("least-squares", x, y).outputs(x)
    np.testing.assert_allclose(fit("least-squares", moved, y).outputs(moved), expected, atol=1e-7)


def test_the_parameter_count_is_the_trace_of_the_hat_matrix():
    x, y = load_iris(return_X_y=True)
    centred = x - x.mean(axis=0)
    trace = np.trace(centred @ np.linalg.solve(centred.T @ centred + 10 * np.eye(4), centred.T))
    assert fit("least-squares", x, y, l2=10.0).parameter_count == pytest.approx(3 * (trace + 1))


def test_coefficients_are_in_the_files_own_units():
    results = run("builtin:iris", "least-squares", {}, scale="standard", cv="none")
    fitted, data = results.fits[0], results.data
    peer = RidgeClassifier(alpha=0).fit(data.x, data.y)
    found = fitted.model.coefficients(fitted.columns.offset, fitted.columns.spread)
    np.testing.assert_allclose(found, np.column_stack([peer.intercept_, peer.coef_]), rtol=1e-8)


def test_pixel_moments_lose_nothing_to_float32():
    random = np.random.default_rng(0)
    x, y = random.integers(0, 256, (5000, 6), np.uint8), random.integers(0, 3, 5000)
    x[:, 0], x[7, 0] = 0, 1
    found, expected = moments_of(x, y, 3, SILENT), moments_of(x.astype(float), y, 3, SILENT)
    np.testing.assert_allclose(found.gram, expected.gram, rtol=1e-10)
    np.testing.assert_allclose(found.cross, expected.cross, rtol=1e-9)


def awkward_table():
    """One row alone has an outlier, a value in an otherwise constant column, a level and a class."""
    x, y = load_iris(return_X_y=True)
    x = np.column_stack([x, np.full(150, 0.1), np.arange(150) % 2])[::3]
    x[3, 1], x[9, 4], x[20, 5] = 1e4, 7, 2
    y = np.where(np.arange(50) == 30, 3, y[::3])
    inputs = (*map(Input, "abcde"), Input("kind", ("p", "q", "r")))
    return Dataset(x, y, inputs, "t", np.arange(50), tuple("wxyz"))


def images(rows=300):
    x, y = load_digits(return_X_y=True)
    inputs = tuple(Input(str(pixel)) for pixel in range(64))
    pixels = (x[:rows] * 15).astype(np.uint8)
    return Dataset(pixels, y[:rows], inputs, "t", np.arange(rows), tuple("0123456789"))


def odd_or_even():
    """Two classes share one score, and a whole pack of the images is blank."""
    data = images(1700)
    data.x[data.y % 2 == 0] = 0
    return replace(
        data,
        x=np.tile(data.x, (2, 1)),
        y=np.tile(data.y % 2, 2),
        classes=("even", "odd"),
        source_rows=np.arange(3400),
    )


@pytest.mark.parametrize(
    ("data", "scale", "cv", "tolerance"),
    [
        (awkward_table(), "standard", "kfold:5", 1e-7),
        (awkward_table(), "minmax", "loo", 1e-7),
        (awkward_table(), "none", "holdout:0.3", 1e-7),
        (images(), "pixels", "stratified:2", 1e-3),
        (images(), "standard", "kfold:3", 1e-3),
        (images(1700), "standard", "kfold:4", 1e-3),
        (images(1700), "pixels", "stratified:3", 1e-3),
        (odd_or_even(), "minmax", "kfold:3", 1e-3),
    ],
)
def test_merged_folds_equal_a_fit_per_split(data, scale, cv, tolerance):
    grid = ModelGrid.of("least-squares", l2="0.01,10")
    experiment = Experiment(DataRef("t"), task="classification", models=(grid,), cv=cv, scale=scale)
    job = Study.of(replace(experiment, repeats=1 if cv == "loo" else 2), data).job([0, 1], keep_outputs=True)
    validator = cross_validator_for(job)
    assert isinstance(validator, RidgeCrossValidator)
    for quick, plain in zip(
        validator.split_scores(SILENT), PlainCrossValidator(job).split_scores(SILENT), strict=True
    ):
        np.testing.assert_allclose(quick.outputs, plain.outputs, rtol=tolerance, atol=tolerance)
        np.testing.assert_array_equal(quick.train, plain.train)
        np.testing.assert_array_equal(quick.validation, plain.validation)
    for quick, plain in zip(validator.refit(SILENT), PlainCrossValidator(job).refit(SILENT), strict=True):
        np.testing.assert_allclose(quick.model.weights, plain.model.weights, atol=tolerance)


def test_too_many_inputs_are_refused():
    failure = fit("least-squares", np.broadcast_to(0.0, (5000, 4001)), np.arange(5000) % 2)
    assert isinstance(failure, Failure)
    assert "at most 4,000 inputs" in failure.reason


def test_mnist_reaches_86_percent():
    results = run("builtin:mnist", "least-squares", {}, scale="pixels", cv="none")
    assert results.records.test[0] == pytest.approx(0.14, abs=0.002)


@pytest.mark.parametrize(
    "validator, rows",
    [(RidgeCrossValidator, 700), (PlainCrossValidator, 700), (PlainCrossValidator, LONG_SIZE)],
)
def test_stop_does_not_wait_for_the_eigendecomposition(validator, rows, monkeypatch):
    stop, release, finished = Event(), Event(), Event()

    def slow(matrix):
        stop.set()
        release.wait(30)
        finished.set()
        raise Cancelled

    monkeypatch.setattr(np.linalg, "eigh", slow)
    x = np.random.default_rng(0).normal(size=(rows, 650))
    inputs = tuple(Input(str(at)) for at in range(650))
    data = Dataset(x, np.arange(rows) % 2, inputs, "t", np.arange(rows), ("no", "yes"))
    experiment = Experiment(DataRef("t"), task="classification", models=(ModelGrid.of("least-squares"),))
    with pytest.raises(Cancelled):
        validator(Study.of(experiment, data).job([0])).refit(Monitor(stop))
    assert not finished.is_set()
    release.set()
