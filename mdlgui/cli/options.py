"""The options that describe an Experiment, shared by the commands."""

import argparse
import csv
import re
from dataclasses import fields, replace
from typing import Any

from mdlgui.cli.reading_options import add_reading_options, read_options
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.criteria import CRITERIA
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.models import FAMILIES, family_named
from mdlgui.engine.run.auto import AUTO
from mdlgui.engine.schemes import SCHEMES
from mdlgui.engine.scores import SCORES
from mdlgui.files.builtin import builtin_name
from mdlgui.files.project import is_project


def names(text: str) -> tuple[str, ...]:
    """A list separated by commas; a name that holds a comma goes in double quotes."""
    return tuple(name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip())


def _prior(text: str) -> tuple[float, float]:
    try:
        alpha, beta = map(float, text.split(","))
    except ValueError:
        raise argparse.ArgumentTypeError("write two numbers, ALPHA,BETA, such as 0.005,11.1") from None
    return alpha, beta


def _missing_code(text: str) -> tuple[str, float]:
    column, _, code = text.rpartition("=")
    try:
        return column.strip(), float(code.replace("−", "-"))
    except ValueError:
        raise argparse.ArgumentTypeError("write a column and a number, such as age=999") from None


def add_data_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("columns and rows")
    group.add_argument(
        "--target",
        metavar="C",
        help="the column to predict, by name or 1-based number, or a comparison such as 'Sales>8'",
    )
    group.add_argument("--positive", metavar="CLASS", help="the class that precision and recall are about")
    group.add_argument(
        "--class-names",
        metavar="A,B",
        type=names,
        help="names for numbered classes: one for each in order, some as in 5=Sandal, or fashion-mnist",
    )
    group.add_argument("--features", metavar="A,B", type=names, action="extend", help="the input columns")
    group.add_argument(
        "--ignore", metavar="A,B", type=names, action="extend", help="columns that are not inputs"
    )
    group.add_argument("--task", type=str.lower, choices=["regression", "classification"])
    group.add_argument("--scale", type=str.lower, choices=["none", "standard", "minmax", "pixels"])
    group.add_argument(
        "--missing", type=str.lower, choices=["drop", "impute"], help="rows with missing inputs"
    )
    group.add_argument(
        "--missing-code",
        dest="missing_codes",
        metavar="C=NUMBER",
        type=_missing_code,
        action="append",
        help="repeatable: in column C this number means missing",
    )
    group.add_argument(
        "--groups",
        metavar="C",
        help="keep rows that share a value of C, or 'identical rows', on one side of every split",
    )
    group.add_argument(
        "--order-by", metavar="C", help="the column that gives the time order of forward splits"
    )
    group.add_argument("--subsample", metavar="N", type=int, help="use N random rows")
    group.add_argument("--split-column", metavar="C", help="the column that marks training rows; '' for none")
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
        f"auto (effort=quick or thorough) tries every suitable kind. Models: {listing}",
    )
    group = parser.add_argument_group("validation")
    group.add_argument("--cv", metavar="SCHEME", type=str.lower, help=f"{', '.join(SCHEMES)}; as in kfold:10")
    group.add_argument("--seed", type=int, help="of the splits and of stochastic models (default 0)")
    group.add_argument("--repeats", metavar="R", type=int)
    group.add_argument("--no-shuffle", dest="shuffle", action="store_false", default=None)
    group.add_argument(
        "--sample-splits", metavar="N", type=int, help="N random splits of an exhaustive scheme"
    )
    group.add_argument("--score", type=str.lower, choices=list(SCORES))
    group.add_argument("--test", metavar="DATA", help="a final test set, matched by column name")
    group.add_argument("--test-share", metavar="F", type=float, help="put this share aside as the test set")
    group.add_argument("--test-rows", metavar="ROWS", help="the test set, as in 'Year>=2005' or 1..1000")
    group.add_argument("--nested", metavar="K", type=int, help="nested cross-validation with K outer folds")
    group = parser.add_argument_group("criteria")
    group.add_argument(
        "--criteria",
        metavar="A,B",
        type=lambda text: names(text.lower()),
        action="extend",
        help=f"from cv, {', '.join(CRITERIA)} (default: all that are cheap)",
    )
    group.add_argument("--prior", metavar="ALPHA,BETA", type=_prior, help="fixed precisions for the evidence")
    group.add_argument("--bits-per-weight", metavar="B", type=float, help="of the textbook code (default 8)")
    group.add_argument("--textbook-form", choices=["count", "l1", "l2"], help="M·B, B·|w|₁ or B·|w|₂²")
    group.add_argument(
        "--textbook-ridge", action="store_true", default=None, help="add λ|w|² to its data part"
    )
    group.add_argument("--asymptotic-prior", action="store_true", default=None, help="add −log₂ p(w)")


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
