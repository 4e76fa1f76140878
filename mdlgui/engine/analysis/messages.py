"""The messages of a run's candidates, as the window shows them and the code files hold them."""

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.coding.messages import Encoded, TwoPartCode, encode_prequential
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.criteria.criterion import Assessment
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


def no_model_bits(results: Results) -> float:
    """As a TwoPartCode's, but quick, and there for every family."""
    return Sender(results.experiment, results.data).no_model_bits


def encode(
    results: Results,
    index: int,
    code: str = "two-part",
    precision: int | None = None,
    monitor: Monitor = SILENT,
    faithful: bool = True,
) -> Encoded:
    """A candidate's message in one of the CODES; a two-part one at its best precision by default."""
    if code == "two-part":
        messages = two_part_code(results, index, monitor, faithful)
        return messages.encode(messages.best if precision is None else precision, monitor)
    sender = Sender(results.experiment, results.data)
    ranked = results.assessments["prequential"][index] if "prequential" in results.assessments else None
    recipe_bits = ranked.details["structure"] if isinstance(ranked, Assessment) else 0.0
    params = results.candidates[index].params
    return encode_prequential(sender, results.family(index), params, monitor, recipe_bits)
