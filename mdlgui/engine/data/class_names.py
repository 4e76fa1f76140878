"""Names for classes that the file only numbers, so that a figure can say "Sandal" for 5.

They are for people to read. Predictions, codes and scripts keep the file's own values.
"""

from dataclasses import replace

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import Dataset

# One word stands for all the names of a well-known data set. Xiao, Rasul and Vollgraf (2017) give these.
KNOWN_NAMES = {
    "fashion-mnist": "T-shirt/top,Trouser,Pullover,Dress,Coat,Sandal,Shirt,Sneaker,Bag,Ankle boot",
}


def with_class_names(data: Dataset, entries: tuple[str, ...]) -> Dataset:
    """`entries` are a name for each class in order, or for some of them VALUE=NAME. None removes them."""
    if entries and not data.classes:
        raise InputError(f"'{data.target}' is predicted as a number, so it has no classes to name.")
    if not entries and not data.unnamed_classes:
        return data
    values = data.file_classes
    names = _names(values, entries, data.target) if entries else values
    test = data.test and with_class_names(data.test, entries)
    return replace(data, classes=names, unnamed_classes=values if entries else (), test=test)


def _names(values: tuple[str, ...], entries: tuple[str, ...], target: str) -> tuple[str, ...]:
    if len(entries) == 1 and entries[0].casefold() in KNOWN_NAMES:
        known = KNOWN_NAMES[entries[0].casefold()].split(",")
        entries = tuple(f"{number}={name}" for number, name in enumerate(known))
    classes = ", ".join(values[:12]) + (", …" if len(values) > 12 else "")
    pairs = [[part.strip() for part in entry.partition("=")] for entry in entries]
    if all(value and equals and name for value, equals, name in pairs):
        given = {value: name for value, _, name in pairs}
        if unknown := given.keys() - set(values):
            raise InputError(f"'{target}' has no class '{min(unknown)}' to name. Its classes are: {classes}.")
        names = tuple(given.get(value, value) for value in values)
    elif len(entries) == len(values) and all(entries):
        names = entries
    else:
        raise InputError(
            f"'{target}' has {len(values):,} classes ({classes}). Give a name for each, in that order, or "
            f"name some of them as in {values[-1]}=Sandal."
        )
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(f"Two classes would both be called '{twice}'. Give each a name of its own.")
    return names
