"""The score, and the lines of the script that print the results."""

import numpy as np

from mdlgui.engine.run.evaluate import outer_plan
from mdlgui.engine.run.results import Results
from mdlgui.files.script.source import comment, enclosed, indented, literal
from mdlgui.files.script.splitting import splitter

METRICS = {
    "mse": "mean_squared_error",
    "rmse": "root_mean_squared_error",
    "mae": "mean_absolute_error",
    "r2": "r2_score",
    "error": "zero_one_loss",
    "accuracy": "accuracy_score",
    "balanced-accuracy": "balanced_accuracy_score",
    "macro-f": "f1_score",
    "log-loss": "log_loss",
}
STOPPED = (
    "The same candidates in MDL Lab. It stopped those marked None after the first splits, as they were far "
    "behind; here they get all the splits."
)
EQUAL_SCORES = (
    "Of candidates with the same score, MDL Lab picks by their probabilities, and then the simplest."
)
CLOSE_SCORES = "Among scores that are close to the best, MDL Lab's auto picks by a finer measure."
NESTED = (
    "The whole selection is repeated inside each outer fold. Where scores tie or nearly tie there, MDL Lab "
    "may pick another winner, and so get another score."
)
OPTIONS = {"macro-f": ', average="macro", pos_label=None, zero_division=0'}


def scoring_source(results: Results) -> str:
    """Defines `scorer` and `score(model, X, y)`."""
    plan, name = results.study.plan, results.score.name
    metric, options = METRICS[name], OPTIONS.get(name, "")
    if plan.count == 0:
        body = (
            '"""No rows are held out, so this is the training score."""\nreturn scorer(model.fit(X, y), X, y)'
        )
    elif results.study.job([0]).pooled:
        body = (
            '"""The splits are too small to be scored one by one, so their predictions are pooled."""\n'
            "actual, predicted = [], []\n"
            f"for train, held in check_cv({splitter(plan)}).split(X, y):\n"
            "    actual.extend(y.iloc[held])\n"
            "    predicted.extend(model.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[held]))\n"
            f"return {metric}(actual, predicted{options})"
        )
    else:
        body = (
            '"""The mean over the splits, which hold the same rows as in MDL Lab."""\n'
            f"splits = {splitter(plan)}\n"
            'return cross_val_score(model, X, y, cv=splits, scoring=scorer, error_score="raise").mean()'
        )
    scorer = f"make_scorer({metric}{options})"
    if name == "log-loss":
        scorer = "log_loss_over(np.unique(y))"
    return f"scorer = {scorer}\n\n\ndef score(model, X, y):\n{indented(body)}"


def printing_source(results: Results, skips: bool, selected: int, label: str | None) -> str:
    """With `skips`, some candidates are None. `label` names the `selected` one, if the script has it."""
    validated, name = results.study.plan.count > 0, results.score.name
    best = "max" if results.score.higher_is_better else "min"
    ours = results.scores.validation if validated else results.scores.train
    stopped = results.records.stopped_after > 0
    listed = ["None" if early else _number(value) for value, early in zip(ours, stopped, strict=True)]
    skipping = (
        '    if model is None:\n        print(f"{name}: left out; see the comment")\n        continue\n'
    )
    blocks = [
        f"{comment(STOPPED) if stopped.any() else '# The same candidates in MDL Lab.'}\n"
        f"{enclosed('in_mdl_lab = [', listed, ']', packed=True)}\n"
        f'print("{"Validation" if validated else "Training"} {name}")\n'
        "scores = {}\n"
        "for (name, model), expected in zip(candidates.items(), in_mdl_lab):\n"
        f"{skipping * skips}"
        "    scores[name] = report(name, lambda: score(model, X, y), expected)"
    ]
    if validated and len(results.candidates) > 1:
        blocks[0] += (
            "\nscores = {name: value for name, value in scores.items() if value is not None}\n"
            f"best = {best}(scores.values(), default=np.nan)\n"
            "tied = [name for name in scores if np.isclose(scores[name], best, rtol=1e-12, atol=0)]\n"
            f"{comment(CLOSE_SCORES if results.automatic else EQUAL_SCORES)}\n"
            'print("Best:", " or ".join(tied))'
        )
        if label is not None and results.automatic and results.best_score != selected:
            blocks[0] += f'\nprint("Selected in MDL Lab:", {literal(label)})'
    if results.data.test is not None and label is not None:
        blocks.append(
            "# The candidate that was selected in MDL Lab, fitted to all rows.\n"
            f"selected = {literal(label)}\n"
            "model = candidates[selected]\n"
            f"expected = {_number(results.records.test[selected])}\n"
            f'title = f"Test {name} of {{selected}}"\n'
            "report(title, lambda: scorer(model.fit(X, y), X_test, y_test), expected)"
        )
    if results.nested and validated and label is not None:
        blocks.append(_nested(results, results.nested.score, best))
    return "\n\n".join(blocks)


def _number(value: float) -> str:
    return f"{value:.8g}" if np.isfinite(value) else "None"


def _nested(results: Results, expected: float, best: str) -> str:
    outer = outer_plan(results.study)
    if outer.tiny and not results.score.per_row:
        return "# The outer folds of nested cross-validation are too small for this score, so it is left out."
    return (
        f"\ndef nested_score():\n{indented(comment(NESTED, 4))}\n"
        "    outer_scores = []\n"
        f"    for train, held in check_cv({splitter(outer)}).split(X, y):\n"
        "        rows = X.iloc[train], y.iloc[train]\n"
        "        inner = {}\n"
        "        for name in scores:\n"
        "            with suppress(Exception):  # a candidate may fail on so few rows\n"
        "                inner[name] = score(candidates[name], *rows)\n"
        f"        winner = {best}(inner, key=inner.get)\n"
        "        outer_scores.append(scorer(candidates[winner].fit(*rows), X.iloc[held], y.iloc[held]))\n"
        "    return np.mean(outer_scores)\n\n\n"
        f'report("Nested {results.score.name}", nested_score, {_number(expected)})'
    )
