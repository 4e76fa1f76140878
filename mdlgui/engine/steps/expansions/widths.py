"""How many columns the steps will make of a Dataset's inputs, for forecasts of time and memory."""

from collections.abc import Iterator

from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.steps.expansions.dates import DATE_PARTS, varying_parts
from mdlgui.engine.steps.expansions.pooling import common_levels
from mdlgui.engine.steps.expansions.words import common_words


def widths_by_input(data: Dataset) -> Iterator[list[int]]:
    """For each input, the columns of each quantity that is made of it: 1, or a category's levels."""
    texts = sum(item.form == "text" for item in data.inputs)
    for place, item in enumerate(data.inputs):
        if item.form == "text":
            widths = [1] * (1 + len(common_words(item.levels, data.x[:, place], texts)))
        elif item.form == "date":
            widths = [len(DATE_PARTS[part].levels) or 1 for part in varying_parts(data.x[:10_000, place])]
        elif item.form == "pooled":
            widths = [1 + len(common_levels(data.x[:, place]))]
        else:
            widths = [len(item.levels) or 1]
        yield widths + [1] * item.marked


def prepared_width(data: Dataset) -> tuple[int, int]:
    """The columns, and how many of them are spare levels: a category's columns but one."""
    widths = [width for parts in widths_by_input(data) for width in parts]
    return sum(widths), sum(widths) - len(widths)
