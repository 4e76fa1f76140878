"""Tables whose values fit in bytes: the same answers as from float64, in the table's own units."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import KFold, cross_val_predict, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import mdlgui
from mdlgui.engine.base import side_by_side
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.data import byte_rows
from mdlgui.engine.data.byte_rows import ByteRows, as_bytes, for_rows, preprocessor_of
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models.linear_classifiers.logistic import family as logistic
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.memory import table_of

DIGITS, Y = load_digits(return_X_y=True)
BYTES = np.rint(DIGITS * 255 / 16).astype(np.uint8)
FORMS = {
    "float32 / 255": BYTES / np.float32(255),
    "float64 / 255": BYTES / 255,
    "times 1/255": BYTES * np.float32(1 / 255),
    "/ 256": BYTES / 256,
    "whole numbers": BYTES.astype(int),
    "0 to 16": DIGITS,
    "-1 to 1": BYTES / np.float32(127.5) - 1,
    "normalised": (BYTES / np.float32(255) - np.float32(0.1307)) / np.float32(0.3081),
}


@pytest.fixture(autouse=True)
def digits_count_as_large(monkeypatch):
    monkeypatch.setattr(byte_rows, "FEWEST_INPUTS", 10)
    monkeypatch.setattr(byte_rows, "FEWEST_CELLS", 10)


def dataset(x):
    inputs = tuple(Input(f"x{place}") for place in range(x.shape[1]))
    return Dataset(x.astype(float), Y, inputs, "y", np.arange(len(Y)), tuple("0123456789"))


def run(x, model, scale, **settings):
    grids = (ModelGrid.of(model, **settings),)
    experiment = Experiment(
        DataRef("x"), models=grids, scale=scale, cv="kfold:4", criteria=("cv",), screen_inputs=False
    )
    return evaluate(prepare(experiment, table_of(x, Y)))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("scale", ["none", "standard", "minmax", "pixels"])
def test_bytes_are_prepared_as_their_values_would_be(form, scale):
    plain = dataset(FORMS[form])
    held = as_bytes(plain, SILENT)
    assert isinstance(held.take(np.arange(5)), ByteRows)
    found, expected = preprocessor_of(held, scale), preprocessor_of(plain, scale)
    np.testing.assert_allclose(
        for_rows(found, held).transform(held.x), expected.transform(plain.x), 1e-4, 1e-4
    )
    new = np.vstack([plain.x[:5] + 0.001, np.full(64, np.nan)])
    np.testing.assert_allclose(found.transform(new), expected.transform(new), 1e-4, 1e-4)


@pytest.mark.parametrize("stray", [0.5, 1e-9, -1 / 255, 2.0, np.nan, 1e60])
def test_one_value_off_the_steps_keeps_the_table_as_it_is(stray):
    data = dataset(np.vstack([BYTES[:-1] / 255, np.full(64, stray)]))
    assert as_bytes(data, SILENT) is data


@pytest.mark.parametrize(
    ("form", "scale", "scaler"),
    [
        ("float32 / 255", "none", None),
        ("-1 to 1", "standard", StandardScaler()),
        ("0 to 16", "minmax", MinMaxScaler()),
    ],
)
def test_least_squares_equals_the_ridge_classifier(form, scale, scaler):
    x = FORMS[form].astype(float)
    peer, folds = make_pipeline(scaler, RidgeClassifier(3.0)), KFold(4, shuffle=True, random_state=0)
    results = run(FORMS[form], "least-squares", scale, l2="3")
    expected = cross_validate(peer, x, Y, cv=folds, return_train_score=True)
    assert results.scores.validation[0] == pytest.approx(1 - expected["test_score"].mean())
    assert results.scores.train[0] == pytest.approx(1 - expected["train_score"].mean())
    held_out = cross_val_predict(peer, x, Y, cv=folds, method="decision_function")
    assert results.held_out[0].dtype == np.float32
    order = np.concatenate([rows for _, rows in folds.split(x)])
    np.testing.assert_allclose(results.held_out[0], held_out[order], atol=1e-4)
    np.testing.assert_allclose(
        results.outputs(0, x + 0.01), peer.fit(x, Y).decision_function(x + 0.01), atol=1e-5
    )


@pytest.mark.parametrize(
    ("model", "settings"), [("logistic", {}), ("network", {"hidden": "8", "epochs": "3"})]
)
def test_training_on_bytes_ends_where_training_on_the_values_does(model, settings, monkeypatch):
    monkeypatch.setattr(logistic, "is_exact", lambda *_: False)
    x = FORMS["float32 / 255"]
    found = run(x, model, "none", **settings)
    monkeypatch.setattr(byte_rows, "FEWEST_CELLS", 10**9)
    expected = run(x, model, "none", **settings)
    assert (found.held_out[0].dtype, expected.held_out[0].dtype) == (np.float32, np.float64)
    np.testing.assert_allclose(found.held_out[0], expected.held_out[0], atol=1e-3)
    np.testing.assert_allclose(
        found.outputs(0, x.astype(float)), expected.outputs(0, x.astype(float)), atol=1e-3
    )


def test_least_squares_does_not_depend_on_the_cores(monkeypatch):
    monkeypatch.setattr(side_by_side, "SHORT_WORK", 0)
    monkeypatch.setattr(side_by_side, "SHORT_STEP", 0)
    runs = []
    for cores in (1, 3):
        monkeypatch.setattr(side_by_side, "core_count", lambda cores=cores: cores)
        runs.append(run(FORMS["float32 / 255"], "least-squares", "none", l2="0.1,10"))
    np.testing.assert_array_equal(runs[0].held_out, runs[1].held_out)
    np.testing.assert_array_equal(runs[0].fits[1].model.weights, runs[1].fits[1].model.weights)


def test_changing_x_afterwards_changes_nothing():
    x = FORMS["float64 / 255"].copy()
    found = mdlgui.select(x, Y, models="least-squares", cv=3, criteria=["cv"])
    assert x.flags.writeable
    x[:] = 0
    np.testing.assert_array_equal(found._results.data.x, FORMS["float64 / 255"])
