"""Describing columns before any model: their groups of rows, their quartiles, and how two go together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure, plural
from mdlgui.engine.data.assembly import LARGEST_VALUE
from mdlgui.engine.data.dataset import labels_of, ranks
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.preparing.forms import AS_READ, CODE
from mdlgui.engine.data.table import Column
from mdlgui.engine.steps.expansions.words import bag_of, common_words

Groups: TypeAlias = dict[str, Array]  # by name, the indices of some rows

MOST_GROUPS = 12
FEW_VALUES = 12  # whole numbers with no more different values are pictured as a category
MOST_CORRELATED, CORRELATED_ROWS = 12, 50_000
SKEWED = 2.0  # skewness; an exponential distribution has this much


def is_grouping(column: Column) -> bool:
    """Whether it sorts the rows into groups, rather than measuring them."""
    if column.coded or column.order:
        return True
    values = column.values[~column.missing()]
    few = len(np.unique(values[:1000])) <= FEW_VALUES and len(np.unique(values)) <= min(
        FEW_VALUES, len(values) / 2
    )
    return column.kind == "numeric" and few and not (values % 1).any()


def groups_of(column: Column, most: int = MOST_GROUPS) -> Groups:
    """By level, with the rarest pooled and the gaps last; or for a text, by its commonest words."""
    codes, labels = labels_of(column)
    if column.kind == "text":
        bag = bag_of(labels)
        places = {word: bag.words.index(word) for word in common_words(labels, codes)[:most]}
        return {word: np.flatnonzero(bag.holds[:, [at]].toarray()[codes, 0]) for word, at in places.items()}
    counts = np.bincount(codes[codes >= 0], minlength=len(labels))
    shown = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), most)]
    if np.count_nonzero(counts) > most:
        shown = shown[:-1]
    place = {level: at for at, level in enumerate(column.order)}
    ordered = sorted(shown, key=lambda code: (place.get(labels[code], 0), natural_key(labels[code])))
    groups = {labels[code]: np.flatnonzero(codes == code) for code in ordered}
    rest = {
        "(other)": np.flatnonzero((codes >= 0) & ~np.isin(codes, shown)),
        "(missing)": np.flatnonzero(codes < 0),
    }
    return groups | {name: rows for name, rows in rest.items() if len(rows)}


def natural_key(label: str) -> tuple[float, str]:
    """2 comes before 10, and 'under 18' before '18 to under 65'."""
    number = re.match(r"-?\d+(\.\d+)?", label)
    return -np.inf if label.startswith("under ") else float(number[0]) if number else np.inf, label


def crossed(groups: Groups, classes: Groups) -> Array:
    """(groups, classes) counts of the rows that are in both."""
    counts = [[np.isin(rows, others).sum() for others in classes.values()] for rows in groups.values()]
    return np.array(counts, int).reshape(len(groups), len(classes))


def entropy(counts: Array) -> float:
    """In bits."""
    shares = counts[counts > 0] / counts.sum()
    return float(shares @ np.log2(1 / shares))


def information_gain(groups: Column, classes: Column) -> tuple[float, float]:
    """H(class) − H(class | group), and H(class), in bits. A gap is one more group."""
    (group, _), (label, names) = labels_of(groups), labels_of(classes)
    group, label = group[label >= 0] + 1, label[label >= 0]
    together = np.unique(group * len(names) + label, return_counts=True)[1]
    before = entropy(np.bincount(label))
    return max(before + entropy(np.bincount(group)) - entropy(together), 0), before


def numbers_of(column: Column) -> Array:
    """(rows,) float64, with NaN for what is too large to compute with."""
    values = ranks(column, column.order) if column.order else column.values.astype(float)
    return np.where(np.abs(values) < LARGEST_VALUE, values, np.nan)


def correlation(one: Array, other: Array) -> float:
    """Pearson's r, over the rows that have both; NaN if either is constant there."""
    both = ~np.isnan(one + other)
    if both.sum() < 2 or not (np.ptp(one[both]) and np.ptp(other[both])):
        return np.nan
    with np.errstate(all="ignore"):
        return float(np.corrcoef(one[both], other[both])[0, 1])


def correlations(columns: Sequence[Column], target: str | None) -> tuple[list[str], Array]:
    """Among the numbers. Of many, the target and those that go with it most."""
    step = len(columns[0].values) // CORRELATED_ROWS + 1
    usable = (column for column in columns if column.kind == "numeric" or column.order)
    numbers = {c.name: numbers_of(replace(c, values=c.values[::step])) for c in usable}
    names = list(numbers)
    if target in numbers:
        strength = {name: np.nan_to_num(abs(correlation(numbers[target], numbers[name]))) for name in names}
        names.sort(key=lambda name: (name != target, -strength[name]))
    names = names[:MOST_CORRELATED]
    return names, np.array([[correlation(numbers[a], numbers[b]) for b in names] for a in names])


def statistics_text(column: Column) -> str:
    """The deviation is the sample's, as in a spreadsheet and in pandas."""
    values = numbers_of(column)
    if column.kind != "numeric" or len(values := values[~np.isnan(values)]) < 2:
        return ""
    first, median, third = map(_short_figure, np.percentile(values, [25, 50, 75]))
    mean, deviation = _short_figure(values.mean()), _short_figure(values.std(ddof=1))
    quartiles = f"median {median}, quartiles {first} and {third}"
    return f"{column.name}: {quartiles}; mean {mean}, standard deviation {deviation}."


def _short_figure(value: float) -> str:
    return figure(value, 3) if value % 1 or abs(value) >= 1e9 else f"{value:,.0f}".replace("-", "−")


def brief_text(column: Column, use: str = AS_READ) -> str:
    """A few words on its values, for a list of the columns."""
    present = column.values[~column.missing()]
    gaps = len(column.values) - len(present)
    if column.order:
        text = " < ".join(column.order)
    elif not len(present):
        return "empty"
    elif use == "text":
        text = f"its {len(common_words(column.levels, column.values)):,} commonest words"
    elif column.coded or use == CODE:
        codes, labels = labels_of(column)
        counts = np.bincount(codes[codes >= 0])
        commonest = [labels[code][:24] for code in np.argsort(-counts, kind="stable")[:3] if counts[code]]
        count = np.count_nonzero(counts)
        text = f"{count:,} different: {', '.join(commonest)}, …" if count > 3 else ", ".join(commonest)
    elif column.kind == "date":
        text = f"{cell_text(column, present.min())} to {cell_text(column, present.max())}"
    else:
        with np.errstate(all="ignore"):
            skewness = np.mean(((present - present.mean()) / present.std()) ** 3)
            median = _short_figure(float(np.median(present)))
        text = f"median {median}; skewed" if abs(skewness) > SKEWED else f"median {median}"
    return f"{text}; {gaps:,} gap{plural(gaps)}" if gaps else text
