"""The positive class: the one that precision and recall are about."""

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import Dataset

# Pairs of names that settle it, the negative one first.
_PAIRS = (
    "0/1 -1/1 -1/+1 no/yes n/y false/true f/t negative/positive neg/pos -/+ absent/present benign/malignant"
)


def positive_class(data: Dataset, chosen: str | None = None) -> int:
    """Its index: the `chosen` class, or the one whose name says so, or else the rarest."""
    if not data.classes:
        raise InputError(f"'{data.target}' is predicted as a number, so it has no positive class.")
    if chosen is not None:
        return _named(data, chosen)
    names = [name.casefold().removeprefix("tested_") for name in data.file_classes]
    if len(names) == 2:
        for positive, negative in ((0, 1), (1, 0)):
            denials = [
                f"{word}{gap}{names[positive]}" for word in ("no", "not", "non") for gap in ("", *" -_")
            ]
            if f"{names[negative]}/{names[positive]}" in _PAIRS.split() or names[negative] in denials:
                return positive
    counts = np.bincount(data.y, minlength=len(names))
    return int(np.where(counts > 0, counts, data.rows + 1).argmin())


def _named(data: Dataset, chosen: str) -> int:
    for classes in (data.file_classes, data.classes):
        if chosen in classes:
            return classes.index(chosen)
    for position, name in (*enumerate(data.file_classes), *enumerate(data.classes)):
        if chosen.strip().casefold() in (name.casefold(), f"{name}.0"):
            return position
    more = ", …" if len(data.classes) > 20 else ""
    raise InputError(
        f"'{data.target}' has no class '{chosen}' to count as positive. "
        f"Its classes are: {', '.join(data.classes[:20])}{more}."
    )
