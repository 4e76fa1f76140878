"""The parameters that every family has besides its own. They act on the inputs, before the model."""

from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.fitting.family import Family

FEATURE_SELECTION = (
    Parameter(
        "keep",
        "inputs kept",
        "Use only this many inputs, the best by their ranking on the training rows of each split.",
        None,
        low=1,
        suggest="1..10",
        advanced=True,
    ),
    Parameter(
        "rank",
        "ranking",
        "Rank inputs by the F statistic, by mutual information, or by adding the one that helps most.",
        "anova",
        "choice",
        choices=("anova", "mutual-information", "forward"),
        advanced=True,
    ),
)


def parameters_of(family: Family) -> tuple[Parameter, ...]:
    return (*family.parameters, *FEATURE_SELECTION)


def default_params(family: Family) -> Params:
    return {parameter.name: parameter.default for parameter in parameters_of(family)}
