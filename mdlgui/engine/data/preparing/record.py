"""How the columns were prepared, as Notes, which the window, the report and the script all show."""

from collections.abc import Iterator

from mdlgui.engine.base.notes import Mend, Note
from mdlgui.engine.data.dataset import Input
from mdlgui.engine.data.preparing.forms import AS_READ, holds_times_of_day, is_number_as_category
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment

PREPARED = "prepared"  # the kind of these Notes
_BECOMES = {
    "text": "by {its} commonest words and {its} length",
    "date": "by {its} trend, and {its} weekday, month and hour where they vary",
    "time of day": "by {its} hour, which goes round the clock",
    "pooled": "by {its} common levels, with the rare ones pooled as 'other'",
}


def preparation_notes(experiment: Experiment, table: Table, inputs: tuple[Input, ...]) -> Iterator[Note]:
    for name, formula in experiment.columns:
        yield Note(PREPARED, name, f"New column: {name} = {formula}")
    for order in dict.fromkeys(item.order for item in inputs if item.order):
        names = [item.name for item in inputs if item.order == order]
        yield Note(PREPARED, names[0], f"{_subject(names)} ordered, and counted from 0: {' < '.join(order)}.")
    if codes := [item.name for item in inputs if is_number_as_category(item)]:
        as_numbers = dict(experiment.forms) | dict.fromkeys(codes, AS_READ)
        undo = Mend("Use the numbers", {"forms": tuple(as_numbers.items())})
        how = "a category, not as a quantity" if len(codes) == 1 else "categories, not as quantities"
        yield Note(PREPARED, codes[0], f"{_subject(codes)} used as {how}.", (undo,))
    forms: dict[str, str] = {item.name: item.form for item in inputs if item.form}
    forms |= {name: "time of day" for name in forms if holds_times_of_day(table.column(name))}
    for form, becomes in _BECOMES.items():
        if names := [name for name in forms if forms[name] == form]:
            how = becomes.format(its="its" if len(names) == 1 else "their")
            others = tuple(item.name for item in inputs if item.name not in names)
            undo = Mend("Leave out", {"features": others})
            yield Note(PREPARED, names[0], f"{_subject(names)} used {how}.", (undo,) if others else ())


def _subject(names: list[str]) -> str:
    *others, last = (f"'{name}'" for name in names)
    return f"{', '.join(others)} and {last} are" if others else f"{last} is"
