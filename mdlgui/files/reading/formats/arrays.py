"""NumPy's .npy and .npz, and MATLAB's .mat: the arrays that have as many rows are put side by side."""

import io
import math
import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import IO, Any

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError, damage_reported
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Column, Kind, Table
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import limits
from mdlgui.files.reading.cells import chunk_of
from mdlgui.files.reading.columns import ColumnReader, chosen_kinds, column_names
from mdlgui.files.reading.content import BlockFile, cut_short
from mdlgui.files.reading.images import as_images
from mdlgui.files.reading.numbers import is_number
from mdlgui.files.reading.remarks import Remarks, quoted

_NPY, _MAT = b"\x93NUMPY", b"MATLAB 5.0"
_NPZ = re.compile(rb"PK\x03\x04.{26}[^\0]{1,200}?\.npy", re.DOTALL)
_TARGET = re.compile(r"y|t|labels?|targets?|class(es)?", re.IGNORECASE)
# The word stands apart, as in X_train and trainX, or is joined to a usual name, as in xtest and testlabels.
_USUAL = "(?i:[xyt]|data|set|inputs?|features?|images?|labels?|targets?|class(?:es)?)"
_WITH_PART = re.compile(
    rf"(?P<before>|.*[_.\d]|.*[a-z](?=[A-Z])|{_USUAL})"
    r"(?P<part>(?i:train(?:ing)?|test(?:ing)?|val(?:id(?:ation)?)?))"
    rf"(?P<after>|[_.\d].*|(?<=[a-z])[A-Z].*|{_USUAL})"
)
_UNNAMED = ""
_TITLES = "feature_names"  # as scikit-learn calls them


def holds_arrays(start: bytes) -> bool:
    return start.startswith((_NPY, _MAT)) or _NPZ.match(start) is not None


def read_arrays(blocks: deque[bytes], name: str, options: ReadOptions, monitor: Monitor) -> Table:
    """With X_train and y_train, the arrays X_test and y_test become the test set."""
    loaders = {_MAT: _from_matlab, _NPY: _from_npy, b"PK": _from_npz}
    load = next(loader for start, loader in loaders.items() if blocks[0].startswith(start))
    with damage_reported(cut_short(name)), io.BufferedReader(BlockFile(blocks, monitor)) as file:
        try:
            arrays = dict(load(file, name))
        except ValueError as error:
            if "pickle" not in str(error):
                raise
            raise InputError(
                f"{name} holds Python objects, and loading those could run code. Save arrays of numbers or "
                "of strings, or a CSV file."
            ) from None
    arrays = {key: _as_classes(array) if _is_target(key) else array for key, array in arrays.items()}
    parts = _by_part(arrays)
    chosen = parts["tr"] or parts["te"] or parts["va"]
    kept = _of_equal_length({stem: arrays[key] for stem, key in chosen.items()}, name, options.transpose)
    used = [chosen[stem] for stem in kept]
    titles = arrays.get(_TITLES, np.empty(0))
    table = _table(kept, titles, name, options, monitor)
    if titles.size and titles.flat[0] in table.by_name():
        used.append(_TITLES)
    if chosen is parts["tr"] and parts["te"].keys() >= kept.keys():
        held = _of_equal_length({stem: arrays[parts["te"][stem]] for stem in kept}, name, options.transpose)
        test = _table(held, titles, f"{name} (test)", options, monitor)
        if list(test.by_name()) == list(table.by_name()):
            used += [parts["te"][stem] for stem in kept]
            table = replace(table, test=test, notes=(*table.notes, f"{test.rows:,} test rows come with it."))
    remarks = Remarks([f"The arrays read are {', '.join(map(quoted, used[:10]))}."] * (used != [_UNNAMED]))
    if unused := [key for key in arrays if key not in used]:
        remarks.warn(
            f"Not read, as no part of the table's {table.rows:,} rows: {', '.join(map(quoted, unused[:10]))}."
        )
    return remarks.attach(table)


def _part_and_stem(key: str) -> tuple[str, str]:
    """X_test is ('te', 'X'). A name that says nothing of a part is of the training rows, 'tr'."""
    found = _WITH_PART.fullmatch(key)
    if found is None:
        return "tr", key
    # In data.train.X, the struct that holds both parts is no part of the stem.
    before = "" if found["before"].endswith(".") and found["after"] else found["before"]
    stem = before.rstrip("_.") + found["after"].lstrip("_.")
    return (found["part"][:2].lower(), stem) if stem else ("tr", key)


