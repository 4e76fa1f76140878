"""The `.mdlcode` file: codes written by earlier releases decode, and damaged ones say so.

The samples are never written again. To add one, list it here and run this file.
"""

import re
import struct
import zlib
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import sklearn.tree

from mdlgui.cli import main
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import DataRef
from mdlgui.files.code_file import decode_bytes
from mdlgui.files.sources import load_table

FOLDER = Path(__file__).parent / "codes"
TABLE = str(FOLDER / "table.csv")
NUMBERS, CLASSES = f"{TABLE}|--target size --ignore kind", f"{TABLE}|--target kind --ignore size"
DIGITS = "builtin:mnist|--target label --subsample 600"
SAMPLES = {
    "polynomial": f"{NUMBERS} --model polynomial degree=2 --missing drop",
    "lasso": f"{NUMBERS} --model polynomial degree=2 l1=8 --test-share 0.2",
    "gaussian-basis": f"{NUMBERS} --model gaussian-basis bases=4 keep=2",
    "sigmoid-basis": f"{NUMBERS} --model sigmoid-basis bases=3 width=0.25 --scale none",
    "fourier-basis": f"{NUMBERS} --model fourier-basis bases=3 width=2 --subsample 90 --seed 5",
    "regression-tree": f"{NUMBERS} --model tree depth=3",
    "regression-network": f"{NUMBERS} --model network hidden=4x3 l1=1 --scale minmax",
    "logistic": f"{CLASSES} --model logistic l2=0.1",
    "naive-bayes": f"{CLASSES} --model naive-bayes",
    "tree": f"{CLASSES} --model tree depth=3",
    "adaboost": f"{CLASSES} --model adaboost rounds=8",
    "image-network": f"{DIGITS} --model network hidden=12 l1=3 epochs=100",
    "stroke-network": f"{DIGITS} --model network view=strokes hidden=12 l1=2 epochs=100",
    "prequential-numbers": f"{NUMBERS} --model linear l2=0.1 --code prequential",
    "prequential-classes": f"{CLASSES} --model naive-bayes --code prequential",
    "prequential-polynomial": f"{NUMBERS} --model polynomial degree=2 l2=0.1 keep=2 --code prequential",
    "prequential-lasso": f"{NUMBERS} --model linear l1=3 --code prequential",
    "prequential-bumps": f"{NUMBERS} --model gaussian-basis bases=3 l2=0.1 --code prequential",
    "prequential-power-penalty": f"{NUMBERS} --model linear lp=1 p=1.5 --code prequential",
    "prequential-regression-tree": f"{NUMBERS} --model tree depth=2 min_leaf=5 --code prequential",
    "prequential-regression-network": f"{NUMBERS} --model network hidden=4 epochs=60 rate=0.02 "
    "--code prequential",
    "prequential-logistic": f"{CLASSES} --model logistic l2=1 --code prequential",
    "prequential-sparse-logistic": f"{CLASSES} --model logistic l1=0.5 keep=2 rank=forward "
    "--code prequential",
    "prequential-tree": f"{CLASSES} --model tree depth=2 min_leaf=5 --code prequential",
    "prequential-adaboost": f"{CLASSES} --model adaboost rounds=5 --code prequential",
    "prequential-knn": f"{CLASSES} --model knn k=7 --code prequential",
    "prequential-network": f"{CLASSES} --model network hidden=4 epochs=60 rate=0.02 --code prequential",
    "prequential-lda": f"{CLASSES} --model lda --code prequential",
    "prequential-qda": f"{CLASSES} --model qda shrinkage=0.1 --code prequential",
    "prequential-tanh-network": f"{CLASSES} --model network hidden=4 epochs=30 rate=0.05 activation=tanh "
    "--code prequential",
    "prequential-forest": f"{CLASSES} --model forest trees=3 min_leaf=2 --code prequential",
    "prequential-regression-forest": f"{NUMBERS} --model forest trees=2 inputs=0.5 --code prequential",
    "prequential-boosting": f"{CLASSES} --model boosting rounds=2 rate=0.5 depth=2 --code prequential",
    "prequential-histogram-boosting": f"{NUMBERS} --model boosting rounds=2 rate=0.6 form=histogram "
    "--code prequential",
    "prequential-image-logistic": f"{DIGITS} --model logistic l2=1 --code prequential",
    "prequential-image-network": f"{DIGITS} --model network hidden=12 epochs=20 --code prequential",
}
# Those are of version 1. Version 2 has one of each kind of trainer, and of each kind of two-part message.
TWO_PART = ("polynomial", "lasso", "fourier-basis", "regression-tree", "regression-network", "logistic")
SAMPLES |= {f"version-2/{n}": line for n, line in SAMPLES.items() if "prequential" in n or n in TWO_PART}
SAMPLES |= {
    "version-2/splines": f"{NUMBERS} --model splines knots=3",
    "version-2/prequential-splines": f"{NUMBERS} --model splines knots=3 l2=0.1 --code prequential",
    "version-2/prequential-components": f"{NUMBERS} --model linear components=2 --code prequential",
    "version-2/prequential-svm": f"{NUMBERS} --model svm c=5 --code prequential",
    "version-2/prequential-cubic": f"{NUMBERS} --model polynomial degree=3 --code prequential",
}
# Long enough for rounding to decide a split. Release 1.1 wrote them with scikit-learn 1.9.1, or as named.
SAMPLES |= {
    f"version-2/prequential-boosting-{name}": f"builtin:{name.removesuffix('-1.10')}|"
    "--model boosting rounds=40 --code prequential"
    for name in ("wine", "breast-cancer", "wine-1.10")
}
ASTRAY_IN_VERSION_2 = ["version-2/lasso", "version-2/prequential-numbers", "version-2/prequential-classes"]


