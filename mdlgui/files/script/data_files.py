"""The rows that a run used, in clean files beside the script, and the lines that read them."""

import glob
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.dataset import Dataset
from mdlgui.files.atomic import atomic_write
from mdlgui.files.csv_writing import spreadsheet_text, write_columns
from mdlgui.files.script.source import comment, enclosed, indented, literal

UNSEEN = "(not in the training data)"


def data_path(script: Path, part: str, suffix: str) -> Path:
    return script.parent / f"{script.stem}.script-{part}{suffix}"


def files_beside(script: Path) -> list[Path]:
    """Every file that writing this script may write too; of those for pinned runs, the ones that exist."""
    own = [data_path(script, part, suffix) for part in ("data", "test") for suffix in (".csv", ".npz")]
    return [*own, *script.parent.glob(f"{glob.escape(script.stem)}.script-pin*")]


def parts_and_paths(data: Dataset, script: Path, prefix: str) -> list[tuple[Dataset, Path]]:
    suffix = ".npz" if data.x.dtype == np.uint8 else ".csv"
    parts = {"data": data, "test": data.test}
    return [(rows, data_path(script, prefix + name, suffix)) for name, rows in parts.items() if rows]


def write_data(by_prefix: Mapping[str, Dataset], script: Path, monitor: Monitor) -> list[Path]:
    parts = [part for prefix, data in by_prefix.items() for part in parts_and_paths(data, script, prefix)]
    for done, (rows, path) in enumerate(parts):
        share = monitor.part(done / len(parts), (done + 1) / len(parts))
        (_write_images if path.suffix == ".npz" else _write_table)(rows, path, share)
    return [path for _, path in parts]


def _numbered(classes: tuple[str, ...]) -> bool:
    """Whole numbers stay numbers, so that scikit-learn sorts 2 before 10 as we do."""
    return all(re.fullmatch(r"0|-?[1-9]\d{0,17}", name) for name in classes)


def _targets(data: Dataset) -> Array:
    if not data.classes:
        return data.y
    targets: Array = np.array(data.classes).astype(np.int64 if _numbered(data.classes) else str)[data.y]
    return targets


def _groups_name(data: Dataset) -> str:
    name = "group"
    while name in (data.target, *(item.name for item in data.inputs)):
        name += "_"
    return name


def _groups(data: Dataset) -> list[tuple[str, Array]]:
    """One more column, if the rows have groups."""
    return [] if data.groups is None else [(_groups_name(data), data.groups)]


def _write_table(data: Dataset, path: Path, monitor: Monitor) -> None:
    columns = []
    for item, values in zip(data.inputs, data.x.T, strict=True):
        if item.levels:
            labels = np.array([*item.levels, None, None if item.form == "text" else UNSEEN], object)
            values = labels[np.nan_to_num(values, nan=-2).astype(int)]
        columns.append((item.name, values))
    write_columns(path, [*columns, (data.target, _targets(data)), *_groups(data)], monitor, "utf-8")


def _write_images(data: Dataset, path: Path, monitor: Monitor) -> None:
    """What np.savez_compressed writes, but in blocks, so that it can be stopped."""
    with atomic_write(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as npz:
        for name, array in (("y", _targets(data)), ("X", data.x), *_groups(data)):
            with npz.open(f"{name}.npy", "w", force_zip64=True) as member:
                header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
                np.lib.format.write_array_header_1_0(member, header)
                for start in range(0, len(array), 1000):
                    monitor.advance(start / len(array) * (name == "X"), f"writing {path.name}")
                    member.write(array[start : start + 1000].tobytes())


def reading_source(data: Dataset, script: Path, prefix: str = "") -> str:
    """Defines X and y, and X_test and y_test if there is a test set."""
    parts = parts_and_paths(data, script, prefix)
    if data.x.dtype == np.uint8:
        body = (
            'data = np.load(folder / name)\nreturn pd.DataFrame(data["X"], dtype=float), pd.Series(data["y"])'
        )
    else:
        body = _table_reading(data)
    names = ("X, y", "X_test, y_test")
    loader = "np.load" if data.x.dtype == np.uint8 else "pd.read_csv"
    file = f"{loader}(folder / {literal(parts[0][1].name)})"
    groups = [f"groups = np.array({file}[{literal(name)}])" for name, _ in _groups(data)]
    return "\n".join(
        [
            comment("The rows and columns that MDL Lab used, in its order. Keep them beside this script."),
            'folder = Path(globals().get("__file__", ".")).parent  # a notebook has no __file__',
            f"\n\ndef read(name):\n{indented(body)}\n\n",
            *(f"{names[at]} = read({literal(path.name)})" for at, (_, path) in enumerate(parts)),
            *groups,
        ]
    )


def _table_reading(data: Dataset) -> str:
    texts = {item.name: item.levels for item in data.inputs if item.levels}
    if not _numbered(data.classes):
        texts[data.target] = data.classes
    options = ["folder / name"]
    if texts:
        kinds = [f"{literal(spreadsheet_text(name))}: str" for name in texts]
        options += ["keep_default_na=False", 'na_values=[""]', enclosed("dtype={", kinds, "}", 9, True)]
    lines = [enclosed("data = pd.read_csv(", options, ")", 4)]
    guarded = {spreadsheet_text(cell): cell for cells in texts.values() for cell in cells}
    if pairs := [f"{literal(old)}: {literal(new)}" for old, new in guarded.items() if old != new]:
        lines.append("# In the file, an apostrophe keeps a spreadsheet from taking these for formulas.")
        lines.append(enclosed("data = data.replace({", pairs, "})", 4, True))
    if data.groups is not None:
        lines.append(f'data = data.drop(columns={literal(_groups_name(data))}, errors="ignore")')
    target = literal(spreadsheet_text(data.target))
    return "\n".join([*lines, f"return data.drop(columns={target}), data[{target}]"])
