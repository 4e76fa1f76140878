"""From the model grids as typed to the list of candidates."""

import itertools
import math
from dataclasses import dataclass, replace

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.parameters import MAX_CANDIDATES, Parameter, Params, Value, value_text
from mdlgui.engine.base.storable import storable
from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.shared_parameters import default_params, parameters_of
from mdlgui.engine.models import family_named
from mdlgui.engine.steps import TARGET_STEPS
from mdlgui.engine.steps.reach import Reach


@storable("candidate")
@dataclass(frozen=True, eq=False)
class Candidate:
    """`entry` is its grid's place in the Experiment; `complexity` is its rank there, 0 the simplest."""

    entry: int
    family: str
    params: Params
    complexity: int

    def completed(self) -> "Candidate":
        """A stored candidate with the defaults of the parameters that its family has gained since."""
        return replace(self, params=default_params(family_named(self.family)) | self.params)


def grid_values(grid: ModelGrid) -> dict[Parameter, tuple[Value, ...]]:
    """Every parameter of the grid's family, in declared order, with the values it takes."""
    declared = parameters_of(family_named(grid.family))
    settings = {name.lower().replace("-", "_"): text for name, text in grid.settings}
    if unknown := settings.keys() - {parameter.name for parameter in declared}:
        names = ", ".join(parameter.name for parameter in declared)
        raise InputError(f"{grid.family} has no parameter '{min(unknown)}'. It has: {names}.", "models")
    return {p: p.parse(settings[p.name]) if p.name in settings else (p.default,) for p in declared}


def swept(grid: ModelGrid) -> dict[Parameter, tuple[Value, ...]]:
    """The parameters that take several values."""
    return {parameter: values for parameter, values in grid_values(grid).items() if len(values) > 1}


def distinguishing_parameters(grids: tuple[ModelGrid, ...]) -> list[tuple[list[Parameter], bool]]:
    """Per grid: the parameters that its labels need, and whether those set it apart from every other.

    They are the swept ones, and the fixed ones that another grid of its family fixes differently.
    """
    parsed = [(family_named(grid.family), grid_values(grid)) for grid in grids]
    shown = []
    for family, values in parsed:
        twins = [other for kind, other in parsed if kind is family]
        differs = {p for p in values if len({twin[p] for twin in twins if len(twin[p]) == 1}) > 1}
        shown.append({p: taken for p, taken in values.items() if len(taken) > 1 or p in differs})

    def clash(a: int, b: int) -> bool:
        alike = parsed[a][0] is parsed[b][0] and shown[a].keys() == shown[b].keys()
        return a != b and alike and all(set(shown[a][p]) & set(shown[b][p]) for p in shown[a])

    positions = range(len(grids))
    return [(list(shown[a]), not any(clash(a, b) for b in positions)) for a in positions]


def list_candidates(grids: tuple[ModelGrid, ...]) -> tuple[Candidate, ...]:
    """Grid by grid, values in the order typed, the last declared parameter changing fastest."""
    parsed = [grid_values(grid) for grid in grids]
    total = sum(math.prod(map(len, values.values())) for values in parsed)
    if total > MAX_CANDIDATES:
        raise InputError(
            f"These grids hold {total:,} candidates and the limit is {MAX_CANDIDATES:,}. Sweep fewer values.",
            "models",
        )
    candidates: list[Candidate] = []
    for entry, (grid, values) in enumerate(zip(grids, parsed, strict=True)):
        first = {parameter.name: taken[0] for parameter, taken in values.items()}
        varied = {parameter: taken for parameter, taken in values.items() if len(taken) > 1}
        settings = [[(parameter.name, value) for value in taken] for parameter, taken in varied.items()]
        family = family_named(grid.family).name
        keys = list(itertools.product(*([p.complexity(v) for v in taken] for p, taken in varied.items())))
        rank = {position: at for at, position in enumerate(sorted(range(len(keys)), key=keys.__getitem__))}
        candidates += [
            Candidate(entry, family, first | dict(point), rank[position])
            for position, point in enumerate(itertools.product(*settings))
        ]
    return tuple(candidates)


def has_effect(candidate: Candidate, parameter: Parameter) -> bool:
    """False for a setting that another one has switched off, as keeping all inputs does the ranking."""
    params = candidate.params
    switched_on = {"rank": params.get("keep") is not None, "p": bool(params.get("lp"))}
    if candidate.family == "svm":
        poly = params["kernel"] == "poly"
        switched_on |= {"gamma": params["kernel"] != "linear", "degree": poly, "constant": poly}
    return switched_on.get(parameter.name, True)


def settings_text(candidate: Candidate, shown: list[Parameter]) -> str:
    """'degree 3, L2 λ = 0.1': a symbol takes an equals sign."""
    return ", ".join(
        f"{p.label}{' =' if len(p.label.split()[-1]) == 1 else ''} {value_text(candidate.params[p.name])}"
        for p in shown
        if has_effect(candidate, p)
    )


def describe(candidate: Candidate, shown: list[Parameter], with_family: bool) -> str:
    """'degree 3', or with the family 'Polynomial (degree 3)'.

    Among several grids, a log target is named wherever it is used, and no step is named for being unused.
    """
    if with_family:
        on_target = [step.parameter for step in TARGET_STEPS]
        of_steps = [*on_target, *Reach.parameters]
        unused = [p for p in of_steps if candidate.params.get(p.name, p.default) == p.default]
        shown = [p for p in dict.fromkeys((*shown, *on_target)) if p not in unused]
    settings = settings_text(candidate, shown)
    title = family_named(candidate.family).title
    if not settings:
        return title
    return f"{title} ({settings})" if with_family else settings
