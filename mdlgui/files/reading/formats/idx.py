"""IDX, the format of MNIST and Fashion-MNIST: one file of images and one of their labels."""

import math
import re
import struct
from dataclasses import replace
from pathlib import Path

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Column, Table
from mdlgui.files.reading.content import joined, read_blocks
from mdlgui.files.reading.limits import check_size

# train-images-idx3-ubyte.gz, t10k-labels.idx1-ubyte, emnist-digits-test-images-idx3-ubyte, ...
# Not ._train-images-idx3-ubyte, which macOS puts beside it on a USB stick or in a zip.
_NAME = re.compile(
    r"(?!\._)(?P<set>.*?)[-_.]?(?P<part>images|labels)[-_.]idx[13][-_.]ubyte(\.gz)?", re.IGNORECASE
)
_TEST = re.compile("t10k|test")


def has_idx_name(path: Path) -> bool:
    return _NAME.fullmatch(path.name) is not None and path.is_file()


def read_idx(path: Path, monitor: Monitor, inputs_only: bool = False) -> Table:
    """A folder or one of its training files gives the training set with its test set; a test file, itself."""
    named = None if path.is_dir() else _NAME.fullmatch(path.name)
    folder = path.parent if named else path
    sets = _sets_in(folder)
    if named:
        chosen = named["set"].lower()
        sets.setdefault(chosen, {})[named["part"].lower()] = path
    else:
        choices = [key for key in sets if not _TEST.search(key)] or list(sets)
        if len(choices) != 1:
            found = "several sets of images" if choices else "no IDX files such as train-images-idx3-ubyte"
            raise InputError(f"{folder} is a folder with {found}. Open one file in it.")
        chosen = choices[0]
    if inputs_only and "images" in sets[chosen]:
        return _read_images(folder.resolve().name, sets[chosen]["images"], monitor)
    table = _read_set(folder.resolve().name, sets[chosen], monitor.part(0, 0.85))
    for key, files in sets.items():
        if key != chosen and _TEST.sub("train", key) == chosen:
            test = _read_set(f"{table.name} ({key})", files, monitor.part(0.85, 1))
            if test.image_shape != table.image_shape:
                raise InputError(f"The training and test images in {folder} differ in size.")
            return replace(table, test=test, notes=(*table.notes, f"{test.rows:,} test images come with it."))
    return table


def _sets_in(folder: Path) -> dict[str, dict[str, Path]]:
    """{"train": {"images": path, "labels": path}, ...}"""
    sets: dict[str, dict[str, Path]] = {}
    for path in sorted(folder.glob("*")):
        if (named := _NAME.fullmatch(path.name)) and path.is_file():
            sets.setdefault(named["set"].lower(), {}).setdefault(named["part"].lower(), path)
    return sets


def _read_set(name: str, files: dict[str, Path], monitor: Monitor) -> Table:
    if len(files) == 1:
        [(part, path)] = files.items()
        absent = "labels" if part == "images" else "images"
        raise InputError(
            f"{path.name} holds only the {part}. Put the file of its {absent} in the same folder."
        )
    table = _read_images(name, files["images"], monitor)
    labels = _read_array(files["labels"], 1, monitor.quiet())
    if table.rows != len(labels):
        raise InputError(
            f"{files['images'].name} has {table.rows:,} images but {files['labels'].name} has "
            f"{len(labels):,} labels. They do not belong together."
        )
    return replace(table, columns=(Column("label", "numeric", labels), *table.columns), target="label")


def _read_images(name: str, path: Path, monitor: Monitor) -> Table:
    images = _read_array(path, 3, monitor)
    count, height, width = images.shape
    pixels = images.reshape(count, height * width)
    return Table(
        name,
        tuple(Column(f"pixel{position}", "numeric", values) for position, values in enumerate(pixels.T)),
        notes=(f"IDX images of {height} × {width} pixels.",),
        pixels=pixels,
        image_shape=(height, width),
    )


def _read_array(path: Path, dimensions: int, monitor: Monitor) -> Array:
    data = joined(read_blocks(path, monitor))
    start = 4 + 4 * dimensions
    if len(data) < start or data[:4] != bytes([0, 0, 8, dimensions]):
        raise InputError(f"{path.name} is not the IDX file that its name says. Copy or download it again.")
    shape = struct.unpack(f">{dimensions}I", data[4:start])
    if not 0 < math.prod(shape) == len(data) - start:
        raise InputError(
            f"{path.name} says that it holds {math.prod(shape):,} values, but it holds "
            f"{len(data) - start:,}. It is damaged or cut short: copy or download it again."
        )
    check_size(path.name, shape[0], math.prod(shape[1:]))
    return np.frombuffer(data, np.uint8, offset=start).reshape(shape)
