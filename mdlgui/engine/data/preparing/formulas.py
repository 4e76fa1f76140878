"""A table with the user's new columns and orders, and the rows that the filter keeps.

A formula works on one row at a time, so it learns nothing from the other rows, and cannot leak between the
splits. That is why it is computed once, on the table, and is no step.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.notes import Mend
from mdlgui.engine.data.dataset import labels_of, recode
from mdlgui.engine.data.preparing.operations import (
    FUNCTIONS,
    OPERATORS,
    number_column,
    truths_in,
    word_column,
)
from mdlgui.engine.data.preparing.parsing import FormulaError, Term, parse, written
from mdlgui.engine.data.table import Column, Table
from mdlgui.engine.experiment import Experiment

Formulas: TypeAlias = tuple[tuple[str, str], ...]  # each new column's name and formula
Orders: TypeAlias = tuple[tuple[str, tuple[str, ...]], ...]  # each ordered column's name and levels
Codes: TypeAlias = tuple[tuple[str, float], ...]  # a column's name, and a number that stands for a gap in it

MOST_NEW_COLUMNS = 200
NO_FILTER = Mend("Remove the filter", {"where": None})


def computed(formula: str, table: Table) -> Column:
    """The formula's value in every row. Raises FormulaError."""
    with np.errstate(all="ignore"):
        column = _value(parse(formula), table.by_name())
    return Column("", column.kind, np.resize(column.values, table.rows), column.levels, formula=formula)


def _value(term: Term, columns: Mapping[str, Column]) -> Column:
    if term.kind == "number":
        return number_column(np.array([float(term.text)]))
    if term.kind == "quote":
        return word_column(np.zeros(1, int), [term.text])
    if term.kind == "column":
        if (name := _name_among(term.text, columns)) is None:
            hint = _suggestion(term.text, columns) or " Text goes in quotes."
            raise term.mistake(f"There is no column '{term.text}'.{hint}")
        return columns[name]
    compute = OPERATORS[term.text] if term.kind == "operator" else _function(term)
    parts = [_value(part, columns) for part in term.parts]
    try:
        # A result is named after a column in it, if any. Only a constant has no name.
        return replace(compute(*parts), name=next((part.name for part in parts if part.name), ""))
    except InputError as error:
        raise term.mistake(error.message) from None


def _function(term: Term) -> Callable[..., Column]:
    if (function := FUNCTIONS.get(term.text)) is None:
        hint = _suggestion(term.text, FUNCTIONS) or f" There are: {', '.join(FUNCTIONS)}."
        raise term.mistake(f"There is no function '{term.text}'.{hint}")
    if not function.fewest <= len(term.parts) <= (function.most or len(term.parts)):
        raise term.mistake(f"Write it like {function.example}.")
    return function.compute


