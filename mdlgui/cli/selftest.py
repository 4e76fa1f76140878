"""Read each format, train each model, and take the real window through the examples and lessons."""

import argparse
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from mdlgui.cli.qt_check import check_qt
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import prepare
from mdlgui.engine.steps import INPUT_STEPS, REDUCING_STEPS, TARGET_STEPS
from mdlgui.engine.steps.select import KeepColumns
from mdlgui.files.builtin import resource
from mdlgui.files.sources import load_table, load_tables

SAMPLE_COLUMNS = [[1.5, 2.5, 3.5], [10.0, 20.0, 40.0]]  # what each file in resources/selftest/formats holds
# Settings under which a model trains in another way, and may need another part of a library.
OTHER_TRAINERS = {
    "regression": (
        ModelGrid.of("linear", l1="0.1"),
        ModelGrid.of("linear", lp="0.1", p="1.5"),
        ModelGrid.of("boosting", rounds="2", form="histogram"),
    ),
    "classification": (
        ModelGrid.of("logistic", l1="0.1"),
        ModelGrid.of("forest", trees="2", cuts="random"),
        ModelGrid.of("tree", significance="0.05"),
        ModelGrid.of("boosting", rounds="2", form="histogram"),
    ),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--screenshots", metavar="DIR", type=Path, help="save a picture of each step here")
    parser.add_argument("--theme", choices=["light", "dark"], default="light")


def run(arguments: argparse.Namespace) -> int:
    check_qt(display_needed=False)
    if arguments.screenshots is not None:
        try:
            arguments.screenshots.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{arguments.screenshots} cannot be made: {error.strerror}.") from error
    from mdlgui.gui.app import application
    from mdlgui.gui.selftest import selftest
    from mdlgui.gui.theme import THEMES, use_theme

    application()
    use_theme(THEMES[arguments.theme])
    say = partial(print, flush=True)
    faults = engine_faults(say) + selftest(arguments.screenshots, say)
    for fault in faults:
        print(f"FAILED {fault}", file=sys.stderr)
    print("The self-test failed." if faults else "The self-test passed.")
    return int(bool(faults))


def engine_faults(say: Callable[[str], None]) -> list[str]:
    """Libraries are imported when they are first needed, so only using each part shows that none is lost."""
    samples = sorted(resource("selftest", "formats").iterdir())
    trials = {f"read-{path.name}": partial(_read, path) for path in samples}
    trials |= {f"models-{task}": partial(_every_model, task) for task in OTHER_TRAINERS}
    faults = []
    for name, trial in (trials | {"steps": _every_step}).items():
        try:
            say(f"{name}: {trial()}")
        except Exception as error:
            faults.append(f"{name}: {type(error).__name__}: {error}")
    return faults


def _read(path: Path) -> str:
    found = sorted(column.values.tolist() for column in load_table(DataRef(str(path))).columns)
    if found != SAMPLE_COLUMNS:
        raise ValueError(f"it was read as {found}")
    return "the numbers are right"


def _finished(experiment: Experiment) -> Results:
    results = evaluate(prepare(experiment, *load_tables(experiment)))
    for index, reason in results.failures.items():
        raise ValueError(f"{results.label(index)} failed: {reason}")
    return results


def _every_model(task: str) -> str:
    data = DataRef("builtin:sine" if task == "regression" else "builtin:moons")
    grids = [ModelGrid(family.name) for family in FAMILIES.values() if task in family.tasks]
    results = _finished(Experiment(data, models=(*grids, *OTHER_TRAINERS[task]), cv="kfold:2"))
    return f"{len(results.candidates)} candidates were trained"


def _every_step() -> str:
    # A step with a parameter is tried by setting it here.
    rankings = ",".join(KeepColumns.parameters[1].choices)
    grid = ModelGrid.of(
        "linear", l2="1", keep="3", rank=rankings, components="2", reach="0", log_target="yes"
    )
    experiment = Experiment(
        DataRef(str(resource("selftest", "steps.csv"))),
        columns=(("area", "size ** 2"),),
        where="size < 9",
        features=("size", "area", "age", "sold", "notes", "town"),
        forms=(("sold", "date"), ("notes", "text"), ("town", "pooled")),
        target="price",
        missing="impute",
        mark_gaps=("age",),
        models=(grid,),
        cv="kfold:2",
    )
    taken = {kind for fit in _finished(experiment).fits if fit for kind in fit.step_kinds}
    if missed := {*INPUT_STEPS, *REDUCING_STEPS, *TARGET_STEPS} - taken:
        raise ValueError(f"no candidate took {', '.join(kind.__name__ for kind in missed)}")
    return f"all {len(taken)} kinds were taken"
