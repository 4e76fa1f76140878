"""The messages of a run's candidates, as the window shows them and the code files hold them."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.messages import Encoded, TwoPartCode, encode_prequential
from mdlgui.engine.coding.sender import SHARED_PARTS, Sender, model_and_data
from mdlgui.engine.criteria.compression import COMPRESSION
from mdlgui.engine.criteria.criterion import Assessment
from mdlgui.engine.run.compressing import sender_and_schedule
from mdlgui.engine.run.results import Results


def two_part_code(
    results: Results, index: int, monitor: Monitor = SILENT, faithful: bool = True
) -> TwoPartCode:
    """It searches the precision, which can take long. An InputError says why a candidate has no code."""
    fit = results.fits[index]
    if fit is None:
        raise InputError(results.failures.get(index, "This model has not been fitted yet."), "models")
    sender = Sender(results.experiment, results.data)
    return TwoPartCode(
        sender, results.family(index), fit, results.candidates[index].params, monitor, faithful
    )


def plain_bits(results: Results) -> float:
    """The targets with no model: the number to hold `own_bits` against."""
    sender = Sender(results.experiment, results.data)
    return sender.plain_bits(sender.symbols)


def own_bits(results: Results, code: str) -> dict[str, Array]:
    """(candidates,) 'model' and 'data' bits by 'mdl' or 'prequential', without what all pay alike.

    All pay for the longest recipe of a prequential code, so that is left out too.
    """
    left_out = SHARED_PARTS if code == "mdl" else (*SHARED_PARTS, "structure")
    halves = [
        model_and_data(answer.details | dict.fromkeys(left_out, 0.0))
        if isinstance(answer, Assessment)
        else {}
        for answer in results.assessments[code]
    ]
    return {part: np.array([one.get(part, np.nan) for one in halves]) for part in ("model", "data")}


def encode(
    results: Results,
    index: int,
    code: str = "two-part",
    precision: int | None = None,
    monitor: Monitor = SILENT,
    faithful: bool = True,
) -> Encoded:
    """A candidate's message in one of the CODES, or the one that its COMPRESSION counted.

    A two-part one is at its best precision by default.
    """
    params = results.candidates[index].params
    if code == COMPRESSION:
        counted = results.compression
        assert counted is not None
        sender, schedule = sender_and_schedule(results, counted.rows, counted.growth)
        return encode_prequential(sender, results.family(index), params, monitor, schedule=schedule)
    if code == "two-part":
        messages = two_part_code(results, index, monitor, faithful)
        return messages.encode(messages.best if precision is None else precision, monitor)
    sender = Sender(results.experiment, results.data)
    ranked = results.assessments["prequential"][index] if "prequential" in results.assessments else None
    recipe_bits = ranked.details["structure"] if isinstance(ranked, Assessment) else 0.0
    return encode_prequential(sender, results.family(index), params, monitor, recipe_bits)
