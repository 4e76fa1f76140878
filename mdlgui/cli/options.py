"""The options that describe an Experiment, shared by the commands."""

import argparse
import re
from dataclasses import fields, replace
from functools import partial
from typing import Any

from mdlgui.cli.reading_options import add_reading_options, read_options
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.option import SWITCH, ValueKind
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.experiment import (
    COLUMNS_AND_ROWS,
    JUDGING,
    OPTIONS,
    VALIDATING,
    DataRef,
    Experiment,
    GeneratorOptions,
    ModelGrid,
)
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.models import FAMILIES, family_named
from mdlgui.engine.run.auto import AUTO
from mdlgui.engine.schemes import SCHEMES
from mdlgui.engine.scores import SCORES
from mdlgui.files.builtin import builtin_name
from mdlgui.files.project import is_project


def _parsed(kind: ValueKind, text: str) -> Any:
    try:
        return kind.parse(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"write {kind.wanted}, not '{text}'") from None


def _add_declared(parser: argparse.ArgumentParser, heading: str) -> argparse._ArgumentGroup:
    """The Experiment's options of one group."""
    group = parser.add_argument_group(heading)
    listings = {"schemes": ", ".join(SCHEMES), "scores": ", ".join(SCORES), "criteria": ", ".join(CRITERIA)}
    for option in (option for option in OPTIONS.values() if option.group == heading):
        how: dict[str, Any] = {"action": "store_const", "const": not option.default}
        if option.kind is not SWITCH:
            how = {
                "action": "extend" if option.kind.repeatable else "store",
                "type": partial(_parsed, option.kind),
                "metavar": option.metavar or "|".join(option.kind.choices) or None,
            }
        group.add_argument(option.flag, dest=option.name, help=(option.help or "").format(**listings), **how)
    return group


def add_data_options(parser: argparse.ArgumentParser) -> None:
    _add_declared(parser, COLUMNS_AND_ROWS)
    add_source_options(parser)


def add_source_options(parser: argparse.ArgumentParser) -> None:
    """Those that `data_ref` reads."""
    add_reading_options(parser)
    group = parser.add_argument_group("generated data")
    group.add_argument("--rows", metavar="N", type=int)
    group.add_argument("--noise", metavar="SD", type=float)
    group.add_argument("--data-seed", metavar="S", type=int)
    group.add_argument("--order", metavar="K", type=int, help="the true order of builtin:polynomial")


def add_experiment_options(parser: argparse.ArgumentParser) -> None:
    add_data_options(parser)
    listing = "; ".join(
        f"{f.name} ({', '.join(p.name for p in parameters_of(f))})" for f in FAMILIES.values()
    )
    group = parser.add_argument_group("models")
    group.add_argument(
        "--model",
        nargs="+",
        action="append",
        metavar=("NAME", "PARAM=VALUES"),
        help=f"repeatable. VALUES: 3, 1,3,5, 1..10 or 1e-8..1e2:30 (log-spaced). "
        f"auto (effort=quick or thorough) tries every suitable kind, and is the default. Models: {listing}",
    )
    group = _add_declared(parser, VALIDATING)
    group.add_argument("--test", metavar="DATA", help="a final test set, matched by column name")
    _add_declared(parser, JUDGING)


def data_ref(source: str, arguments: argparse.Namespace) -> DataRef:
    given = {name: getattr(arguments, name, None) for name in ("rows", "noise", "order")}
    given["seed"] = getattr(arguments, "data_seed", None)
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if is_project(source):
        raise InputError(f"{source} is a project, and data is needed here. Give the data file.")
    generated = builtin_name(DataRef(source))
    if options and generated not in GENERATORS:
        raise InputError("--rows, --noise, --data-seed and --order are for generated data. Use --subsample.")
    if "order" in options and generated != "polynomial":
        raise InputError("--order is for builtin:polynomial. A model's order is --model polynomial degree=K.")
    return DataRef(source, read_options(arguments), GeneratorOptions(**options))


def experiment_changes(arguments: argparse.Namespace) -> dict[str, Any]:
    """The Experiment's fields that the options set, other than its data."""
    given = {item.name: getattr(arguments, item.name, None) for item in fields(Experiment)}
    changes = {name: value for name, value in given.items() if value is not None and name != "data"}
    changes |= {name: tuple(value) for name, value in changes.items() if isinstance(value, list)}
    if sum(bool(changes.get(name)) for name in ("test", "test_share", "test_rows", "split_column")) > 1:
        raise InputError(
            "There is one test set. Give only one of --test, --test-share, --test-rows and --split-column."
        )
    if "test" in changes:
        changes["test"] = DataRef(changes["test"], read_options(arguments))
    if getattr(arguments, "model", None):
        changes["models"] = tuple(_grid(words) for words in arguments.model)
    return changes


def experiment_from(arguments: argparse.Namespace) -> Experiment:
    return replace(Experiment(data_ref(arguments.data, arguments)), **experiment_changes(arguments))


def _grid(words: list[str]) -> ModelGrid:
    name, *settings = re.sub(r"\s*([,=])\s*", r"\1", " ".join(words)).split() or [""]
    grid = ModelGrid(AUTO if name.lower() == AUTO else family_named(name).name)
    for word in settings:
        key, equals, values = word.partition("=")
        key = key.lower().replace("-", "_")
        if not (key and equals and values) or "=" in values:
            raise InputError(f"After --model {name}, write PARAM=VALUES, such as degree=1..10, not '{word}'.")
        if key in dict(grid.settings):
            raise InputError(f"{key} is given twice for {name}. List its values once, as in {key}=1,2,3.")
        grid = grid.with_setting(key, values)
    return grid
