"""The parameters that every family has besides its own. They belong to the steps before the model."""

from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.steps import INPUT_STEPS, REDUCING_STEPS, TARGET_STEPS


def parameters_of(family: Family) -> tuple[Parameter, ...]:
    of_inputs = [parameter for kind in (*REDUCING_STEPS, *INPUT_STEPS) for parameter in kind.parameters]
    of_target = [kind.parameter for kind in TARGET_STEPS if "regression" in family.tasks]
    return (*family.parameters, *of_inputs, *of_target)


def default_params(family: Family) -> Params:
    return {parameter.name: parameter.default for parameter in parameters_of(family)}
