"""A candidate in words that a student can repeat: "a polynomial of degree 3", not "degree 3"."""

from collections.abc import Sequence

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.base.notes import Note
from mdlgui.engine.base.parameters import Parameter, Value, value_text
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
    "cuts": "with {value} cuts",
    "kernel": "with the {value} kernel",
}
MOST_SETTINGS = 2


def kind_in_words(results: Results, index: int) -> str:
    family = results.family(index)
    return NOUNS.get(family.name, family.title)


def candidate_in_words(results: Results, index: int) -> str:
    """Its kind, and the settings that tell it from the other candidates of that kind."""
    params = results.candidates[index].params
    phrases = [_phrase(parameter, params[parameter.name]) for parameter in results.distinguishing(index)]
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
        return f"with {parameter.label} left open"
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
