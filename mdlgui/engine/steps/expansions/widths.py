"""How many columns the steps will make of a Dataset's inputs, for forecasts of time and memory."""

from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.steps.expansions.dates import DATE_PARTS, varying_parts
from mdlgui.engine.steps.expansions.pooling import common_levels
from mdlgui.engine.steps.expansions.words import common_words


def prepared_width(data: Dataset) -> tuple[int, int]:
    """The columns, and how many of them are spare levels: a category's columns but one."""
    texts = sum(item.form == "text" for item in data.inputs)
    columns = spare = 0
    for place, item in enumerate(data.inputs):
        if item.form == "text":
            widths = [1] * (1 + len(common_words(item.levels, data.x[:, place], texts)))
        elif item.form == "date":
            widths = [len(DATE_PARTS[part].levels) or 1 for part in varying_parts(data.x[:10_000, place])]
        elif item.form == "pooled":
            widths = [1 + len(common_levels(data.x[:, place]))]
        else:
            widths = [len(item.levels) or 1]
        columns += sum(widths) + item.marked
        spare += sum(widths) - len(widths)
    return columns, spare
