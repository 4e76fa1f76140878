"""The recipe at the head of a prequential message: the family and the settings to train with.

It is part of the file format. The parameters in POSITIONAL go in that order. Any other goes by name, and
only if it is not at its default, so a family can gain parameters without changing a stored code. For the
same reason a released parameter keeps its name and its default, and a new choice goes after the old ones.

Our own trainers never change, but scikit-learn's may, so a recipe for one of those ends with its release.
A Schedule goes like a parameter with a name of its own.
"""

import zlib
from typing import NamedTuple

from mdlgui.engine.base.parameters import Parameter, Params, Value
from mdlgui.engine.coding.codecs.frame import SCALES
from mdlgui.engine.coding.prequential.schedule import Schedule
from mdlgui.engine.coding.stream import Reader, Writer
from mdlgui.engine.experiment import Scale
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.shared_parameters import default_params, parameters_of
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.schemes import MAX_SEED

NAME_CODES = 1 << 16
SCHEDULE = "schedule of blocks"
RELEASE_CODES = (8, 64, 8)  # a fixed size, so that the length of a message does not depend on the release
POSITIONAL = {
    "linear": ("l2", "l1"),
    "polynomial": ("degree", "l2", "l1"),
    "gaussian-basis": ("bases", "width", "l2", "l1"),
    "sigmoid-basis": ("bases", "width", "l2", "l1"),
    "fourier-basis": ("bases", "width", "l2", "l1"),
    "least-squares": ("l2",),
    "perceptron": ("epochs", "l2", "l1"),
    "logistic": ("degree", "l2", "l1"),
    "tree": ("depth", "min_leaf", "prune", "impurity", "ties"),
    "adaboost": ("rounds", "depth"),
    "network": ("hidden", "epochs", "l2", "l1"),
    "knn": ("k", "weights"),
}


class ModelRecipe(NamedTuple):
    """`release` is that of the scikit-learn which trains the family; empty if it needs none."""

    family: Family
    params: Params
    scale: Scale
    seed: int
    release: tuple[int, ...] = ()
    schedule: Schedule | None = None


def _name_code(name: str) -> int:
    return zlib.crc32(name.encode()) % NAME_CODES


def write_recipe(writer: Writer, recipe: ModelRecipe) -> None:
    family, params, scale, seed, release, schedule = recipe
    writer.begin("structure")
    writer.uniform(_name_code(family.name), NAME_CODES)
    writer.uniform(SCALES.index(scale), len(SCALES))
    writer.natural(seed)
    declared = {parameter.name: parameter for parameter in parameters_of(family)}
    for name in POSITIONAL.get(family.name, ()):
        _write_value(writer, declared.pop(name), params[name])
    for name, parameter in declared.items():
        if params[name] != parameter.default:
            writer.flag(True)
            writer.uniform(_name_code(name), NAME_CODES)
            _write_value(writer, parameter, params[name])
    if schedule is not None:
        writer.flag(True)
        writer.uniform(_name_code(SCHEDULE), NAME_CODES)
        schedule.write(writer)
    writer.flag(False)
    for number, codes in zip(release, RELEASE_CODES, strict=False):
        writer.uniform(min(number, codes - 1), codes)


def read_recipe(reader: Reader, rows: int) -> ModelRecipe:
    families = {_name_code(name): family for name, family in FAMILIES.items()}
    code = reader.uniform(NAME_CODES)
    reader.require(code in families)
    scale, seed = SCALES[reader.uniform(len(SCALES))], reader.natural(most=MAX_SEED)
    declared = {_name_code(parameter.name): parameter for parameter in parameters_of(families[code])}
    params = default_params(families[code])
    for name in POSITIONAL.get(families[code].name, ()):
        params[name] = _read_value(reader, declared[_name_code(name)])
    schedule = None
    while reader.flag():
        if (named := reader.uniform(NAME_CODES)) == _name_code(SCHEDULE):
            schedule = Schedule.read(reader, rows)
            continue
        reader.require(named in declared)
        params[declared[named].name] = _read_value(reader, declared[named])
    release = tuple(map(reader.uniform, RELEASE_CODES)) if families[code].trained_by_scikit_learn else ()
    return ModelRecipe(families[code], params, scale, seed, release, schedule)


def _write_value(writer: Writer, parameter: Parameter, value: Value) -> None:
    if parameter.default is None:
        writer.flag(value is None)
    if value is None:
        return
    if parameter.kind == "choice":
        writer.natural(parameter.choices.index(str(value)), 1)
    elif parameter.kind == "float":
        is_word = value in parameter.choices
        writer.flag(value != 0 and not is_word)
        if is_word:  # a number that may be a word, such as sqrt, is never 0
            writer.natural(parameter.choices.index(str(value)), 1)
        elif value:
            writer.decimal(float(value))
    else:
        sizes = str(value).split("x")
        if parameter.kind == "layers":
            writer.natural(len(sizes) - 1)
        for size in sizes:
            writer.natural(int(size), 2)


def _read_value(reader: Reader, parameter: Parameter) -> Value:
    """It is checked as if it had been typed."""
    if parameter.default is None and reader.flag():
        return None
    if parameter.kind == "choice":
        return parameter.choices[reader.natural(1, len(parameter.choices) - 1)]
    if parameter.kind == "float":
        if reader.flag():
            text = repr(reader.decimal())
        elif parameter.choices:
            text = parameter.choices[reader.natural(1, len(parameter.choices) - 1)]
        else:
            text = "0.0"
    else:
        count = reader.natural(most=1000) + 1 if parameter.kind == "layers" else 1
        text = "x".join(str(reader.natural(2)) for _ in range(count))
    return parameter.parse(text)[0]
