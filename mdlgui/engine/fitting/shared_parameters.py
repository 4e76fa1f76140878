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
        unset="all",
    ),
    Parameter(
        "rank",
        "ranking",
        "How the inputs to keep are found: each alone, by the F statistic or by mutual information; or for a "
        "linear fit, by adding the most useful (forward), dropping the least useful (backward) or trying "
        "every subset (exhaustive).",
        "anova",
        "choice",
        choices=("anova", "mutual-information", "forward", "backward", "exhaustive"),
        advanced=True,
    ),
    Parameter(
        "components",
        "components",
        "Give the model only this many principal components of the scaled inputs: the directions in which "
        "the training rows of each split vary most.",
        None,
        low=1,
        suggest="1..10",
        advanced=True,
        unset="none",
    ),
)


def parameters_of(family: Family) -> tuple[Parameter, ...]:
    return (*family.parameters, *FEATURE_SELECTION)


def default_params(family: Family) -> Params:
    return {parameter.name: parameter.default for parameter in parameters_of(family)}
