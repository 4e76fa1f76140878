"""Few large blocks, for comparing kinds of model that are dear to train.

The blocks are counted back from the last. With a growth of 200%, 100 rows end theirs at 3, 6, 12, 25, 50 and
100, and all the trainings together see about as many rows as one fit to the whole table.

Rows that belong together must go together, and rows in time must go in order. Otherwise a model would save
bits by recognising a row's neighbours, which validation does not allow it. The receiver cannot work out such
blocks from the inputs, so the message lists them.
"""

from dataclasses import dataclass

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.coding.integers import AdaptiveReader, write_adaptive
from mdlgui.engine.coding.stream import Reader, Writer

LEAST_GROWTH, MOST_GROWTH = 110, 1000  # percent
MOST_BLOCKS = 200


@dataclass(frozen=True, eq=False)
class Schedule:
    """No block ends before row `first`. `listed` is each row's block, (rows,) in the table's order."""

    growth: int
    first: int
    listed: Array | None = None

    def ends(self, rows: int) -> list[int]:
        """From 0 to `rows`."""
        if self.listed is not None:
            return [0, *np.cumsum(np.unique(self.listed, return_counts=True)[1]).tolist()]
        ends = [rows]
        while (earlier := ends[-1] * 100 // self.growth) >= self.first:
            ends.append(earlier)
        return [0, *reversed(ends)]

    def listing(self, rows_before: Array) -> "Schedule":
        """For rows that each come after so many others. Those with the same number share a block."""
        blocks = np.searchsorted(self.ends(len(rows_before))[1:], rows_before, "right")
        return Schedule(self.growth, self.first, blocks)

    def write(self, writer: Writer) -> None:
        writer.natural(self.growth - LEAST_GROWTH, 6)
        writer.natural(self.first - 1, 2)
        writer.flag(self.listed is not None)
        if self.listed is not None:
            writer.natural(last := int(self.listed.max()), 2)
            writer.begin("order")  # given the block of the row above, so a sorted file pays next to nothing
            write_adaptive(writer, self.listed, last + 1, np.append(0, self.listed[:-1]))
            writer.begin("structure")

    @staticmethod
    def read(reader: Reader, rows: int) -> "Schedule":
        growth, first = reader.natural(6, MOST_GROWTH) + LEAST_GROWTH, reader.natural(2) + 1
        if not reader.flag():
            return Schedule(growth, first)
        blocks = reader.natural(2, MOST_BLOCKS) + 1
        listing, listed = AdaptiveReader(reader, blocks, blocks), [0]
        for _ in range(rows):
            listed.append(listing.next(listed[-1]))
        return Schedule(growth, first, np.array(listed[1:]))
