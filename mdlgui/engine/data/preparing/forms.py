"""Which column is used how: the one place that says so, as skrub's TableVectorizer does.

a date                             its parts        steps/expansions/dates.py
a text                             its words        steps/expansions/words.py
a category with very many levels   the common ones  steps/expansions/pooling.py
a number that is a code            a category
an ordered category                its ranks
"""

import re
from dataclasses import replace

import numpy as np

from mdlgui.engine.data.dataset import Form, Input, labels_of
from mdlgui.engine.data.screening import words_of
from mdlgui.engine.data.table import NUMBERS, WORDS, Column, Kind, Table

AS_READ, CODE = "as read", "code"
USES = (AS_READ, CODE, "date", "text", "pooled")

MANY_LEVELS = 100
COMMON_ROWS = 4  # a level in so many rows is common
SAMPLED_LEVELS = 500
_CODE_WORDS = frozenset(
    [
        "zip",
        "zipcode",
        "postcode",
        "postalcode",
        "postal",
        "pincode",
        "plz",
        "cep",
        "fips",
        "code",
        "id",
        "category",
        "type",
        "region",
        "district",
        "department",
        "dept",
        "store",
        "branch",
        "station",
        "route",
        "subclass",
    ]
)


def is_free(levels: int, present: int) -> bool:
    """Whether so many different values among so many are too many for an ordinary category."""
    return levels > min(1000, max(20, present / 2)) or levels > max(4, 0.9 * present)


def is_wordy(column: Column) -> bool:
    """Whether its cells are phrases, and not single names or codes."""
    sample = column.levels[:: len(column.levels) // SAMPLED_LEVELS + 1]
    words = sum(len(re.findall(r"[\u3040-\u9fff]|[^\W\d_]{2,}", level)) for level in sample)
    return words >= 1.5 * len(sample) > 0


def kind_of_words(column: Column) -> Kind:
    """For one with many different cells: a category if some of them recur, and otherwise text."""
    counts = np.bincount(column.values[column.values >= 0], minlength=1)
    in_common_levels = counts[counts >= COMMON_ROWS].sum() / max(counts.sum(), 1)
    return "categorical" if in_common_levels >= (0.5 if is_wordy(column) else 0.05) else "text"


def is_code(column: Column) -> bool:
    """Whole numbers that recur, under a name such as zip_code, store_id or MSSubClass."""
    words = words_of(column.name)
    if column.kind != "numeric" or not _CODE_WORDS.intersection([*words[-1:], "".join(words[-2:])]):
        return False
    values = column.values[~column.missing()]
    return not (values % 1).any() and 2 < len(np.unique(values)) <= len(values) / 3


def use_of(column: Column, codes: bool = True) -> str:
    """One of USES. Without `codes`, a number stays a number whatever its name."""
    if column.order:
        return AS_READ
    if column.kind == "date":
        return "date"
    if column.kind == "text":
        return "text"
    if column.coded:
        return "pooled" if len(column.levels) > MANY_LEVELS or column.plain is False else AS_READ
    return CODE if codes and not column.formula and is_code(column) else AS_READ


def input_of(column: Column, use: str, missing_codes: tuple[float, ...] = ()) -> Input:
    item = Input(column.name, column.levels, column.notation, missing_codes)
    if column.order:
        return replace(
            item, levels=(), notation=item.notation or (WORDS if column.coded else ""), order=column.order
        )
    if use == CODE and not column.coded:
        levels = tuple(sorted(labels_of(column)[1]))
        form: Form = "pooled" if len(levels) > MANY_LEVELS else ""
        return replace(item, levels=levels, notation=item.notation or NUMBERS, form=form)
    if use == "date" and column.kind == "date":
        return replace(item, form="date")
    if use in ("text", "pooled") and column.levels:
        return replace(item, form="text" if use == "text" else "pooled")
    return item


def with_texts_of(table: Table, inputs: tuple[Input, ...]) -> tuple[Input, ...]:
    """The inputs, with this table's texts among the levels. A new text is still made of known words."""
    columns = {column.name.casefold(): column for column in table.columns} | table.by_name()

    def widened(item: Input) -> Input:
        column = columns.get(item.name) or columns.get(item.name.casefold())
        if item.form != "text" or column is None:
            return item
        return replace(item, levels=tuple(dict.fromkeys((*item.levels, *labels_of(column)[1]))))

    return tuple(map(widened, inputs))