def _by_part(arrays: dict[str, Array]) -> dict[str, dict[str, str]]:
    """For the training, test and validation rows: the arrays' names, by their stems."""
    parts: dict[str, dict[str, str]] = {"tr": {}, "te": {}, "va": {}}
    for key in arrays:
        part, stem = _part_and_stem(key)
        parts[part].setdefault(stem, key)
    training = parts["tr"]
    for others in (parts["te"], parts["va"]) if training else ():
        # A few vectors, such as test_score and blood_test, are no second table but columns of this one.
        second_table = any(arrays[key].squeeze().ndim > 1 for key in others.values())
        if not (second_table or others.keys() >= training.keys() or any(map(_TARGET.fullmatch, others))):
            training |= {key: key for key in others.values()}
            others.clear()
    return parts


def _from_npy(file: IO[bytes], name: str) -> Iterator[tuple[str, Array]]:
    yield _UNNAMED, np.load(file, allow_pickle=False)


def _from_npz(file: IO[bytes], name: str) -> Iterator[tuple[str, Array]]:
    with np.load(file, allow_pickle=False) as arrays:
        if sum(member.file_size for member in arrays.zip.infolist()) > limits.MAX_BYTES:
            raise limits.too_many_bytes(name, "unpacks to", limits.MAX_BYTES)
        if not {"format", "shape", "data"} <= set(arrays):
            yield from ((key, array) for key, array in arrays.items() if isinstance(array, np.ndarray))
            return
    from scipy.sparse import load_npz

    file.seek(0)
    yield from _variables({_UNNAMED: load_npz(file)}, name)


def _from_matlab(file: IO[bytes], name: str) -> Iterator[tuple[str, Array]]:
    from scipy.io import loadmat, whosmat

    for _, shape, _ in whosmat(file):
        limits.check_cells(name, math.prod(shape))
    found = dict(_variables(loadmat(file, simplify_cells=True), name))
    # A field goes by its own name, unless that would lose it or the word that marks a test set.
    uses = Counter(path.rpartition(".")[2] for path in found)
    for path, array in found.items():
        struct, _, own = path.rpartition(".")
        yield own if uses[own] == 1 and not _WITH_PART.fullmatch(struct) else path, array


def _variables(variables: Mapping[str, Any], name: str, struct: str = "") -> Iterator[tuple[str, Array]]:
    """A struct's fields count as variables, called as in train.X, and a cell array of words as words."""
    for own, value in variables.items():
        key = struct + own
        if isinstance(value, Mapping):
            yield from _variables(value, name, f"{key}.")
        elif isinstance(value, list) and not key.startswith("__"):  # an array of structs: listed as not read
            yield key, np.empty(0)
        elif hasattr(value, "toarray"):  # a sparse matrix
            limits.check_cells(name, math.prod(value.shape))
            yield key, value.toarray()
        elif isinstance(value, np.ndarray) and not value.dtype.names:
            yield key, value.astype(str) if value.dtype == object and _is_flat(value) else value


def _is_flat(cells: Array) -> bool:
    return all(map(np.isscalar, cells.flat))


def _is_target(key: str) -> bool:
    return _TARGET.fullmatch(_part_and_stem(key)[1]) is not None


def _as_classes(targets: Array) -> Array:
    """One-hot targets, a row or a column for each example, as class numbers from 0. Others are unchanged."""
    if targets.ndim == 2 and min(targets.shape) > 1 and targets.dtype.kind in "biuf":
        rows = targets if targets.shape[0] >= targets.shape[1] else targets.T
        if ((rows == 0) | (rows == 1)).all() and (rows.sum(axis=1) == 1).all():
            classes: Array = rows.argmax(axis=1)
            return classes
    return targets


