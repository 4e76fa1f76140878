"""Matching a second table's categories to the training data's, where only the spelling differs.

A spreadsheet turns True into TRUE and 01 into 1, and some test files end each class with a full stop. Taken
literally these would be categories that no model has seen.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mdlgui.engine.base.notes import Note
from mdlgui.engine.data.dataset import Input, labels_of
from mdlgui.engine.data.table import Column, Table, number_text

TRUTH_WORDS = ("true", "false", "yes", "no")
MOST_COMPARED = 20_000  # a column with more different values is no category


def spelling_key(level: str) -> str:
    """The same for names that differ only in letter case, spaces round them, or a final full stop."""
    return unicodedata.normalize("NFKC", level).casefold().strip().rstrip(". ")


def spelled_like(table: Table, trained: Sequence[Input]) -> Table:
    """The table with the categories of the `trained` columns, and a warning for each that was respelled."""
    by_name = {item.name.casefold(): item for item in trained}
    by_name |= {item.name: item for item in trained}
    columns, warnings = [], []
    for column in table.columns:
        item = by_name.get(column.name) or by_name.get(column.name.casefold())
        if item and (item.levels or item.order) and item.form != "text":
            column, changed = _respelled(column, item.levels or item.order)
            if doubtful := [pair for pair in changed if not _surely_same(*pair)]:
                examples = ", ".join(f"'{written}' as '{known}'" for written, known in doubtful[:3])
                warnings.append(
                    Note(
                        "reading",
                        column.name,
                        f"Column '{column.name}' is read with the training data's spelling: {examples}"
                        f"{', …' if len(doubtful) > 3 else '.'}",
                    )
                )
        elif (
            item
            and not item.levels
            and column.levels
            and {*map(spelling_key, column.levels)} <= {"true", "false"}
        ):
            numbers = [float(spelling_key(level) == "true") for level in column.levels]
            column = Column(column.name, "numeric", np.array([*numbers, np.nan])[column.values])
        columns.append(column)
    return replace(table, columns=tuple(columns), warnings=(*table.warnings, *warnings))


def _respelled(column: Column, levels: tuple[str, ...]) -> tuple[Column, list[tuple[str, str]]]:
    """A name is matched only if just one level is like it: beside AA and aa, Aa is a third category."""
    codes, names = labels_of(column)
    if len(names) > MOST_COMPARED or not (unknown := set(names).difference(levels)):
        return column, []
    alike = defaultdict(list)
    for level in levels[:MOST_COMPARED]:
        alike[_meaning(level)].append(level)
    matches = {name: alike[_meaning(name)] for name in unknown}
    changed = {name: found[0] for name, found in matches.items() if len(found) == 1}
    if not changed:
        return column, []
    new_names = [changed.get(name, name) for name in names]
    new_levels = sorted(set(new_names))
    position = {level: index for index, level in enumerate(new_levels)}
    new_codes = np.array([*(position[name] for name in new_names), -1], np.int32)[codes]
    return Column(column.name, "categorical", new_codes, tuple(new_levels)), sorted(changed.items())


def _meaning(level: str) -> str:
    key = spelling_key(level)
    try:
        return number_text(float(key)) if len(key) < 16 else key  # longer codes would be rounded
    except ValueError:
        return {"true": "1", "false": "0"}.get(key, key)


def _surely_same(written: str, known: str) -> bool:
    """TRUE for True, and 1 for 01 or 1.0, are not worth a warning."""
    same_word = written.casefold() == known.casefold() and known.casefold() in TRUTH_WORDS
    return same_word or all(name.lstrip("+-").replace(".", "", 1).isdecimal() for name in (written, known))
