"""How an option of the Experiment is declared, and the kinds of value that options take.

The command line, lessons, `mdlgui.select`, the report and the search for lost columns all read that.
"""

import csv
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np


@dataclass(frozen=True)
class ValueKind:
    """`parse` reads typed text, and `convert` a value from Python. Both raise ValueError for one that is not
    `wanted`. Several values of a `repeatable` kind add up.
    """

    wanted: str
    parse: Callable[[str], Any]
    convert: Callable[[Any], Any]
    choices: tuple[str, ...] = ()
    repeatable: bool = False


@dataclass(frozen=True)
class Option:
    """`name` is the field's and the Python argument's. `group` is the heading in the command's help.

    `label` is what the report calls it, if it lists it. `columns` gives the columns that a value names.
    """

    kind: ValueKind
    group: str
    metavar: str | None = None
    help: str | None = None
    flag: str = ""
    label: str = ""
    columns: Callable[[Any], Iterable[str]] | None = None
    name: str = ""
    default: Any = None


def option(
    default: Any,
    kind: ValueKind,
    group: str,
    metavar: str | None = None,
    help: str | None = None,
    **more: Any,
) -> Any:
    """A dataclass field that users can set."""
    return field(default=default, metadata={"option": Option(kind, group, metavar, help, **more)})


def options_of(cls: Any) -> dict[str, Option]:
    found = {}
    for item in fields(cls):
        if declared := item.metadata.get("option"):
            flag = declared.flag or f"--{item.name.replace('_', '-')}"
            found[item.name] = replace(declared, name=item.name, flag=flag, default=item.default)
    return found


def names(text: str) -> tuple[str, ...]:
    """A list separated by commas; a name that holds a comma goes in double quotes."""
    return tuple(name.strip() for name in next(csv.reader([text], skipinitialspace=True), []) if name.strip())


def several(values: Any) -> list[Any]:
    return list(values) if np.iterable(values) and not isinstance(values, str) else [values]


def _names_given(values: Any) -> tuple[str, ...]:
    if isinstance(values, Mapping):
        return tuple(f"{str(value).removesuffix('.0')}={name}" for value, name in values.items())
    return names(values) if isinstance(values, str) else tuple(map(str, several(values)))


def _whole(value: Any) -> int:
    if not (number := float(value)).is_integer():
        raise ValueError(value)
    return int(number)


def _two_numbers(values: Any) -> tuple[float, float]:
    first, second = map(float, _names_given(values))
    return first, second


def _column_and_number(text: str) -> tuple[tuple[str, float]]:
    column, _, number = text.rpartition("=")
    return ((column.strip(), float(number.replace("−", "-"))),)


def _named(text: str) -> tuple[str, str]:
    """Split at the first =, which is not that of a comparison."""
    name, equals, rest = text.partition("=")
    if not (equals and name.strip()) or rest.startswith("=") or name.endswith(("<", ">", "!")):
        raise ValueError(text)
    return name.strip().strip("`"), rest.strip()


def _truth(value: Any) -> bool:
    return (False, True)[(False, True).index(value)]


def one_of(*choices: str) -> ValueKind:
    def chosen(value: Any) -> str:
        return choices[choices.index(str(value).lower())]

    return ValueKind(f"one of {', '.join(choices)}", chosen, chosen, choices)


TEXT = ValueKind("text", str, str)
WORD = ValueKind("a name", str.lower, str.lower)
WHOLE = ValueKind("a whole number", int, _whole)
NUMBER = ValueKind("a number", float, float)
SWITCH = ValueKind("True or False", lambda text: bool(("no", "yes").index(text)), _truth)
NAMES = ValueKind("a list of names", names, _names_given, repeatable=True)
WORDS_IN_ANY_CASE = replace(
    NAMES,
    parse=lambda text: names(text.lower()),
    convert=lambda given: tuple(map(str.lower, _names_given(given))),
)
TWO_NUMBERS = ValueKind("two numbers, such as 0.005,11.1", _two_numbers, _two_numbers)
NUMBER_BY_COLUMN = ValueKind(
    "a column and a number, such as age=999",
    _column_and_number,
    lambda given: tuple((str(column), float(number)) for column, number in dict(given).items()),
    repeatable=True,
)

FORMULA_BY_NAME = ValueKind(
    "a name and a formula, such as Family = SibSp + Parch + 1",
    lambda text: (_named(text),),
    lambda given: tuple((str(name), str(formula)) for name, formula in dict(given).items()),
    repeatable=True,
)
NAMES_BY_COLUMN = ValueKind(
    "a column and its levels from the lowest, such as Size=S,M,L",
    lambda text: ((_named(text)[0], names(_named(text)[1])),),
    lambda given: tuple((str(column), _names_given(levels)) for column, levels in dict(given).items()),
    repeatable=True,
)
