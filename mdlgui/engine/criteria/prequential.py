"""The prequential description length: the cost of predicting each row from the rows before it.

    Σ −log₂ p(t_n | the model trained on t_1 ... t_(n−1))

No weights are sent, since the receiver trains the model too. A complex model pays for its complexity by
predicting badly while the rows are few (Dawid, 1984; Grünwald, The Minimum Description Length Principle,
chapter 9).
"""

from collections.abc import Sequence
from dataclasses import replace

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.criteria.criterion import Assessment, Criterion, FittedGrid, Unavailable
from mdlgui.engine.fitting.cross_validation import shape_of

CHEAP_COUNTING, CHEAP_TRAINING = 0.12, 0.5  # seconds
BLOCK_SECONDS = {"regression": 3e-5, "classification": 3e-4}  # to count one candidate's block


def _of_parts(parts: dict[str, float]) -> Assessment:
    from mdlgui.engine.coding.sender import model_and_data

    halves = model_and_data(parts)
    return Assessment(sum(halves.values()), halves, parts)


class Prequential(Criterion):
    """Its 'model' part is only the recipe, and for classes each block's gain."""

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
        from mdlgui.engine.coding.prequential.message import write_prequential
        from mdlgui.engine.coding.sender import Sender

        sender = Sender(fitted.experiment, fitted.data)
        writers = [sender.counter() for _ in fitted.grid]
        try:
            write_prequential(writers, sender, fitted.family, fitted.grid, monitor)
        except InputError as error:
            return [Unavailable(str(error))] * len(writers)
        return [_of_parts(writer.parts) for writer in writers]

    def across_grids(self, answers: Sequence[Assessment | Unavailable]) -> Sequence[Assessment | Unavailable]:
        """All pay for the longest recipe. Otherwise λ = 0 would beat λ = 0.1 for being quicker to name."""
        recipes = [item.details["structure"] for item in answers if isinstance(item, Assessment)]
        longest = {"structure": max(recipes, default=0.0)}
        return [
            _of_parts(item.details | longest) if isinstance(item, Assessment) else item for item in answers
        ]

    def cheap(self, fitted: FittedGrid) -> bool:
        from mdlgui.engine.coding.prequential.learner import block_ends
        from mdlgui.engine.coding.prequential.numbers import has_fine_blocks

        data, family, grid = fitted.data, fitted.family, fitted.grid
        blocks = len(block_ends(data.rows, has_fine_blocks(family))) - 1
        if len(grid) * blocks * BLOCK_SECONDS[data.task] > CHEAP_COUNTING:
            return False
        return family.cost(replace(shape_of(data), replayed=True), grid, blocks).seconds <= CHEAP_TRAINING
