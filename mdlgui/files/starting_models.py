"""The models that new data starts on, alike in the window, on the command line and in Python."""

from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.experiment import DataRef, ModelGrid
from mdlgui.engine.run.auto import AUTO
from mdlgui.files.builtin import builtin_name


def models_for_new(ref: DataRef) -> tuple[ModelGrid, ...] | None:
    """A table starts on `auto`. Generated data is there to show one sweep, and to follow a drag at once."""
    return None if builtin_name(ref) in GENERATORS else (ModelGrid(AUTO),)
