"""IDX files, and images saved as CSV."""

import gzip
import struct

import numpy as np
import pytest

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import Input, input_matrix
from mdlgui.engine.experiment import DataRef, ReadOptions
from mdlgui.files.reading import read_table
from mdlgui.files.sources import load_table

IMAGES = np.arange(24, dtype=np.uint8).reshape(4, 2, 3)
LABELS = np.array([7, 0, 3, 3], np.uint8)


def idx(array):
    return bytes([0, 0, 8, array.ndim]) + struct.pack(f">{array.ndim}I", *array.shape) + array.tobytes()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "train-images-idx3-ubyte.gz").write_bytes(gzip.compress(idx(IMAGES)))
    (tmp_path / "train-labels.idx1-ubyte").write_bytes(idx(LABELS))
    (tmp_path / "t10k-images-idx3-ubyte").write_bytes(idx(IMAGES[:2]))
    (tmp_path / "t10k-labels-idx1-ubyte").write_bytes(idx(LABELS[:2]))
    return tmp_path


@pytest.mark.parametrize("name", ["", "train-images-idx3-ubyte.gz", "train-labels.idx1-ubyte"])
def test_a_folder_or_a_training_file_gives_both_sets(folder, name):
    table = read_table(folder / name, ReadOptions())
    assert (table.image_shape, table.target, table.test.rows) == ((2, 3), "label", 2)
    np.testing.assert_array_equal(table.pixels, IMAGES.reshape(4, 6))
    np.testing.assert_array_equal(table.column("label").values, LABELS)


def test_a_test_file_gives_itself(folder):
    table = read_table(folder / "t10k-images-idx3-ubyte", ReadOptions())
    assert (table.rows, table.test) == (2, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            bytes([0, 0, 8, 1]) + struct.pack(">I", 4_000_000_000) + b"1234",
            "says that it holds 4,000,000,000",
        ),
        (idx(LABELS[:3]), "do not belong together"),
        (b"labels", "not the IDX file"),
        (None, "file of its labels"),
    ],
)
def test_broken_idx_files_are_refused(folder, content, cause):
    path = folder / "train-labels.idx1-ubyte"
    path.unlink() if content is None else path.write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_table(folder, ReadOptions())


@pytest.fixture(scope="module")
def digits():
    table = load_table(DataRef("builtin:mnist"))
    assert (table.rows, table.test.rows, table.image_shape) == (60_000, 10_000, (28, 28))
    assert table.column("label").values[:5].tolist() == [5, 0, 4, 1, 9]
    return table.pixels[:6].copy(), table.column("label").values[:6].copy()


@pytest.mark.parametrize("form", ["kaggle", "no names", "label last", "numbered names", "floats", "words"])
def test_mnist_as_csv_is_recognised(read, digits, form):
    pixels, labels = digits
    lines = []
    for image, label in zip(pixels.tolist(), labels.tolist(), strict=True):
        row = [f"{value}.0" if form == "floats" else str(value) for value in image]
        row.insert(784 if form == "label last" else 0, f"d{label}" if form == "words" else str(label))
        lines.append(",".join(row))
    if form in ("kaggle", "numbered names"):
        lines.insert(0, "label," + ",".join(f"{'pixel' * (form == 'kaggle')}{n}" for n in range(1, 785)))
    table = read("\n".join(lines))
    assert (table.image_shape, table.target, table.pixels.dtype) == ((28, 28), "label", np.uint8)
    np.testing.assert_array_equal(table.pixels, pixels)
    assert form == "words" or table.column("label").values.tolist() == labels.tolist()
    assert input_matrix(table, tuple(Input(f"pixel{n}") for n in range(784))) is table.pixels


def test_other_wide_tables_are_not_images(read, digits):
    assert read("\n".join("1," + ",".join(map(str, row / 255)) for row in digits[0])).pixels is None


def test_the_companions_that_macos_adds_are_passed_over(folder):
    for path in list(folder.iterdir()):
        path.with_name(f"._{path.name}").write_bytes(b"\0\x05\x16\x07\0\2\0\0Mac OS X")
    table = read_table(folder, ReadOptions())
    assert (table.rows, table.test.rows) == (4, 2)
