"""Training rows after the preprocessing, as the rankings of inputs and the model families take them."""

from dataclasses import dataclass

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import SILENT, Monitor


@dataclass(frozen=True, eq=False)
class PreparedRows:
    """`x` is (rows, prepared columns), C-ordered, with no gaps; float32 for images.

    `y` holds numbers if `classes` is 0, else class indices; a class may be absent, and is then never
    predicted. `one_hot` gives the (start, stop) columns of each category.
    """

    x: Array
    y: Array
    classes: int = 0
    seed: int = 0
    monitor: Monitor = SILENT
    one_hot: tuple[tuple[int, int], ...] = ()
