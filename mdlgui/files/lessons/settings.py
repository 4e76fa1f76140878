"""What a lesson may set: `rows=300 degree=12` after `Set:`, and `set:rows=300&degree=12` in a link.

The names are those of the command line's options. A lesson can name built-in data but never a file.
"""

import hashlib
import re
import shlex
import unicodedata
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias
from urllib.parse import unquote

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.demonstrations.teaching_data import TEACHING_DATA
from mdlgui.engine.experiment import OPTIONS, SERIOUS_MENDS, DataRef, Experiment, ModelGrid
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.models import FAMILIES, family_named
from mdlgui.engine.run.auto import AUTO
from mdlgui.files.builtin import PREFIX, TITLES
from mdlgui.files.lessons.lesson import Lesson, LessonStep

Settings: TypeAlias = list[tuple[str, str]]

SHOWING = ("figure", "tab", "pick", "cell")  # these change what is on screen, and not the experiment

# A lesson's text was written about certain numbers, so nothing is mended unless it says `declined=`.
AS_WRITTEN = Experiment(declined=SERIOUS_MENDS, ties_by_bits=False, folds_by_rarest=True)


_OWN_SEED = re.compile(r"(?<=seed=)student\b", re.IGNORECASE)


def is_personal(text: str) -> bool:
    """Whether a lesson gives each student a sample or splits of their own, by `seed=student`."""
    return bool(_OWN_SEED.search(text))


def student_key(number: str) -> str:
    """'IST 042' and 'ist042' are the same student."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", number).casefold()))


def with_own_seed(text: str, number: str) -> str:
    """A lesson as the student with this number gets it."""
    seed = int.from_bytes(hashlib.sha256(student_key(number).encode()).digest()[:4], "big") % 10**9
    return _OWN_SEED.sub(str(seed), text)


def settings_of_line(line: str) -> Settings:
    try:
        return _pairs(shlex.split(line))
    except ValueError:
        raise InputError(f"The lesson's line 'Set: {line}' has a quote that is not closed.") from None


def settings_of_link(link: str) -> Settings:
    return _pairs([unquote(word) for word in link.removeprefix("set:").split("&")])


def lines_so_far(lesson: Lesson, step: LessonStep, stages: int) -> list[Settings]:
    """What leads from the lesson's start to so many stages of a step. The first line names any figure."""
    opening = settings_of_line(lesson.settings)
    lines = [opening if "figure" in dict(opening) else [pair for pair in opening if pair[0] in SHOWING]]
    pressed = [stage.link for stage in step.stages[:stages] if stage.link.startswith("set:")]
    for line in (settings_of_line(step.settings or ""), *map(settings_of_link, pressed)):
        leaves_figure = "figure" in dict(lines[0]) and "data" in dict(line)
        lines = [line] if "figure" in dict(line) or leaves_figure else [*lines, line]
    return lines


def uses_workbench(lesson: Lesson) -> bool:
    """Whether a lesson puts data of its own in place of the student's."""
    lines = [lesson.settings, *(step.settings or "" for step in lesson.steps)]
    return any("data" in dict(settings_of_line(line)) for line in lines)


def _pairs(words: list[str]) -> Settings:
    """A seed that is still the student's is the instructor's, who has no number."""
    pairs = (with_own_seed(word, "").partition("=") for word in words)
    return [(name.lower(), value) for name, _, value in pairs]


_GENERATOR: dict[str, tuple[str, Callable[[str], object]]] = {
    "rows": ("rows", int),
    "noise": ("noise", float),
    "order": ("order", int),
    "data-seed": ("seed", int),
}
_OPTIONS = {name.replace("_", "-"): option for name, option in OPTIONS.items()}


def changed(experiment: Experiment, settings: Settings, guessed: tuple[ModelGrid, ...] = ()) -> Experiment:
    """`data` starts afresh, the first `model` replaces the models, and a parameter belongs to the last model
    that has it. `guessed` are the models of an experiment that names none.
    """
    named_a_model = False
    for name, text in settings:
        try:
            if name == "data":
                experiment = replace(AS_WRITTEN, data=_data(text))
            elif name == "model":
                earlier = experiment.models or () if named_a_model else ()
                experiment, named_a_model = replace(experiment, models=(*earlier, _model(text))), True
            elif name in _GENERATOR:
                experiment = _generated(experiment, name, text)
            elif option := _OPTIONS.get(name):
                value = option.kind.parse(text) if text else option.default
                experiment = replace(experiment, **{option.name: value})
            elif name not in SHOWING:
                experiment = _with_parameter(experiment, experiment.models or guessed, name, text)
        except InputError:
            raise
        except ValueError:
            raise InputError(f"The lesson sets {name} to '{text}', which will not do for it.") from None
    return experiment


def _model(name: str) -> ModelGrid:
    return ModelGrid(AUTO if name.lower() == AUTO else family_named(name).name)


def _data(name: str) -> DataRef:
    name = name.removeprefix(PREFIX)
    if name in TEACHING_DATA:
        return TEACHING_DATA[name]()
    if name not in TITLES:
        raise InputError(
            f"The lesson asks for the data '{name}'. It can name {', '.join([*TITLES, *TEACHING_DATA])}. "
            "For other data, save the lesson in a project that holds it."
        )
    return DataRef(PREFIX + name)


def _generated(experiment: Experiment, name: str, text: str) -> Experiment:
    option, read = _GENERATOR[name]
    data = experiment.data
    value: Any = data.generator.seed + 1 if (name, text) == ("data-seed", "next") else read(text)
    generator = replace(data.generator, **{option: value})
    return replace(experiment, data=replace(data, generator=generator), edits=())


def _with_parameter(experiment: Experiment, grids: tuple[ModelGrid, ...], name: str, text: str) -> Experiment:
    key = name.replace("-", "_")
    for at, grid in reversed(list(enumerate(grids))):
        family = FAMILIES.get(grid.family)
        if family is None or any(parameter.name == key for parameter in parameters_of(family)):
            return replace(experiment, models=(*grids[:at], grid.with_setting(key, text), *grids[at + 1 :]))
    raise InputError(f"The lesson sets '{name}', which is no setting and no parameter of the present models.")
