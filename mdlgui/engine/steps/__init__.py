"""The registry of steps: what is learned from the training rows before a model sees them."""

from collections.abc import Collection, Iterable
from typing import TypeAlias

from mdlgui.engine.base.parameters import Params
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.steps.components import Components
from mdlgui.engine.steps.expansions.dates import DateParts
from mdlgui.engine.steps.expansions.pooling import Pooling
from mdlgui.engine.steps.expansions.words import Words
from mdlgui.engine.steps.impute import Impute
from mdlgui.engine.steps.log_target import LogTarget
from mdlgui.engine.steps.mark_gaps import MarkGaps
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.reach import Reach
from mdlgui.engine.steps.scale import Rescale
from mdlgui.engine.steps.select import KeepColumns
from mdlgui.engine.steps.step import Step, TargetStep

# In the order that they are taken.
INPUT_STEPS: tuple[type[Step], ...] = (
    MarkGaps,
    Words,
    DateParts,
    Pooling,
    Impute,
    Reach,
    Rescale,
    OneHotEncoding,
)
REDUCING_STEPS: tuple[type[Step], ...] = (KeepColumns, Components)  # then these, which a sweep shares
TARGET_STEPS: tuple[type[TargetStep], ...] = (LogTarget,)

StepKind: TypeAlias = type[Step] | type[TargetStep]


def target_step_for(params: Params) -> TargetStep | None:
    for kind in TARGET_STEPS:
        if params.get(kind.parameter.name, kind.parameter.default) != kind.parameter.default:
            return kind()
    return None


def steps_for(params: Params, data: Dataset) -> list[StepKind]:
    """The kinds of step that a candidate takes on this data."""
    kinds: list[StepKind] = [kind for kind in (*INPUT_STEPS, *REDUCING_STEPS) if kind.wanted(params, data)]
    target_step = target_step_for(params)
    return kinds if target_step is None else [*kinds, type(target_step)]


def first_unsupported(kinds: Iterable[StepKind], supported: Collection[StepKind]) -> StepKind | None:
    """Whatever works without the pipeline lists the steps that it knows, and stands aside for any other."""
    return next((kind for kind in kinds if kind not in supported), None)