def _of_equal_length(arrays: dict[str, Array], name: str, transpose: bool) -> dict[str, Array]:
    """Those with as many rows as the target, or else as the largest; turned if they lie the other way."""
    arrays = {key: a for key, a in arrays.items() if a.ndim and a.size and a.dtype.kind in "biufSUMmV"}
    if not arrays:
        raise InputError(
            f"{name} holds no array of real numbers or of words. Save it as a matrix, or as a CSV file."
        )
    arrays = {k: a.reshape(-1) if a.size == max(a.shape) else a for k, a in arrays.items()}
    largest = max(arrays.values(), key=lambda array: array.size)
    rows = largest.shape[-1 if transpose else 0]
    if target := _target_among(arrays):
        fitting = [a for a in arrays.values() if len(arrays[target]) in (a.shape[0], a.shape[-1])]
        if len(fitting) > 1:
            largest, rows = max(fitting, key=lambda array: array.size), len(arrays[target])
    kept = {}
    for key, array in arrays.items():
        if array.shape[-1] == rows and (transpose or len(array) != rows):
            if array is largest or array.ndim == 1 or largest.shape[0] != rows:
                kept[key] = np.moveaxis(array, -1, 0)
        elif len(array) == rows:
            kept[key] = array
    if target and target not in kept and target.lower() in ("y", "target"):
        raise InputError(
            f"In {name}, '{target}' has {len(arrays[target]):,} values, but the inputs have {rows:,} rows. "
            "Save one value for each row."
        )
    return kept


def _target_among(arrays: dict[str, Array]) -> str | None:
    """`t` beside `y` is a time."""
    vectors = [key for key, array in arrays.items() if array.ndim == 1 and _TARGET.fullmatch(key)]
    return min(vectors, key=lambda key: key.lower() == "t", default=None)


def _table(
    arrays: dict[str, Array], titles: Array, name: str, options: ReadOptions, monitor: Monitor
) -> Table:
    rows = len(next(iter(arrays.values())))
    limits.check_size(name, rows, sum(array.size // rows for array in arrays.values()))
    target = _target_among(arrays)
    named = []
    for key in sorted(arrays, key=lambda key: key == target):
        found = _named_columns(key, arrays[key])
        if titles.shape == (len(found),) and arrays[key].ndim == 2:
            found = [(title, values) for title, (_, values) in zip(_words(titles), found, strict=True)]
        named += found
    remarks = Remarks()
    names = column_names([title for title, _ in named], remarks)
    kinds = chosen_kinds(names, options, remarks)
    reader = ColumnReader(options, range(1, rows + 1), remarks, monitor)
    columns = [
        _column(reader, title, values, kinds.get(title))
        for title, (_, values) in zip(names, named, strict=True)
    ]
    table = Table(name, tuple(columns), target=names[-1] if target else None)
    images = as_images(table, None, monitor)
    return remarks.attach(images if images and table.target in (None, images.target) else table)


def _named_columns(key: str, array: Array) -> list[tuple[str, Array]]:
    """The matrix X gives X1, X2, ..., and X1 gives X1_1, ...; records give their fields."""
    if array.dtype.names:
        return [pair for field in array.dtype.names for pair in _named_columns(field, array[field])]
    if array.ndim == 1:
        return [(key, array)]
    columns = array.reshape(len(array), -1).T
    stem = f"{key}_" if key[-1:].isdecimal() else key
    return [(f"{stem}{position}" if key else "", values) for position, values in enumerate(columns, 1)]


def _column(reader: ColumnReader, name: str, values: Array, kind: Kind | None) -> Column:
    reader.monitor.check()
    if values.dtype.kind == "M":
        return Column(name, "date", (values - np.datetime64(0, "s")) / np.timedelta64(1, "D"))
    if values.dtype.kind == "m":
        values = values / np.timedelta64(1, "D")
    if values.dtype.kind in "biuf":
        numbers = values if values.dtype == np.uint8 else values.astype(float)
        if (infinite := np.isinf(numbers)).any():
            reader.remarks.warn(f"Column '{name}' holds infinite values, read as missing.", name)
            numbers[infinite] = np.nan
        return reader.of_values(name, numbers, kind)
    chunks = [chunk_of(_words(values[at : at + 10_000])) for at in range(0, len(values), 10_000)]
    if is_number(chunks[0].partition("\n")[0]) and (column := reader.numbers(name, chunks, ".", kind)):
        return column
    return reader.guess_words(name, chunks, None if kind == "numeric" else kind)


def _words(values: Array) -> list[str]:
    return [c.decode(errors="replace") if isinstance(c, bytes) else str(c) for c in values.tolist()]
