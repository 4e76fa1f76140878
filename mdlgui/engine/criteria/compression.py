"""MDL across kinds of model: which kind's best candidate sends the targets in the fewest bits?

Few kinds have a two-part code, but every kind has a prequential one. All get the same rows in the same
blocks, so their lengths can be compared after any block. A simple model saves bits early, and a flexible one
overtakes it once there are rows enough (Blier and Ollivier, NeurIPS 2018). `run/compressing.py` counts them.

The lengths are those of the targets alone. A file also names the columns and the model, and holds any rows
that were put aside, but every kind pays alike for those.
"""

from dataclasses import dataclass, field

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable

COMPRESSION = "compression"  # asks for it, among the names of criteria


@storable("compression")
@dataclass(frozen=True, eq=False)
class Compression:
    """`sent` is (blocks,): the rows that have gone after each block. The other arrays are the bits so far.

    `lengths` is by the index of a candidate. Each block multiplies the rows sent by `growth` percent.
    """

    growth: int
    sent: Array
    no_model: Array
    lengths: dict[int, Array] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return int(self.sent[-1])

    @property
    def no_model_bits(self) -> float:
        return float(self.no_model[-1])

    def bits(self, index: int) -> float | None:
        return float(self.lengths[index][-1]) if index in self.lengths else None

    def saved(self, index: int) -> Array:
        """(blocks,) the bits saved so far, against no model."""
        saved: Array = self.no_model - self.lengths[index]
        return saved

    def whole_saving(self, index: int) -> int:
        """The difference of the two lengths as they are shown, so that a reader's subtraction agrees."""
        return round(self.no_model_bits) - round(float(self.lengths[index][-1]))

    @property
    def ranking(self) -> list[int]:
        """The shortest first. Those that are equal in whole bits keep the order of the leaderboard."""
        return sorted(self.lengths, key=lambda index: -self.whole_saving(index))

    @property
    def pick(self) -> int | None:
        """The shortest, unless the message with no model is shorter still."""
        return next((index for index in self.ranking if self.whole_saving(index) > 0), None)
