"""The prequential description length: each block of rows is coded by a model trained on those before it."""

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.coding.prequential import block_ends, write_prequential
from mdlgui.engine.coding.sender import Sender, model_and_data
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.fitting.cross_validation import shape_of

CHEAP_COUNTING, CHEAP_TRAINING = 0.12, 0.5  # seconds
BLOCK_SECONDS = {"regression": 3e-5, "classification": 3e-4}  # to count one candidate's block


class Prequential(Criterion):
    """Its 'model' part is only the recipe and each block's noise level: no weights are sent."""

    name = "prequential"
    title = "Prequential"
    unit = "bits"
    formula = (
        "Σ −log₂ p(next block of targets | model trained on the rows before it): the length of a file whose "
        "receiver trains the model too, so that no weights are sent. Lower is better."
    )
    json_keys = {"prequential_bits": "total"}
    customary = False

    def assess(self, fitted: FittedGrid, monitor: Monitor) -> list[Assessment | Unavailable]:
        sender = Sender(fitted.experiment, fitted.data)
        writers = [sender.counter() for _ in fitted.grid]
        try:
            write_prequential(writers, sender, fitted.family, fitted.grid, monitor)
        except InputError as error:
            return [Unavailable(str(error))] * len(writers)
        return [Assessment(writer.bits, model_and_data(writer.parts), writer.parts) for writer in writers]

    def cheap(self, fitted: FittedGrid) -> bool:
        data, family, grid = fitted.data, fitted.family, fitted.grid
        if data.classes and not family.probabilistic:
            return True  # saying why it has none takes no time
        blocks = len(block_ends(data.rows)) - 1
        if len(grid) * blocks * BLOCK_SECONDS[data.task] > CHEAP_COUNTING:
            return False
        return family.cost(shape_of(data), grid, blocks).seconds <= CHEAP_TRAINING
