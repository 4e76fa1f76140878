"""Which column is used how: the one place that says so, as skrub's TableVectorizer does.

a date                             its parts        steps/expansions/dates.py
a text                             its words        steps/expansions/words.py
a category with very many levels   the common ones  steps/expansions/pooling.py
a number that is a code            a category
an ordered category                its ranks
"""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from mdlgui.engine.data.dataset import Form, Input, labels_of
from mdlgui.engine.data.preparing.calendar import days_from_numbers
from mdlgui.engine.data.screening import words_of
from mdlgui.engine.data.table import NUMBERS, WORDS, Column, Kind, Table
from mdlgui.engine.experiment import Experiment

AS_READ, CODE = "as read", "code"
EVERY_COLUMN = "every-column"  # declined, it leaves all columns as they were read

MANY_LEVELS = 100
COMMON_ROWS = 4  # a level in so many rows is common
SAMPLED_LEVELS = 500
_PLACES = "zip zipcode postcode postalcode postal pincode plz cep fips region district county neighborhood"
_KINDS = "code id category type class department dept store branch station route occupation"


def is_free(levels: int, present: int) -> bool:
    """Whether so many different values among so many are too many for an ordinary category."""
    return levels > min(1000, max(20, present / 2)) or levels > max(4, 0.9 * present)


def is_wordy(column: Column) -> bool:
    """Whether its cells are phrases, and not single names or codes."""
    sample = column.levels[:: len(column.levels) // SAMPLED_LEVELS + 1]
    words = sum(len(re.findall(r"[\u3040-\u9fff]|[^\W\d_]{2,}", level)) for level in sample)
    return words >= 1.5 * len(sample) > 0


def wordy_texts(table: Table) -> list[str]:
    return [column.name for column in table.columns if column.kind == "text" and is_wordy(column)]


def kind_of_words(column: Column) -> Kind:
    """For one with many different cells: a category if some of them recur, and otherwise text."""
    counts = np.bincount(column.values[column.values >= 0], minlength=1)
    in_common_levels = counts[counts >= COMMON_ROWS].sum() / max(counts.sum(), 1)
    return "categorical" if in_common_levels >= (0.5 if is_wordy(column) else 0.05) else "text"


def holds_times_of_day(column: Column) -> bool:
    """They are held as moments of the first day of 1970."""
    return column.kind == "date" and not ((column.values < 0) | (column.values >= 1)).any()


def is_code(column: Column) -> bool:
    """Whole numbers that recur, under a name such as zip_code, store_id or MSSubClass."""
    words = words_of(column.name)
    endings = {*words[-1:], "".join(words[-2:])}
    if column.kind != "numeric" or endings.isdisjoint(f"{_PLACES} {_KINDS}".split()):
        return False
    values = column.values[~column.missing()]
    return not (values % 1).any() and 2 < len(np.unique(values)) <= len(values) / 3


def holds_dates(column: Column) -> bool:
    """As the file has them, or as numbers such as 20210411 or 1618099200, under a name that says so."""
    words = set(words_of(column.name))
    if column.kind != "numeric" or words.isdisjoint({"date", "datetime", "timestamp", "day", "time"}):
        return column.kind == "date"
    numbers = column.values[~column.missing()]
    least = 0 if "date" in words else 1e7  # a time of 45,000 is more often how long something took
    return bool(len(numbers) and numbers.min() > least and not np.isnan(days_from_numbers(numbers)).any())


def use_of(column: Column) -> str:
    """AS_READ, CODE, or the form of its Input."""
    if column.order:
        return AS_READ
    if column.kind == "text":
        return "text"
    if holds_dates(column):
        return "date"
    if column.coded:
        return "pooled" if len(column.levels) > MANY_LEVELS or column.plain is False else AS_READ
    return CODE if not column.formula and is_code(column) else AS_READ


def resolved_forms(
    experiment: Experiment, inputs: Iterable[Column], asked_for: bool
) -> tuple[tuple[str, str], ...]:
    """The use of each input that has any choice: the user's, or else a guess.

    Inputs are `asked_for` under auto, and when the user lists them. Otherwise a model that the user has named
    takes as they are the columns that it can, so that a lone date is still the x of a curve.
    """
    if EVERY_COLUMN in experiment.declined:
        return experiment.forms
    chosen = dict(experiment.forms)
    forms: dict[str, str] = {}
    given_kinds = {key.casefold() for key, _ in experiment.data.reading.kinds}
    for column in inputs:
        use = use_of(column)
        if column.name in chosen or use == AS_READ:
            forms |= {column.name: chosen[column.name]} if column.name in chosen else {}
            continue
        usable_as_read = column.plain is not False if column.coded else not column.plain
        keeps = usable_as_read and not (asked_for or column.formula)
        if column.kind == "numeric":  # a code, or a date
            keeps |= experiment.as_is or column.name.casefold() in given_kinds
        elif use == "pooled":
            keeps |= experiment.as_is and usable_as_read
        forms[column.name] = AS_READ if keeps else use
    return tuple(forms.items())


def input_of(column: Column, use: str = AS_READ, missing_codes: tuple[float, ...] = ()) -> Input:
    notation = column.notation or ("dates" if column.kind == "date" else "")
    item = Input(column.name, column.levels, notation, missing_codes)
    if column.order:
        return replace(
            item, levels=(), notation=item.notation or (WORDS if column.coded else ""), order=column.order
        )
    if use == CODE and not column.coded:
        levels = tuple(sorted(labels_of(column)[1]))
        form: Form = "pooled" if len(levels) > MANY_LEVELS else ""
        return replace(item, levels=levels, notation=NUMBERS, form=form)
    if use == "date" and not column.coded:
        return replace(item, form="date", notation=NUMBERS if column.kind == "numeric" else item.notation)
    if use in ("text", "pooled") and column.levels:
        return replace(item, form="text" if use == "text" else "pooled")
    return item


def is_number_as_category(item: Input) -> bool:
    return bool(item.levels) and item.notation == NUMBERS


def with_texts_of(table: Table, inputs: tuple[Input, ...]) -> tuple[Input, ...]:
    """The inputs, with this table's texts among the levels. A new text is still made of known words."""
    columns = {column.name.casefold(): column for column in table.columns} | table.by_name()

    def widened(item: Input) -> Input:
        column = columns.get(item.name) or columns.get(item.name.casefold())
        if item.form != "text" or column is None:
            return item
        return replace(item, levels=tuple(dict.fromkeys((*item.levels, *labels_of(column)[1]))))

    return tuple(map(widened, inputs))
