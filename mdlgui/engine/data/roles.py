"""Guessing what each column is for."""

import re
from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.preparing.forms import is_wordy
from mdlgui.engine.data.preparing.formulas import tied_to_target
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import Task

MOST_GUESSED_CLASSES = 10

# Names that say "target", strongest first; then the things that teaching data is usually about.
_TARGET_NAMES = "target label labels survived class classe y outcome response output"
_OUTCOME_NAMES = (
    "diagnosis species variety default churn exited purchased approved admit passed result chd quality "
    "saleprice price medv charges salary wage mpg sales"
)
_CLASS_NAME = re.compile(r"labels?|class(e|es)?|digit|category", re.IGNORECASE)
_NAMELESS = re.compile(r"column \d+|Unnamed: ?\d+|\.\.\.1")
_ID_NAME = re.compile(r"(?i:(.*[\W_])?id([\W_].*)?|.*(code|id)[\W_]?number)|.*[a-z]I[dD]")
_COUNTER_NAME = re.compile(
    r"X|(?i:#|.*id|idx|index|row[\W_]?(names?|number)?|(s|sl|sr|serial)?\W*n[or]\.?|n[º°]|obs\w*|"
    r"case|instant|subject|sample|patient|student|participant|number)"
)
_DATE_NAME = re.compile(r"(.*[\W_])?(date|datetime|timestamp)([\W_].*)?", re.IGNORECASE)
_SPLIT_NAME = re.compile(r"(is|in)?[\W_]?train(ing)?([\W_]?set)?|is[\W_]?test", re.IGNORECASE)
_YES, _NO = {"1", "t", "true", "y", "yes"}, {"0", "f", "false", "n", "no"}
_TRAIN, _TEST = {"train", "training", "val", "valid", "validation"}, {"test", "testing"}


@dataclass(frozen=True)
class Roles:
    """`split` marks the training rows. `reasons` says why each other column is left out."""

    target: str
    inputs: tuple[str, ...]
    split: str | None
    reasons: dict[str, str]


def guess_roles(table: Table, target: str | None = None, every_column: bool = False) -> Roles:
    """`target`, if given, is the exact name of a column. `every_column` takes in dates and texts too."""
    target = target or table.target
    if table.pixels is not None and target:
        return Roles(target, tuple(c.name for c in table.columns if c.name != target), None, {})
    others = [column for column in table.columns if column.name != target]
    split, reasons = _left_out(others, table, every_column)
    usable = [column for column in others if column.name not in reasons]
    likely = (name for name in table.likely_targets if any(column.name == name for column in others))
    target = target or next(likely, None) or customary_target(usable_columns(table))
    reasons.pop(target, None)
    if all(column.name == target for column in usable):
        # With nothing else to go by, a date or a counter is what the target depends on.
        for column in others:
            wanted = column.name != split and column.name not in dict(table.set_aside)
            if wanted and not column.coded and not column.empty:
                reasons.pop(column.name, None)
    if not every_column and all(column.name in (target, *reasons) for column in others):
        return guess_roles(table, target, every_column=True)  # such as a text and its class
    reasons |= tied_to_target(target, table)
    inputs = tuple(column.name for column in others if column.name not in reasons and column.name != target)
    return Roles(target, inputs, None if split == target else split, reasons)


def usable_columns(table: Table) -> list[Column]:
    """Those that could be the target: no identifier, free text or constant, if enough others remain."""
    _, reasons = _left_out(list(table.columns), table)
    usable = [column for column in table.columns if column.name not in reasons and not column.formula]
    varying = [column for column in usable if _varies(column)]
    return varying if len(varying) > 1 else usable or list(table.columns)


def _varies(column: Column) -> bool:
    present = column.values[~column.missing()]
    return bool((present != present[0]).any())


def _left_out(
    columns: list[Column], table: Table, every_column: bool = False
) -> tuple[str | None, dict[str, str]]:
    """The column that marks the training rows, if any; and why it and others are no inputs."""
    split = next((column.name for column in columns if _marks_split(column)), None)
    reasons = {
        column.name: reason for column in columns if (reason := _why_unused(column, table, every_column))
    }
    if split:
        reasons[split] = "marks the training and test rows"
    return split, reasons


def names_identifier(name: str) -> bool:
    """Whether a column's name says that it tells the rows apart, as PassengerId and index do."""
    return name != "X" and bool(_ID_NAME.fullmatch(name) or _COUNTER_NAME.fullmatch(name))


def names_classes(column: Column) -> bool:
    return _CLASS_NAME.fullmatch(column.name) is not None


def guess_task(target: Column) -> Task:
    """Numbers are classes if they are whole, few and repeated."""
    if target.coded:
        return "classification"
    values = target.values[~target.missing()]
    distinct = np.unique(values)
    most = 1000 if names_classes(target) else MOST_GUESSED_CLASSES
    few = len(distinct) <= min(most, len(values) / 2) or len(distinct) == 2 < len(values)
    return "classification" if few and not (distinct % 1).any() else "regression"


