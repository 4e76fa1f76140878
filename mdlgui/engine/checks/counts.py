"""Columns that count: one that says how many cases a row stands for, and a target that counts things."""

from collections.abc import Iterator

import numpy as np

from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.data.roles import names_classes
from mdlgui.engine.data.screening import words_of
from mdlgui.engine.data.table import Column

MOST_VALUES = 20  # of a column that a table of frequencies is broken down by

_FREQUENCIES = {"freq", "frequency", "count", "counts", "n", "total", "anzahl", "effectif", "frecuencia"}
_CASES = {"cases", "people", "persons", "individuals", "respondents", "patients", "observations"}
_COUNTING = {"count", "counts", "nb", "cnt", "anzahl", "visits", "claims", "goals", "children", "accidents"}
_GRADING = {"grade", "rating", "stage", "level", "type", "quality", "class", "label", "group", "code", "id"}


def counted_cases(to_check: DataToCheck) -> Iterator[Check]:
    """In a table of frequencies each row is another combination of a few values, with its count."""
    chosen, data = to_check.chosen, to_check.data
    if chosen.counts or not data.classes or chosen.splits:
        return
    ignored = {to_check.table.column(key).name for key in chosen.ignore} | {to_check.target_column}
    for column in to_check.table.columns:
        if column.name in ignored or not _could_count(column):
            continue
        if _lists_combinations([other for other in to_check.table.columns if other is not column]):
            fact = f"'{column.name}' counts identical cases, {column.values.sum():,.0f} in all"
            check = Check(
                "counts",
                column.name,
                f"{fact}, but each row is scored as one case.",
                (Mend("Use it as counts", {"counts": column.name}),),
            )
            yield to_check.mend(
                check,
                f"{fact}, so each row stands for that many.",
                f"counted cases by '{column.name}'",
                "Count each row once",
                free=not to_check.is_named_input(column.name),
            )
            return


def _could_count(column: Column) -> bool:
    words = set(words_of(column.name)) - {"number", "no", "num", "of", "case", "row"}
    if column.kind != "numeric" or len(words) != 1 or not words <= _FREQUENCIES | _CASES:
        return False
    values = column.values
    return bool(((values >= 0) & (values % 1 == 0)).all() and len(np.unique(values)) > 2)


def _lists_combinations(columns: list[Column]) -> bool:
    """No combination occurs twice, and too many of them occur for that to be chance."""
    rows = len(columns[0].values)
    sizes = [len(np.unique(column.values)) for column in columns]
    factors = [(column, size) for column, size in zip(columns, sizes, strict=True) if size < rows]
    if len(factors) < max(len(columns) - 1, 2) or any(size > MOST_VALUES for _, size in factors):
        return False  # one column may number the rows
    cells = np.column_stack([column.values for column, _ in factors])
    possible = np.prod([float(size) for _, size in factors])
    return bool(len(np.unique(cells, axis=0)) == rows and rows >= min(0.5 * possible, 3 * np.sqrt(possible)))


def count_target(to_check: DataToCheck) -> Iterator[Check]:
    """Few whole numbers are guessed to be classes, unless their name or their thin tail says otherwise."""
    chosen, data = to_check.chosen, to_check.data
    column = to_check.table.by_name().get(data.target)
    if column is None or column.coded or len(data.classes) < 3 or names_classes(column):
        return
    if chosen.task or chosen.score or chosen.positive or chosen.class_names or not _counts_things(column):
        return
    fact = f"'{data.target}' seems to count things"
    check = Check(
        "count-target",
        data.target,
        f"{fact}, but is taken as {len(data.classes)} classes, so a near miss is as wrong as any other.",
        (Mend("Treat as a number", {"task": "regression"}),),
    )
    yield to_check.mend(
        check,
        f"{fact}, so it is predicted as a number, and not as {len(data.classes)} classes.",
        f"took '{data.target}' as a number",
        "Treat as classes",
    )


def _counts_things(column: Column) -> bool:
    words = words_of(column.name)
    values, rows = np.unique(column.values[~column.missing()], return_counts=True)
    if values[0] < 0 or _GRADING.intersection(words[-1:]):
        return False
    if _COUNTING.intersection(words) or (len(words) > 1 and words[0] in ("n", "num", "number", "no")):
        return True
    tail = rows[rows.argmax() :]
    thins_out = len(tail) >= 5 and tail[-1] <= 0.05 * tail[0] and (np.diff(tail) <= 2).all()
    return bool(values[0] == 0 and thins_out)
