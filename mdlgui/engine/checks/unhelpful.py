"""Identifiers and constants: saying that they were left out, or offering to. See `data/screening.py`."""

from collections.abc import Iterator

from mdlgui.engine.base.notes import Mend
from mdlgui.engine.checks.check import Check, DataToCheck
from mdlgui.engine.checks.sample import at_both_ends
from mdlgui.engine.data.overview import column_roles
from mdlgui.engine.data.screening import CONSTANT, IDENTIFIER, is_identifier, screen
from mdlgui.engine.data.table import Column

MOST_CONSTANTS = 3  # more are told of together
_NAMING_REASONS = (IDENTIFIER, "numbers the rows", "names the rows", "looks like an identifier")


def unhelpful_inputs(to_check: DataToCheck) -> Iterator[Check]:
    table, chosen = to_check.table, to_check.chosen
    if table.pixels is not None or table.truth is not None:
        return
    if chosen.features is None and not chosen.as_is:
        yield from _left_out(to_check)
    if chosen.features is not None or chosen.as_is or not chosen.screen_inputs:
        yield from _still_inputs(to_check)


def _left_out(to_check: DataToCheck) -> Iterator[Check]:
    table, inputs = to_check.table, to_check.resolved.features or ()
    if len(inputs) + 1 == len(table.columns):
        return
    roles = column_roles(to_check.resolved, table)
    ignored = {table.column(key).name for key in to_check.chosen.ignore}
    ignored |= {to_check.resolved.groups or "", to_check.resolved.order_by or ""}  # these have their use
    unused = [c for c in table.columns if roles[c.name][0] == "ignored" and c.name not in ignored]
    for column in unused:
        if roles[column.name][1] in _NAMING_REASONS or _holds_labels(column):
            message = f"'{column.name}' only names or numbers the rows, so it is left out of the inputs."
            back = () if column.coded else (Mend("Use it anyway", {"features": (*inputs, column.name)}),)
            brief = f"left out '{column.name}'"
            yield Check("identifier", column.name, message, back, mended=True, brief=brief)
    constants = [column.name for column in unused if roles[column.name][1] == CONSTANT]
    for name, subject in _spoken_of(constants):
        yield Check("constant", name, f"{subject} constant, and so left out of the inputs.", mended=True)


def _holds_labels(column: Column) -> bool:
    return column.kind == "text" and is_identifier(column, False) and " " not in "".join(column.levels[:20])


def _still_inputs(to_check: DataToCheck) -> Iterator[Check]:
    inputs = to_check.resolved.features or ()
    texts = [item.name for item in to_check.data.inputs if item.form == "text"]
    reasons = screen(to_check.table, [inputs[position] for position in at_both_ends(len(inputs))], texts)
    for name in reasons:
        if reasons[name] == IDENTIFIER:
            message = (
                f"The input '{name}' seems only to name or number the rows, so what a model learns from it "
                "will not hold for new ones."
            )
            yield Check("identifier", name, message, (to_check.leaving_out(name),))
    constants = [name for name in reasons if reasons[name] == CONSTANT]
    for name, subject in _spoken_of(constants):
        mend = to_check.leaving_out(*(constants if len(constants) > MOST_CONSTANTS else [name]))
        yield Check("constant", name, f"{subject} constant, and so of no use as input.", (mend,))


def _spoken_of(constants: list[str]) -> list[tuple[str, str]]:
    if len(constants) > MOST_CONSTANTS:
        return [(constants[0], f"'{constants[0]}' and {len(constants) - 1:,} more columns are")]
    return [(name, f"'{name}' is") for name in constants]
