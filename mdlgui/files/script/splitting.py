"""A Plan as source for scikit-learn that gives the very same rows."""

import numpy as np

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.schemes import GivenPlan, Plan
from mdlgui.files.script.source import enclosed

MOST_LISTED_ROWS = 1_000_000
GROUPS = "groups[X.index]"  # of the rows at hand, which inside a nested run are only some


def splitter(plan: Plan) -> str:
    """An expression that will do as `cv` for the rows of X and y."""
    if isinstance(plan, GivenPlan) or _classes_too_small(plan):
        return _listed(plan)
    return _of_groups(plan) if plan.grouped else _of_rows(plan, "len(y)", plan.scheme.stratified)


def _classes_too_small(plan: Plan) -> bool:
    """scikit-learn will not stratify more folds than the largest class has rows."""
    return plan.scheme.name == "stratified" and bool(np.bincount(plan.rows.y).max() < plan.size)


def _of_rows(plan: Plan, rows: str, stratified: bool) -> str:
    scheme, size, kind = plan.scheme, int(plan.size), "Stratified" if stratified else ""
    if scheme.name == "forward":
        return f"TimeSeriesSplit({size})" if size > 1 else f"[np.array_split(np.arange({rows}), 2)]"
    if scheme.name == "bootstrap":
        return f"bootstrap_splits({rows}, {plan.count}, seed={plan.seed})"
    if scheme.exhaustive:
        held = f"{rows} // {size}" if scheme.name == "complete" else str(size)
        if plan.sampled:
            return f"sampled_splits({rows}, {held}, {plan.count}, seed={plan.seed})"
        return "LeaveOneOut()" if held == "1" else f"LeavePOut({held})"
    if scheme.size_kind == "share":
        if not plan.shuffle:
            return f"[train_test_split(np.arange({rows}), test_size={plan.size}, shuffle=False)]"
        return f"{kind}ShuffleSplit({plan.repeats}, test_size={plan.size}, random_state={plan.seed})"
    if plan.repeats > 1:
        return f"Repeated{kind}KFold(n_splits={size}, n_repeats={plan.repeats}, random_state={plan.seed})"
    shuffled = f", shuffle=True, random_state={plan.seed}" if plan.shuffle else ""
    return f"{kind}KFold({size}{shuffled})"


def _of_groups(plan: Plan) -> str:
    scheme, size = plan.scheme, int(plan.size)
    if scheme.name in ("kfold", "stratified"):
        if plan.shuffle and (scheme.stratified or plan.repeats > 1):
            helper = "stratified_group_folds" if scheme.stratified else "repeated_group_folds"
            return f"{helper}({size}, {plan.repeats}, y, {GROUPS}, seed={plan.seed})"
        if plan.shuffle:
            own = f"GroupKFold({size}, shuffle=True, random_state={plan.seed})"
        elif scheme.stratified:
            own = f"StratifiedGroupKFold({size})"
        else:
            return f"even_group_folds({size}, {GROUPS})"
    elif scheme.size_kind == "share" and plan.shuffle:
        own = f"GroupShuffleSplit({plan.repeats}, test_size={plan.size}, random_state={plan.seed})"
    elif scheme.name == "loo" and not plan.sampled:
        own = "LeaveOneGroupOut()"
    else:  # scikit-learn has no splitter of its own
        plain = _of_rows(plan, f"len(set({GROUPS}))", stratified=False)
        return f"splits_of_groups({plain}, {GROUPS}{', forward=True' if scheme.name == 'forward' else ''})"
    return f"list({own}.split(X, y, {GROUPS}))"


def _listed(plan: Plan) -> str:
    """A project keeps a splitter's rows and not the splitter, so the script lists them."""
    if plan.count * len(plan.rows) > MOST_LISTED_ROWS:
        raise InputError(
            f"A script can list {MOST_LISTED_ROWS:,} rows of given splits in all, and these have more. "
            "Choose a scheme such as k-fold."
        )
    pairs = []
    for split in plan:
        parts = [enclosed("np.array([", list(map(str, part)), "])", 12, packed=True) for part in split]
        pairs.append(enclosed("(", parts, ")", 8))
    return enclosed("[", pairs, "]", 4)
