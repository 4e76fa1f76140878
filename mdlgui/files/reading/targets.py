"""Which column a table is most likely meant to predict.

Custom puts the target last, unless its name says otherwise. But a column of classes stands out
anywhere: it may be the only one of words, or the one before a run of like measurements.
"""

import re

import numpy as np

from mdlgui.engine.data.roles import customary_target, guess_task, target_like_names, usable_columns
from mdlgui.engine.data.table import Column, Table

OFFERED = 3
# Categories that describe an example, and are seldom what is predicted about it.
_DESCRIPTIVE = re.compile(
    r"(.*[\W_])?(sex|sexo|gender|male|female|group|treatment|condition|region|city|country|state|site|"
    r"colou?r|season|month|day|weekday|batch|block|subject|smoker|married|education|brand)([\W_].*)?",
    re.IGNORECASE,
)
_SEXES = ({"m", "f"}, {"male", "female"})
_ANSWER = re.compile(
    r"(.*[\W_])?(t|y|z|target|label|class|outcome|score|grade|yield|growth|cost|price|preço|prix|value|sales|"
    r"revenue|profit|income|salary|strength|rings|count|total|rating)",
    re.IGNORECASE,
)


def likely_targets(table: Table, ends_with_target: bool) -> tuple[str, ...]:
    """One name if the guess is safe, or else the likeliest few in order. Empty if the source names it.

    `ends_with_target` is for formats whose own program takes the last column.
    """
    if table.target or table.pixels is not None:
        return ()
    columns = usable_columns(table)
    first, last = columns[0], columns[-1]
    customary = customary_target(columns)
    if distinguishing := target_like_names(columns):
        # Some of these names fit an input too, as `price` does before a last column of yes and no.
        if customary == last.name or _is_label(table.column(customary)):
            return (customary,)
        rivals = [*distinguishing, last.name] if _is_label(last) else distinguishing
        return tuple(dict.fromkeys([customary, *rivals]))[:OFFERED]
    if ends_with_target or len(columns) == 1:
        return (last.name,)

    labels = [column for column in columns if _is_label(column)]
    likely = [column for column in labels if not _describes(column)]
    words = [column for column in labels if column.coded]
    first_has_classes = first in labels or _has_few_whole_numbers(first)
    last_is_like_others = len(columns) > 2 and _alike(columns[-2], last)
    unanswered = table.columns[-1].empty  # the true target may be the column that was left to fill in
    if _stands_apart(columns) or (labels == [last] and not unanswered):
        return (last.name,)
    if first_has_classes and last_is_like_others and not _alike(first, columns[1]) and not _describes(first):
        guess = first.name
    elif last in labels or _ANSWER.fullmatch(last.name):
        guess = last.name
    elif len(words) == 1 and words[0] in likely and (words == [first] or words == labels):
        guess = words[0].name
    elif len(labels) == 1 and likely and sum(map(_has_few_whole_numbers, columns)) == 1:
        guess = labels[0].name
    else:
        guess = customary
    plain_pair = len(columns) == 2 and last is table.columns[-1]
    if guess == last.name and not likely and (plain_pair or _ANSWER.fullmatch(last.name)):
        return (guess,)
    others = [last, *likely[:1], *likely[-1:], first]
    return tuple(dict.fromkeys([guess, *(column.name for column in others)]))[:OFFERED]


def _is_label(column: Column) -> bool:
    """Words, or two values."""
    return column.coded or (_has_few_whole_numbers(column) and len(_distinct(column)) == 2)


def _has_few_whole_numbers(column: Column) -> bool:
    start = Column(column.name, column.kind, column.values[:1000])
    return not column.coded and all(guess_task(part) == "classification" for part in (start, column))


def _distinct(column: Column) -> set[object]:
    return set(column.levels or np.unique(column.values[~column.missing()]).tolist())


def _describes(column: Column) -> bool:
    levels = {level.casefold() for level in column.levels[:4]}
    return bool(_DESCRIPTIVE.fullmatch(column.name)) or any(sexes <= levels for sexes in _SEXES)


def _stem(column: Column) -> str | None:
    """The f of f12; None for a name that is not numbered, or that the file did not give."""
    numbered = re.fullmatch(r"(.*?)\d+", column.name)
    return numbered[1] if numbered and numbered[1] != "column " else None


def _stands_apart(columns: list[Column]) -> bool:
    """As the last of x1, x2, x3, t."""
    stems = {_stem(column) for column in columns[:-1]}
    return len(columns) > 2 and len(stems) == 1 and None not in stems and _stem(columns[-1]) not in stems


def _alike(one: Column, other: Column) -> bool:
    """Two of a series, by their categories or their names."""
    if one.coded or other.coded:
        return one.levels == other.levels
    return _stem(one) is not None and _stem(one) == _stem(other)