def training_rows(split: Column) -> Array:
    """(rows,) bool: the rows that this column marks for training."""
    codes, names = labels_of(split)
    training = _training_levels(split.name, names)
    if training is None or (codes < 0).any():
        raise InputError(
            f"Column '{split.name}' cannot mark the training rows. Every row needs 1 or 0, true or false, "
            "or train or test, and both must occur."
        )
    marked: Array = np.array(training)[codes]
    return marked


def _training_levels(name: str, levels: tuple[str, ...]) -> list[bool] | None:
    """Which of the levels mean training; None if they do not tell training from test."""
    words = [level.casefold() for level in levels]
    flags = (_NO, _YES) if "test" in name.casefold() and "train" not in name.casefold() else (_YES, _NO)
    for train, test in ((_TRAIN, _TEST), flags):
        if set(words) <= train | test and train.intersection(words) and test.intersection(words):
            return [word in train for word in words]
    return None


def _marks_split(column: Column) -> bool:
    says_so = column.kind == "categorical" and any(level.casefold() in _TEST for level in column.levels[:6])
    if not (says_so or _SPLIT_NAME.fullmatch(column.name)) or column.missing().any():
        return False
    return _training_levels(column.name, labels_of(column)[1]) is not None


def _why_unused(column: Column, table: Table, every_column: bool) -> str | None:
    if column.empty:
        return "has no values"
    if role := dict(table.set_aside).get(column.name):
        return f"is flagged '{role}' in the file"
    has_header = not all(_NAMELESS.fullmatch(other.name) for other in table.columns[:3])
    if has_header and _NAMELESS.fullmatch(column.name) and column.missing().mean() > 0.5:
        return "has no name and is mostly empty"  # such as notes beside a spreadsheet's table
    if column.formula or column.order:  # the user has prepared it
        return None
    if (
        column.kind == "text"
        and not (is_wordy(column) or column.plain)
        and len(column.levels) > 0.9 * table.rows
    ):
        return "names the rows"
    if not every_column and (held := _needs_preparing(column)):
        return f"holds {held}; auto uses it, and a named model only if it is made an input"
    if column.kind == "date" or (column.kind == "text" and every_column and is_wordy(column)):
        return None
    leading = column is table.columns[0]
    nameless = leading and _NAMELESS.fullmatch(column.name)
    counter, identifier = _COUNTER_NAME.fullmatch(column.name), _ID_NAME.fullmatch(column.name)
    if not (nameless or counter or identifier) or table.rows < 3 or (column.values % 1 != 0).any():
        return None
    distinct = len(np.unique(column.values)) / table.rows
    if identifier and distinct > 0.5:
        return "is an identifier"
    if column.coded:
        return "names the rows" if distinct == 1 else None
    steps = np.diff(column.values.astype(float))
    counts_up = column.values[0] in (0, 1) and (steps == 1).all()
    if nameless and has_header:
        return "numbers the rows" if distinct == 1 else None
    if counts_up and (len(table.columns) > 3 if nameless or column.name == "X" else counter):
        return "numbers the rows"
    # Long, nearly unique whole numbers that open a wide file with no header.
    if nameless and len(table.columns) > 5 and distinct > 0.9 and np.median(column.values) >= 1e5:
        return "looks like an identifier"
    return None


def _needs_preparing(column: Column) -> str | None:
    """What it holds, if that is no plain number or category."""
    if not (column.kind not in ("text", "date") if column.plain is None else column.plain):
        held = {"date": "dates or times", "text": "names or free text", "numeric": "units or durations"}
        return held.get(column.kind, "very many levels")
    serial = _DATE_NAME.fullmatch(column.name) and not column.coded and np.nanmin(column.values) > 20_000
    return "dates as serial numbers" if serial else None


def target_like_names(columns: list[Column]) -> list[str]:
    """The names that suggest a target, the strongest first."""
    named = {column.name.casefold(): column.name for column in columns}
    if {"x", "z"} <= named.keys():  # coordinates
        named.pop("y", None)
    return [named[name] for name in f"{_TARGET_NAMES} {_OUTCOME_NAMES}".split() if name in named]


def customary_target(columns: list[Column]) -> str:
    """By name if one stands out; otherwise the last column, as is the custom.

    This is the target of a stored table that has no `likely_targets`, so it must stay as it is.
    """
    first, last = columns[0], columns[-1]
    if distinguishing := target_like_names(columns):
        return last.name if last.name in distinguishing else distinguishing[0]
    # Many files without a header have their class first.
    headless = _NAMELESS.fullmatch(first.name) and _NAMELESS.fullmatch(last.name) and len(columns) > 4
    if headless and (guess_task(first), guess_task(last)) == ("classification", "regression"):
        in_blocks = np.count_nonzero(np.diff(first.values)) < len(np.unique(first.values))
        if in_blocks or (first.coded and (last.values % 1 > 0).any()):
            return first.name
    return last.name