def _name_among(name: str, names: Collection[str]) -> str | None:
    """In any letter case, if that is unambiguous."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def _suggestion(name: str, names: Iterable[str]) -> str:
    return "".join(f" Did you mean {written(close)}?" for close in get_close_matches(name, list(names), 1))


def check_name(name: str, table: Table) -> None:
    if not name.strip():
        raise InputError("A new column needs a name, as in Family = SibSp + Parch + 1.")
    if any(column.name.casefold() == name.casefold() for column in table.columns):
        raise InputError(f"There is a column '{name}' already. Give the new one another name.")


def prepared_table(table: Table, experiment: Experiment) -> Table:
    """As the rest of the engine takes it. Any new columns that it has are computed afresh."""
    if len(experiment.columns) > MOST_NEW_COLUMNS:
        raise InputError(
            f"There are {len(experiment.columns):,} new columns, and the limit is {MOST_NEW_COLUMNS}."
        )
    if experiment.columns and table.pixels is not None:
        raise InputError("Images cannot have new columns.")
    if not (experiment.columns or experiment.levels):
        return table
    return with_formulas(table, experiment.columns, experiment.levels, experiment.missing_codes)


def with_formulas(table: Table, formulas: Formulas, orders: Orders = (), codes: Codes = ()) -> Table:
    """A formula sees a missing-value code as a gap."""
    table = _with_orders(replace(table, columns=tuple(c for c in table.columns if not c.formula)), orders)
    for place, (name, formula) in enumerate(formulas):
        try:
            check_name(name, table)
            column = replace(computed(formula, without_codes(table, codes)), name=name, plain=True)
        except InputError as error:
            message = _located(error, f"The new column '{name}' of {table.name}", formula)
            remedy = Mend(f"Remove '{name}'", {"columns": (*formulas[:place], *formulas[place + 1 :])})
            raise InputError(message, remedy=remedy) from None
        table = _with_orders(replace(table, columns=(*table.columns, column)), orders)
    return table


def without_codes(table: Table, codes: Codes) -> Table:
    """With gaps in place of the numbers that stand for them."""
    if not codes:
        return table
    columns = table.by_name()
    for key, code in codes:
        if (name := _name_among(key, columns)) and not (column := columns[name]).coded:
            columns[name] = replace(column, values=np.where(column.values == code, np.nan, column.values))
    return replace(table, columns=tuple(columns.values()))


def _with_orders(table: Table, orders: Orders) -> Table:
    columns = table.by_name()
    named = ((_name_among(key, columns), order) for key, order in orders)
    changed = {name: order for name, order in dict(named).items() if name and columns[name].order != order}
    ordered = (replace(c, order=changed[c.name]) if c.name in changed else c for c in table.columns)
    return replace(table, columns=tuple(ordered)) if changed else table


def check_orders(table: Table, orders: Orders) -> None:
    """The training data's levels must all have a place. In new rows, an unknown one is a gap."""
    for key, order in orders:
        column = table.column(key)
        remedy = Mend("Forget the order", {"levels": tuple(pair for pair in orders if pair[0] != key)})
        if len(set(order)) < max(len(order), 2):
            raise InputError(
                f"The order of '{column.name}' needs two levels or more, and each only once.", remedy=remedy
            )
        if len(unplaced := np.flatnonzero(recode(column, order) == -1)):
            codes, labels = labels_of(column)
            absent = ", ".join(labels[code] for code in np.unique(codes[unplaced])[:8])
            raise InputError(
                f"The order of '{column.name}' leaves out {absent}. List every level.", remedy=remedy
            )


def kept_by(formula: str, table: Table) -> Array:
    """(rows,) bool: those in which the condition holds, which it does not in a gap. Raises FormulaError."""
    column = computed(formula, table)
    try:
        return np.asarray(truths_in(column) == 1)
    except InputError:
        raise FormulaError("A filter is a condition, such as Age < 18.", 0, len(formula)) from None


def rows_where(where: str | None, table: Table) -> Array:
    """(rows,) bool. No filter keeps them all."""
    try:
        kept = kept_by(where, table) if where else np.ones(table.rows, bool)
    except FormulaError as error:
        raise InputError(
            _located(error, f"The filter on {table.name}", where or ""), remedy=NO_FILTER
        ) from None
    if where and not kept.any():
        raise InputError(f"The filter {where} keeps no row of {table.name}. Change it.", remedy=NO_FILTER)
    return kept


def _located(error: InputError, what: str, formula: str) -> str:
    if not isinstance(error, FormulaError):
        return error.message
    piece = formula[error.start : error.stop][:40]
    return f"{what} has a mistake at character {error.start + 1}, '{piece}'. {error.message}"


def columns_behind(names: Iterable[str], table: Table) -> set[str]:
    """These columns and all that they are computed from, directly or not."""
    columns, found = table.by_name(), set(names)
    for column in reversed(table.columns):  # a formula reads only earlier columns
        if column.formula and column.name in found:
            found.update(_name_among(name, columns) or name for name in parse(column.formula).columns())
    return found


def tied_to_target(target: str, table: Table) -> dict[str, str]:
    """The columns that a formula links with the target, so that they would give it away; and how."""
    sources = columns_behind([target], table)
    reasons = dict.fromkeys(sources - {target}, "is used to make the target")
    for column in table.columns:
        if column.formula and column.name not in sources and columns_behind([column.name], table) & sources:
            reasons[column.name] = "is computed from the target" + "'s columns" * (len(sources) > 1)
    return reasons
