"""A scikit-learn script that repeats a run, with the run's rows in a clean file beside it."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mdlgui.engine.analysis.contenders import other_pinned
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.dataset import same_rows
from mdlgui.engine.data.preparing.record import PREPARED
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.run.results import Results
from mdlgui.files.atomic import atomic_write
from mdlgui.files.csv_writing import spreadsheet_text
from mdlgui.files.script.data_files import files_beside, parts_and_paths, reading_source, write_data
from mdlgui.files.script.grids import GridSource
from mdlgui.files.script.library import VERSION_CHECK, definitions_for, imports_for
from mdlgui.files.script.pipelines import Setting
from mdlgui.files.script.scoring import printing_source, scoring_source
from mdlgui.files.script.source import comment, literal
from mdlgui.version import __version__

__all__ = ["check_script_name", "files_beside", "script_data_files", "write_script"]

SINGLE_PRECISION = (
    "MDL Lab computes on images in single precision, so a few close cases may go the other way."
)
# What a script imports, directly or not, beside Python's own modules.
LIBRARIES = (
    "sklearn",
    "numpy",
    "pandas",
    "scipy",
    "joblib",
    "threadpoolctl",
    "dateutil",
    "narwhals",
    "pytz",
    "six",
)


def check_script_name(path: Path) -> None:
    """Python looks for modules in a script's own folder first, so sklearn.py would import itself."""
    if path.stem in LIBRARIES or path.stem in sys.stdlib_module_names:
        raise InputError(
            f"A script called {path.name} would be imported in place of the module {path.stem}, and fail. "
            f"Choose another name, such as my_{path.name}."
        )


def script_data_files(results: Results, pinned: Sequence[Results], script: Path) -> list[Path]:
    """The files that `write_script` may write beside the script, for these runs."""
    runs = {"": results} | {f"pin{number}-": run for number, run in other_pinned(results, pinned).items()}
    return [path for prefix, run in runs.items() for _, path in parts_and_paths(run.data, script, prefix)]


def write_script(
    results: Results, selected: int, path: Path, monitor: Monitor = SILENT, pinned: Sequence[Results] = ()
) -> list[Path]:
    """`selected` is the candidate to score on the test set. Returns the data files.

    Each pinned run follows the present one, and reads its own rows if they differ from those before it.
    """
    check_script_name(path)
    data, blocks = results.data, _blocks(results, selected)
    written = {"": data}  # by the prefix of their files
    for number, run in other_pinned(results, pinned).items():
        heading = f"\nPinned run {number}: {run.study.plan.description}. {run.data.rows:,} rows."
        blocks.append(f"print({literal(heading)})")
        if not same_rows(run.data, data):
            data = written[f"pin{number}-"] = run.data
            blocks.append(reading_source(data, path, f"pin{number}-"))
        blocks += _blocks(run, run.selected)
    with atomic_write(path) as file:
        file.write(_source(results, blocks, path).encode())
        return write_data(written, path, monitor)


def _source(results: Results, blocks: list[str], path: Path) -> str:
    data = results.data
    body = "\n\n\n".join(
        [
            _preparation_comment(results) + reading_source(data, path),
            *definitions_for("\n".join(blocks)),
            *blocks,
        ]
    )
    title = (
        f'"""Model selection with scikit-learn 1.6 or later, as it was done in MDL Lab {__version__}.\n\n'
        f"{results.study.plan.description}. {data.rows:,} rows.\n"
        "Each score is checked against MDL Lab's. If it differs in the first five digits, MDL Lab's is\n"
        "printed beside it. Rounding can settle an exact tie another way; comments give the other causes.\n"
        '"""'
    )
    return f"{title}\n\n{VERSION_CHECK}\n\n{imports_for(body)}\n\n{body}\n"


def _preparation_comment(results: Results) -> str:
    """What the data file has been through. Each line is a literal, so no text can leave its comment."""
    done = [note.message for note in results.warnings if note.kind in (PREPARED, "rows")]
    if any(item.form == "date" for item in results.data.inputs):
        done.append("Dates are written as days since 1970.")
    lines = ["# How the data was prepared:", *(f"#   {literal(text)[1:-1]}" for text in done), ""]
    return "\n".join(lines) if done else ""


def grids_of(results: Results) -> list[GridSource]:
    data, plan = results.data, results.study.plan
    images = data.x.dtype == np.uint8
    setting = Setting(
        classes=len(data.classes),
        inputs=len(data.inputs),
        columns=shape_of(data).inputs,
        images=images,
        categories=any(item.levels or item.form for item in data.inputs),
        gaps=not images and any(np.isnan(rows.x).any() for rows in (data, data.test) if rows),
        scale=results.experiment.scale or "standard",
        seed=results.experiment.seed,
        rows=plan.trained,
        tiny_class=bool(data.classes) and data.rows <= 1000 and bool(np.bincount(data.y).min() < 20),
        forms=(
            *((spreadsheet_text(item.name), "marked") for item in data.inputs if item.marked),
            *((spreadsheet_text(item.name), item.form) for item in data.inputs if item.form),
        ),
    )
    return [GridSource(results, entry, setting) for entry in range(len(results.sweeps))]


def _blocks(results: Results, selected: int) -> list[str]:
    """The source that scores one run's candidates on X and y, and prints the scores."""
    grids = grids_of(results)
    models = "\n\n".join(["candidates = {}", *(grid.source() for grid in grids)])
    if results.data.x.dtype == np.uint8:
        models = f"{comment(SINGLE_PRECISION)}\n{models}"
    if any(grid.family == "network" for grid in grids):
        models = f'simplefilter("ignore", ConvergenceWarning)  # the epochs are few on purpose\n{models}'
    home = grids[results.candidates[selected].entry]
    label = home.label(selected) if home.has(selected) else None
    skips = not all(grid.has(index) for grid in grids for index in grid.members)
    return [scoring_source(results), f"{models}\n\n{printing_source(results, skips, selected, label)}"]
