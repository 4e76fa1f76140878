"""A candidate in words that a student can repeat: "a polynomial of degree 3", not "degree 3"."""

from collections.abc import Sequence

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.notes import Note
from mdlgui.engine.base.parameters import Parameter, Value, value_text
from mdlgui.engine.run.candidates import has_effect
from mdlgui.engine.run.results import Results
from mdlgui.engine.steps.log_target import LogTarget

# A model that is not listed goes by its title.
NOUNS = {
    "linear": "linear regression",
    "polynomial": "a polynomial",
    "gaussian-basis": "a sum of Gaussian bumps",
    "sigmoid-basis": "a sum of smooth steps",
    "fourier-basis": "a sum of waves",
    "splines": "a spline fit",
    "least-squares": "a least-squares classifier",
    "perceptron": "a perceptron",
    "logistic": "logistic regression",
    "lda": "linear discriminant analysis",
    "qda": "quadratic discriminant analysis",
    "naive-bayes": "naive Bayes",
    "tree": "a decision tree",
    "forest": "a random forest",
    "boosting": "gradient boosting",
    "svm": "a support vector machine",
    "network": "a neural network",
    "knn": "the nearest-neighbour rule",
}
# By parameter. One that is not listed reads "with its label = its value".
PHRASES = {
    "degree": "of degree {value}",
    "depth": "of depth {value}",
    "k": "with {value} neighbour{s}",
    "l2": "with an L2 penalty of {value}",
    "l1": "with an L1 penalty of {value}",
    "rounds": "with {value} round{s}",
    "trees": "with {value} tree{s}",
    "hidden": "with {value} hidden unit{s}",
    "epochs": "with {value} epoch{s} of training",
    "knots": "with {value} knot{s}",
    "bases": "with {value} term{s}",
    "keep": "with {value} input{s}",
    "components": "with {value} principal component{s}",
    "min_leaf": "with at least {value} row{s} per leaf",
    "kernel": "with the {value} kernel",
    "rank": "with the {value} ranking",
}
# For a value of None. One that is not listed is left to the product, and reads "with automatic ...".
UNSET = {
    "depth": "with no limit on depth",
    "leaves": "with no limit on leaves",
    "keep": "with all inputs",
    "components": "with no principal components",
    "patience": "with no early stopping",
    "ccp_alpha": "with no pruning α",
    "significance": "with no test of significance",
    "reach": "with no limit on reach",
}
MOST_SETTINGS = 2


def kind_in_words(results: Results, index: int) -> str:
    family, params = results.family(index), results.candidates[index].params
    if family.name == "forest" and params["cuts"] == "random":
        return "a forest of extremely randomised trees"
    if family.name == "logistic" and params["degree"] > 1:
        return "polynomial logistic regression"
    return NOUNS.get(family.name, family.title)


def has_log_target(results: Results, index: int) -> bool:
    return results.candidates[index].params.get("log_target") == "yes"


def settings_in_effect(results: Results, index: int) -> list[Parameter]:
    """Those that tell it from the other candidates of its kind, less any that made no difference."""
    candidate, keep = results.candidates[index], results.candidates[index].params["keep"]
    idle = {"cuts", "reach"}  # the first is in the kind's name, and the second changes no fit
    if keep is not None and keep >= len(results.data.inputs):
        idle.add("rank")
    return [
        parameter
        for parameter in results.distinguishing(index)
        if has_effect(candidate, parameter)
        and parameter.name not in idle
        and parameter.task in (None, results.data.task)
    ]


def candidate_in_words(results: Results, index: int, settings: Sequence[Parameter] | None = None) -> str:
    """Its kind, and these `settings`: by default those in effect."""
    params = results.candidates[index].params
    settings = settings_in_effect(results, index) if settings is None else settings
    first = sorted(settings, key=lambda parameter: params[parameter.name] != "yes")  # such as a log target
    phrases = [_phrase(parameter, params[parameter.name]) for parameter in first]
    words, last = [kind_in_words(results, index)], ""
    for phrase in sorted(phrases[:MOST_SETTINGS]):  # "of" before "with"
        preposition, rest = phrase.split(" ", 1)
        words += ["and" if preposition == last else preposition, rest]
        last = preposition
    return " ".join(words)


def _phrase(parameter: Parameter, value: Value) -> str:
    if value == 0 and parameter.name in ("l1", "l2"):
        return f"with no {parameter.name.upper()} penalty"
    if parameter is LogTarget.parameter:
        return "with a log target" if value == "yes" else "with the plain target"
    if value is None:
        return UNSET.get(parameter.name, f"with automatic {parameter.label}")
    template = PHRASES.get(parameter.name, "with {label} = {value}")
    return template.format(label=parameter.label, value=value_text(value), s=plural(1 if value == 1 else 2))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def in_a_list(items: Sequence[str]) -> str:
    """'a, b and c'."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def notes_on(results: Results) -> list[Note]:
    """Those on the data and the method, and then those on single candidates."""
    return [*results.warnings, *(Note("candidate", None, text) for text in candidate_warnings(results))]


def candidate_warnings(results: Results) -> list[str]:
    """The failures and cautions, each text once, with the candidates it concerns."""
    concerned: dict[str, list[int]] = {}
    for index, text in sorted((results.records.cautions | results.failures).items()):
        if not results.records[index].stopped_after:  # the leaderboard says that
            concerned.setdefault(text, []).append(index)
    lines = [
        f"{results.label(indices[0])}{f' and {len(indices) - 1} more' if len(indices) > 1 else ''}: {text}"
        for text, indices in concerned.items()
    ]
    return (
        lines
        if len(lines) <= 6
        else [*lines[:5], f"{len(lines) - 5} more remarks stand beside the candidates."]
    )
