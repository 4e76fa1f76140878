"""The score, and the lines of the script that print the results."""

import numpy as np

from mdlgui.engine.run.evaluate import outer_plan
from mdlgui.engine.run.results import Results
from mdlgui.files.script.source import comment, indented, literal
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
ABSENT_CLASS = "If a split's training rows lack a class, scikit-learn may give nan where MDL Lab has a score."
OPTIONS = {
    "macro-f": ', average="macro", pos_label=None, zero_division=0',
    "log-loss": ', response_method="predict_proba", labels=np.unique(y)',
}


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
            "return cross_val_score(model, X, y, cv=splits, scoring=scorer).mean()"
        )
    data = results.data
    risky = data.classes and not plan.scheme.stratified and np.bincount(data.y).min() <= plan.held_out
    remark = f"{comment(ABSENT_CLASS)}\n" if risky else ""
    return f"{remark}scorer = make_scorer({metric}{options})\n\n\ndef score(model, X, y):\n{indented(body)}"


def printing_source(results: Results, skips: bool, selected: str | None) -> str:
    """With `skips`, some candidates are None. `selected` names the one to test, if the script has it."""
    validated, name = results.study.plan.count > 0, results.score.name
    best = "max" if results.score.higher_is_better else "min"
    skipping = (
        '    if model is None:\n        print(f"{name}: left out; see the comment")\n        continue\n'
    )
    blocks = [
        f'print("{"Validation" if validated else "Training"} {name}")\n'
        "scores = {}\n"
        "for name, model in candidates.items():\n"
        f"{skipping * skips}"
        "    scores[name] = score(model, X, y)\n"
        '    print(f"{name}: {scores[name]:.10g}")'
    ]
    if validated and len(results.candidates) > 1:
        blocks[0] += (
            f"\nbest = {best}((value for value in scores.values() if not np.isnan(value)), default=np.nan)\n"
            "tied = [name for name in scores if np.isclose(scores[name], best, rtol=1e-12, atol=0)]\n"
            "# Of candidates with the same score, MDL Lab picks the simplest.\n"
            'print("Best:", " or ".join(tied))'
        )
    if results.data.test is not None and selected is not None:
        blocks.append(
            "# The candidate that was selected in MDL Lab, fitted to all rows.\n"
            f"selected = {literal(selected)}\n"
            "model = candidates[selected].fit(X, y)\n"
            f'print(f"Test {name} of {{selected}}: {{scorer(model, X_test, y_test):.10g}}")'
        )
    if results.experiment.nested and validated and selected is not None:
        blocks.append(_nested(results, best))
    return "\n\n".join(blocks)


def _nested(results: Results, best: str) -> str:
    outer = outer_plan(results.study)
    if outer.tiny and not results.score.per_row:
        return "# The outer folds of nested cross-validation are too small for this score, so it is left out."
    return (
        "# Nested cross-validation: the whole selection is repeated inside each outer fold.\n"
        "outer_scores = []\n"
        f"for train, held in check_cv({splitter(outer)}).split(X, y):\n"
        "    rows = X.iloc[train], y.iloc[train]\n"
        f"    winner = {best}(scores, key=lambda name: score(candidates[name], *rows))\n"
        "    outer_scores.append(scorer(candidates[winner].fit(*rows), X.iloc[held], y.iloc[held]))\n"
        f'print(f"Nested {results.score.name}: {{np.mean(outer_scores):.10g}}")'
    )
