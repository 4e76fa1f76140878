import io

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_matrix, save_npz

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import read_table

X = np.array([[1.5, 2], [3, np.nan], [5, 6]])
Y = np.array([0, 1, 1])
CELLS = {"X1": [1.5, 3, 5], "X2": [2, None, 6], "y": [0, 1, 1]}


def saved(save, *arrays, **named):
    save(content := io.BytesIO(), *arrays, **named)
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        saved(np.savez, y=Y, X=X),
        saved(np.savez_compressed, X=X.T, y=Y[:, None]),
        saved(savemat, {"X": X, "y": Y}),
        saved(savemat, {"X": csc_matrix(X), "y": Y[:, None]}, do_compression=True),
        saved(savemat, {"data": {"X": X, "y": Y}}),
    ],
    ids=["npz", "turned", "mat", "sparse", "struct"],
)
def test_inputs_and_target(read, cells, content):
    table = read(content)
    assert (cells(table), table.target, table.warnings) == (CELLS, "y", ())


def test_one_array(read, cells):
    assert cells(read(saved(np.save, X))) == {"column 1": CELLS["X1"], "column 2": CELLS["X2"]}
    records = np.array([(1.5, "oak"), (2.5, "elm")], [("size", float), ("tree", "U3")])
    assert cells(read(saved(np.save, records))) == {"size": [1.5, 2.5], "tree": ["oak", "elm"]}


def test_words_in_a_cell_array(read, cells):
    content = saved(savemat, {"meas": X, "species": np.array(["oak", "elm", "oak"], object)})
    assert cells(read(content))["species"] == ["oak", "elm", "oak"]


def test_test_arrays_come_along_and_others_are_named(read, cells):
    table = read(saved(savemat, {"X": X, "y": Y, "Xtest": X[:2], "ytest": Y[:2], "Xval": X, "w": np.ones(7)}))
    assert cells(table) == CELLS
    assert cells(table.test) == {name: values[:2] for name, values in CELLS.items()}
    assert "'Xval', 'w'" in table.warnings[0].message


def test_images_as_keras_saves_them(read):
    images = np.random.default_rng(0).integers(0, 256, (3, 28, 28), np.uint8)
    table = read(saved(np.savez, x_train=images, y_train=Y, x_test=images[:2], y_test=Y[:2]))
    assert (table.target, table.image_shape, table.test.rows) == ("y", (28, 28), 2)
    np.testing.assert_array_equal(table.pixels, images.reshape(3, -1))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (saved(np.save, np.array([{}, 1], object)), "Python objects"),
        (saved(np.savez, X=X, y=np.array([{}, 1, 2], object)), "Python objects"),
        (saved(np.save, X * 1j), "no array of real numbers"),
        (saved(np.save, X)[:-5], "cut short"),
        (saved(np.savez, X=X)[:-30], "cut short"),
        (saved(savemat, {"X": X})[:-5], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_sparse_matrix_of_scipy_is_a_table_not_its_indices(read, cells):
    table = read(saved(save_npz, csc_matrix([[0, 2.5], [3, 0], [0, 0]])))
    assert cells(table) == {"column 1": [0, 3, 0], "column 2": [2.5, 0, 0]}


@pytest.mark.parametrize("turned", [False, True])
def test_one_hot_targets_are_classes_and_none_becomes_an_input(read, cells, turned):
    arrays = {"X": X, "y": np.eye(2)[Y]}
    assert cells(read(saved(savemat, {key: a.T if turned else a for key, a in arrays.items()}))) == CELLS


def test_scikit_learns_feature_names_name_the_columns(read):
    table = read(saved(np.savez, data=X, target=Y, feature_names=["length", "width"]))
    assert (list(table.by_name()), table.warnings) == (["length", "width", "target"], ())


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (saved(np.savez, X=np.ones((5, 2)), y=Y), "'y' has 3 values, but the inputs have 5 rows"),
        (saved(savemat, {"X": X}, format="4"), "MATLAB 4"),
        (b"# Created by Octave 8.4.0\n# name: X\n# type: matrix\n 1 2\n 3 4\n", "save -v7"),
    ],
    ids=["short target", "MATLAB 4", "Octave"],
)
def test_the_cause_of_a_refusal_is_named(read, content, words):
    with pytest.raises(InputError, match=words):
        read(content, "data.mat")


def read_saved(tmp_path, save, *arrays, **named):
    (path := tmp_path / "arrays").write_bytes(saved(save, *arrays, **named))
    return read_table(path, ReadOptions())


@pytest.mark.parametrize("wrap", [lambda parts: parts, lambda parts: {"data": parts}])
def test_two_structs_are_the_training_and_the_test_rows(tmp_path, wrap):
    parts = {"train": {"X": np.vstack([X, X]), "y": np.tile(Y, 2)}, "test": {"X": X, "y": Y}}
    table = read_saved(tmp_path, savemat, wrap(parts))
    assert (table.rows, table.test.rows, list(table.by_name())) == (6, 3, ["X1", "X2", "y"])


def test_fields_of_one_name_in_two_structs_are_both_read(tmp_path):
    table = read_saved(tmp_path, savemat, {"left": {"size": [1, 2, 3]}, "right": {"size": [4, 5, 6]}, "y": Y})
    assert [c.values.tolist() for c in table.columns] == [[1, 2, 3], [4, 5, 6], [0, 1, 1]]


@pytest.mark.parametrize(
    "name", ["interval", "latest", "strain", "contest", "test_score", "blood_test", "val"]
)
def test_an_array_whose_name_only_holds_test_or_train_is_a_column(tmp_path, name):
    table = read_saved(tmp_path, np.savez, a=X[:, 0], y=Y, **{name: Y * 2})
    assert set(table.by_name()) == {"a", name, "y"}