@cache
def table_of(name):
    return load_table(DataRef(SAMPLES[name].split("|")[0]))


def sample(name):
    return (FOLDER / f"{name}.mdlcode").read_bytes()


def resealed(content):
    """With the file's own checksum made right again."""
    return content[:4] + struct.pack("<I", zlib.crc32(content[8:])) + content[8:]


def assert_right(decoded, table):
    column, sent = table.column(decoded.target), ~np.isnan(decoded.values)
    assert sent.sum() == (~column.missing()).sum() - decoded.unsent >= 90
    assert (decoded.values[sent] == column.values[sent]).all()
    assert not column.coded or decoded.classes == column.levels


@pytest.mark.parametrize("name", SAMPLES)
def test_a_stored_code_decodes(name):
    assert_right(decode_bytes(sample(name), table_of(name)), table_of(name))


@pytest.mark.parametrize(
    "name", [name for name in SAMPLES if name.startswith("prequential") and "image" not in name]
)
@pytest.mark.usefixtures("new_parameter")
def test_a_new_parameter_leaves_stored_codes_alone(name):
    assert_right(decode_bytes(sample(name), table_of(name)), table_of(name))


def test_another_scikit_learn_is_tried_and_is_named_if_it_trains_differently(monkeypatch):
    name = "prequential-forest"
    monkeypatch.setattr("sklearn.__version__", "1.42.dev0")
    assert_right(decode_bytes(sample(name), table_of(name)), table_of(name))
    other = sklearn.tree.ExtraTreeClassifier
    monkeypatch.setattr("sklearn.tree.DecisionTreeClassifier", lambda splitter, **rest: other(**rest))
    with pytest.raises(InputError, match=r"by scikit-learn 1\.9\.1.* the 1\.42\.0 that is installed"):
        decode_bytes(sample(name), table_of(name))


def test_any_damage_is_noticed():
    content, table = sample("tree"), table_of("tree")
    flipped = [content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :] for at in range(len(content))]
    for damaged in (*flipped, *(content[:size] for size in range(len(content))), content + bytes(4)):
        with pytest.raises(InputError, match=r"damaged or cut short|is not a code"):
            decode_bytes(damaged, table)


def test_a_newer_format_is_named():
    with pytest.raises(InputError, match=r"format version 4.*newer MDL Lab"):
        decode_bytes(sample("tree")[:3] + b"\4 laid out in a new way", table_of("tree"))


SLOW = re.compile("mnist|forest|boosting|tanh")  # their messages are laid out as the others are


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name",
    [name for name in SAMPLES if "/" not in name and not SLOW.search(SAMPLES[name])] + ASTRAY_IN_VERSION_2,
)
def test_a_message_that_goes_astray_never_gives_wrong_values(name):
    content, table, refusals = sample(name), table_of(name), 0
    for at in range(8, min(len(content), 72), 3):
        try:
            assert_right(
                decode_bytes(resealed(content[:at] + bytes([content[at] ^ 37]) + content[at + 1 :]), table),
                table,
            )
        except InputError:
            refusals += 1
    assert refusals >= 10


if __name__ == "__main__":
    for name, line in SAMPLES.items():
        data, options = line.split("|")
        if not (path := FOLDER / f"{name}.mdlcode").exists():
            main(["encode", data, *options.split(), "-o", str(path)])
