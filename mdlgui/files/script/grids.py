"""A model grid as loops that fill the script's `candidates`, in the order of the results."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from mdlgui.engine.data.ranking import INFORMATION_ROWS
from mdlgui.engine.run.candidates import grid_values
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps import first_unsupported, steps_for
from mdlgui.engine.steps.select import KeepColumns
from mdlgui.files.script.learners import LEARNERS
from mdlgui.files.script.pipelines import (
    TRANSLATED_STEPS,
    CandidateSource,
    Setting,
    Translation,
    model_source,
)
from mdlgui.files.script.regressors import REGRESSORS
from mdlgui.files.script.source import comment, enclosed, indented, literal

TRANSLATORS = REGRESSORS | LEARNERS
FAILED = Translation(remark="MDL Lab could not score it either.")
UNTRANSLATED = Translation(remark="MDL Lab has no translation of this model into scikit-learn.")
ESTIMATED = (
    "Mutual information is an estimate, so MDL Lab may keep other inputs: rounding sways it where a class "
    f"has few rows or values repeat, and MDL Lab takes a sample of more than {INFORMATION_ROWS:,} rows."
)

Point: TypeAlias = dict[str, Any]  # a value for each swept parameter


class GridSource:
    def __init__(self, results: Results, entry: int, setting: Setting) -> None:
        assert results.experiment.models
        self.results, self.setting, self.members = results, setting, results.study.members(entry)
        self.family = results.candidates[self.members[0]].family
        declared = grid_values(results.experiment.models[entry])
        self.values = {p.name: [_python(p.kind, value) for value in taken] for p, taken in declared.items()}
        self.kinds = {p.name: p.kind for p in declared}
        self.swept = [name for name, taken in self.values.items() if len(taken) > 1]
        self.text = {name: name if name in self.swept else literal(v[0]) for name, v in self.values.items()}
        shown = [p.name for p, taken in declared.items() if taken != (p.default,)]
        twins = len({c.entry for c in results.candidates if c.family == self.family}) > 1
        words = [f"{name}={self._placeholder(name)}" for name in shown]
        self.template = " ".join([self.family, *([f"#{entry + 1}"] if twins else []), *words])
        self.variants = {index: self._variant(index) for index in self.members}

    def label(self, index: int) -> str:
        """The name that the script gives this candidate."""
        return self.template.format(**self._point(index))

    def has(self, index: int) -> bool:
        """Whether the script has a model for this candidate."""
        return self.variants[index][0] != "None"

    def source(self) -> str:
        variants: dict[tuple[str, str], list[Point]] = {}
        for index, variant in self.variants.items():
            variants.setdefault(variant, []).append(self._point(index))
        deciding = self._deciding(list(variants.values()))
        depth = 4 * (len(self.swept) + (len(variants) > 1))
        branches = []
        for at, ((model, remark), points) in enumerate(
            sorted(variants.items(), key=lambda item: len(item[1]))
        ):
            body = "\n".join([*([comment(remark, depth)] if remark else []), f"model = {model}"])
            if len(variants) > 1:
                test = f"{'elif' if at else 'if'} {self._condition(points, deciding)}"
                body = f"{'else' if at == len(variants) - 1 else test}:\n{indented(body)}"
            branches.append(body)
        source = "\n".join([*branches, f'candidates[{"f" if self.swept else ""}"{self.template}"] = model'])
        for level, name in reversed(list(enumerate(self.swept))):
            source = f"{_loop(name, self.values[name], 4 * level)}\n{indented(source)}"
        return source

    def _placeholder(self, name: str) -> str:
        taken = self.values[name]
        short = all(isinstance(v, float) for v in taken) and len({f"{v:g}" for v in taken}) == len(taken)
        field = f"{{{name}{':g' * short}}}"
        return field if name in self.swept else field.format(**{name: taken[0]})

    def _point(self, index: int) -> Point:
        params = self.results.candidates[index].params
        return {name: _python(self.kinds[name], params[name]) for name in self.swept}

    def _variant(self, index: int) -> tuple[str, str]:
        """The model's source and the remark on it."""
        choice = CandidateSource(self.results.candidates[index].params, self.text, self.setting)
        if index in self.results.failures:
            pipeline = FAILED
        elif step := first_unsupported(steps_for(choice.params, self.results.data), TRANSLATED_STEPS):
            pipeline = Translation(remark=f"MDL Lab has no translation of {step.title} into scikit-learn.")
        elif self.setting.forms and KeepColumns.wanted(choice.params, self.results.data):
            pipeline = Translation(remark="The script cannot rank several columns as one input.")
        elif self.family in TRANSLATORS:
            pipeline = TRANSLATORS[self.family](choice)
        else:
            pipeline = UNTRANSLATED
        if not pipeline.steps:
            return "None", pipeline.remark
        if "text" in dict(self.setting.forms).values() and (pipeline.curves or pipeline.scaling is not None):
            pipeline = replace(
                pipeline, remark="MDL Lab treats the words as numbers here, so scores may differ."
            )
        source = model_source(choice, pipeline)
        return source, f"{pipeline.remark} {ESTIMATED if 'mutual_info' in source else ''}".strip()

    def _deciding(self, variants: Sequence[Sequence[Point]]) -> list[str]:
        """The swept parameters that it takes to tell the variants apart."""
        names = self.swept
        for name in self.swept:
            rest = [other for other in names if other != name]
            seen = [{tuple(point[key] for key in rest) for point in points} for points in variants]
            if sum(map(len, seen)) == len(set().union(*seen)):
                names = rest
        return names

    def _condition(self, points: Sequence[Point], deciding: Sequence[str]) -> str:
        combinations = list(dict.fromkeys(tuple(point[name] for name in deciding) for point in points))
        taken = {name: list(dict.fromkeys(point[name] for point in points)) for name in deciding}
        if math.prod(map(len, taken.values())) > len(combinations):
            return enclosed(f"({', '.join(deciding)}) in [", list(map(repr, combinations)), "]", 16, True)
        tests = []
        for name, inside in taken.items():
            if outside := [value for value in self.values[name] if value not in inside]:
                wanted = len(inside) <= len(outside)
                listed = list(map(literal, inside if wanted else outside))
                if len(listed) > 1:
                    tests.append(enclosed(f"{name} {'in' if wanted else 'not in'} [", listed, "]", 16, True))
                else:
                    signs = ("is not", "is") if listed == ["None"] else ("!=", "==")
                    tests.append(f"{name} {signs[wanted]} {listed[0]}")
        return " and ".join(tests)


def _python(kind: str, value: Any) -> Any:
    """'64x32' is (64, 32) in scikit-learn."""
    return tuple(map(int, value.split("x"))) if kind == "layers" and isinstance(value, str) else value


def _loop(name: str, values: list[Any], indent: int) -> str:
    first, last, count = values[0], values[-1], len(values)
    if count > 3 and all(isinstance(value, int) for value in values) and (np.diff(values) == 1).all():
        return f"for {name} in range({first}, {last + 1}):"
    return enclosed(f"for {name} in [", list(map(literal, values)), "]:", indent, True)
