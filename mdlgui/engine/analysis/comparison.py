"""Paired t-tests on two models' scores over the same splits.

The plain test takes the n differences for independent, so their mean has the variance s²/n. They are
not, because splits share training rows. Nadeau and Bengio's corrected resampled test (Machine Learning
52, 2003) uses s²·(1/n + held-out rows / training rows) in its place.
"""

import math
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any, Literal, TypeAlias

import numpy as np

from mdlgui.engine.analysis.contenders import (
    Contender,
    bests,
    contenders,
    gap_between,
    same_problem,
    same_splits,
)
from mdlgui.engine.base.formatting import significant
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.fitting import uncertainty
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes import Plan

LEVEL = 0.05
ENOUGH_BLOCKS = 20  # with fewer, losing every bootstrap sample is no surprise
SELDOM = 0.01  # of the bootstrap samples
FAR = 2  # times the other's distance from a perfect score

Lead: TypeAlias = Literal["tie", "chance", "unconfirmed", "clear"]


@dataclass(frozen=True)
class TTest:
    """`t` is of A's score minus B's. `p` is two-sided, and the other two are one-sided."""

    t: float
    p: float
    p_a_better: float
    p_b_better: float


@dataclass(frozen=True)
class Comparison:
    """`difference` is the mean over the `splits` of A's score minus B's."""

    difference: float
    splits: int
    paired: TTest
    corrected: TTest


def _held_out_per_training_row(plan: Plan) -> float:
    if plan.folds:
        return 1 / (plan.folds - 1)
    if plan.scheme.complementary:
        return plan.mean_held_out / (len(plan.rows) - plan.mean_held_out)
    return plan.mean_held_out / float(np.mean([len(np.unique(split.train)) for split in islice(plan, 20)]))


def _t_test(mean: float, variance: float, splits: int, sign: float) -> TTest:
    from scipy.special import stdtr

    t = mean / math.sqrt(variance) if variance else math.copysign(math.inf, mean)
    a_better, b_better = (float(stdtr(splits - 1, side * sign * t)) for side in (1, -1))
    return TTest(t, 2 * min(a_better, b_better), a_better, b_better)


def compare(a: Contender, b: Contender) -> Comparison | str:
    """The tests, or why there can be none."""
    plan, score = a.run.study.plan, a.run.score
    if not same_problem(a.run, b.run):
        return "They were not scored on the same problem, so they cannot be compared."
    if not same_splits(a.run, b.run):
        return (
            "A paired test needs both models on the same splits. "
            "Give both runs the same rows, scheme and seed."
        )
    if shared := min(filter(None, (a.stopped_after, b.stopped_after)), default=0):
        return (
            f"Auto stopped one of them after {shared} of {plan.count} splits, as it was clearly behind the "
            f"leader. On those rows their {score.title} differs by {significant(abs(gap_between(a, b)), 2)}."
        )
    if plan.count < 2:
        return "One split gives one score each, and a t-test needs several. Use k-fold, or repeats."
    if len(a.splits) == 0 or len(b.splits) == 0:
        if plan.tiny and not score.per_row:
            return f"These splits are too small to have a {score.title} each. Use k-fold, or another score."
        return "A run of this size keeps no score per split. Use fewer candidates or fewer splits."
    differences = a.splits - b.splits
    if not np.isfinite(differences).all():
        return "The test waits until both have a score on every split."
    if (np.abs(differences) <= 1e-10 * np.abs(a.splits).max()).all():
        return "They score the same on every split, so there is no difference."
    unit = float(np.abs(differences).max())  # t has no unit, and the squares of wild scores would overflow
    count, mean, spread = len(differences), float(differences.mean()), float((differences / unit).var(ddof=1))
    paired, corrected = (
        _t_test(mean / unit, spread * (1 / count + overlap), count, score.sign)
        for overlap in (0, _held_out_per_training_row(plan))
    )
    return Comparison(mean, count, paired, corrected)


def lead_between(a: Contender, b: Contender) -> Lead:
    """What the gap between two scores is worth. Every sentence about a lead takes it from here.

    The corrected t-test decides. But it sees only a few scores, and one wild split can hide any gap from it.
    So a model that is behind on every split is not called close if it is far behind, or hardly ever level
    with the winner when the held-out rows are resampled: that lead is "unconfirmed". The winner's lead over
    guessing, and any lead of the winner's that has no t-test, is judged by that resampling alone.
    """
    found = _tested_lead(a, b)
    if (
        found == "clear"
        and (rival := _winners_rival(a, b))
        and rival.index is not None
        and not rival.stopped_after
    ):
        # Rivals with one score get one verdict, the more careful.
        twins = (Contender(a.run, at, "") for at in bests(a.run) if at != rival.index)
        winner = b if rival is a else a
        if any(_level(twin, rival) and _tested_lead(winner, twin) == "chance" for twin in twins):
            return "chance"
    return found


def _level(a: Contender, b: Contender) -> bool:
    return abs(a.validation - b.validation) <= 1e-12 * abs(a.validation) + a.run.score_rounding


def _winners_rival(a: Contender, b: Contender) -> Contender | None:
    """The other one, if one of the two won their common run."""
    if a.run is not b.run or a.run.luck is None or a.run.selected not in (a.index, b.index):
        return None
    return b if a.index == a.run.selected else a


def _tested_lead(a: Contender, b: Contender) -> Lead:
    score, luck, rival = a.run.score, a.run.luck, _winners_rival(a, b)
    if rival and rival.stopped_after:
        return "clear"
    if _level(a, b):
        return "tie"
    if luck and rival and rival.index is None:
        return "clear" if luck.beats_guessing >= 1 - LEVEL else "chance"
    if isinstance(found := compare(a, b), str):
        if luck and rival and luck.blocks >= ENOUGH_BLOCKS and luck.level_with_winner[rival.index] < LEVEL:
            return "clear"
        return "chance"
    if found.corrected.p < LEVEL:
        return "clear"
    better, worse = (a, b) if score.sign * found.difference < 0 else (b, a)
    far = score.shortfall(worse.validation) >= FAR * score.shortfall(better.validation)
    always = (score.sign * (worse.splits - better.splits) > 0).all()
    by_rows = luck and rival is worse and luck.blocks >= ENOUGH_BLOCKS
    never_level = luck and by_rows and luck.level_with_winner[worse.index] < SELDOM
    return "unconfirmed" if always and (never_level or (far and not a.run.data.classes)) else "chance"


def p_text(p: float) -> str:
    return "p < 0.0001" if p < 1e-4 else f"p = {p:#.3g}"


def conclusion(a: Contender, b: Contender) -> str:
    """What may be concluded, and what may not."""
    found, verdict, rival = compare(a, b), lead_between(a, b), _winners_rival(a, b)
    resampled = "is more than chance" if verdict == "clear" else "could be chance"
    if isinstance(found, str):
        by_rows = f" Resampling the held-out rows shows that the gap {resampled}."
        judged = rival and verdict != "tie" and not rival.stopped_after
        return f"There is no t-test of {a.label} against {b.label}. {found}{by_rows if judged else ''}"
    score, plain, corrected = a.run.score, p_text(found.paired.p), p_text(found.corrected.p)
    better, worse = (a, b) if score.sign * found.difference <= 0 else (b, a)
    lead = f"{better.label} leads {worse.label} by {significant(abs(found.difference))} in {score.title}."
    if verdict == "tie":
        lead = f"{a.label} and {b.label} have the same mean {score.title}."
    if rival and rival.index is None and (verdict == "clear") != (found.corrected.p < LEVEL):
        return (
            f"{lead} Resampling the held-out rows, and allowing for the luck of being picked, shows that "
            f"this {resampled}. The corrected t-test sees only {found.splits:,} scores ({corrected})."
        )
    if verdict == "clear":
        said = (
            f"That is significant at the {LEVEL:.0%} level by the corrected t-test ({corrected}, two-sided; "
            f"plain paired test, {plain}): you may conclude that it is better on data like this."
        )
    elif verdict == "unconfirmed":
        said = (
            "It is ahead on every split, but by amounts that vary too much for the corrected t-test to "
            f"confirm it ({corrected}, two-sided; plain paired test, {plain})."
        )
    elif found.corrected.p < LEVEL:
        said = (
            f"The corrected t-test gives {corrected}, but it cannot tell the winner from another model with "
            "this very score. Chance could explain that one small p among several."
        )
    else:
        said = (
            f"Chance could explain that (corrected t-test, {corrected}, two-sided): "
            "you may conclude neither that one is better nor that they are equally good."
        )
        said += f" The plain paired test gives {plain}"
        overconfident = found.paired.p < LEVEL
        said += ", but it is too confident, as the splits share training rows." if overconfident else "."
    flattered = better.tuned and verdict != "tie"
    caveat = (
        " The leader was picked as the best on these same splits, which flatters it." if flattered else ""
    )
    return f"{lead} {said}{caveat}"


def tests_sheet(a: Contender, b: Contender, found: Comparison) -> Sheet:
    tests = found.corrected, found.paired
    return Sheet(
        f"A = {a.label} against B = {b.label}",
        ["A against B", "corrected", "plain paired"],
        [
            ["p, two-sided: they differ", *(test.p for test in tests)],
            ["p, one-sided: A is better", *(test.p_a_better for test in tests)],
            ["p, one-sided: B is better", *(test.p_b_better for test in tests)],
            ["mean of A − B", found.difference, found.difference],
            ["t", *(test.t for test in tests)],
            ["degrees of freedom", found.splits - 1, found.splits - 1],
        ],
        [
            "A small p supports the claim: if the two were equally good, such a result would be that rare.",
            "t = mean / √(s² · (1/n + held-out rows / training rows)), since splits share training rows.",
            "t = mean / √(s² / n), from the n splits' differences, as scipy's ttest_rel. Homework often asks "
            "for it, but it is too confident.",
        ],
        digits=5,
    )


def splits_sheet(a: Contender, b: Contender) -> Sheet:
    """The numbers behind the tests."""
    scores = np.column_stack([a.splits, b.splits, a.splits - b.splits]).tolist()
    rows: list[list[Cell]] = [[number, *row] for number, row in enumerate(scores, 1)]
    return Sheet(f"Validation {a.run.score.title} by split", ["split", a.label, b.label, "difference"], rows)


def _deviation(one: Contender) -> float:
    """The standard deviation of its splits' scores."""
    if len(one.splits) > 1:
        return float(one.splits.std(ddof=1))
    plan = one.run.study.plan
    return one.standard_error * math.sqrt(
        uncertainty.independent_splits(plan, plan.count) if plan.count else 0
    )


def ranking_sheet(field: list[Contender]) -> Sheet:
    """`field` is ranked. Equal scores share a rank."""
    score = field[0].run.score
    means = [f"{one.validation:.12g}" for one in field]
    return Sheet(
        "Ranking",
        ["rank", "model", f"validation {score.title}", "± s.e.", "s.d.", "training"],
        [
            [
                means.index(mean) + 1,
                one.label,
                one.validation,
                one.standard_error,
                _deviation(one),
                one.train,
            ]
            for one, mean in zip(field, means, strict=True)
        ],
        [
            "",
            "",
            f"{score.formula} On held-out rows.",
            f"Standard error. {uncertainty.FORMULA}",
            "The sample standard deviation of the splits' scores (numpy's std with ddof=1).",
            f"{score.formula} On training rows.",
        ],
    )


def pairs_of(results: Results) -> list[tuple[Contender, Contender]]:
    """The best candidates of the grids, each with every later one."""
    return list(combinations(contenders(results, bests(results)), 2))


def comparisons_json(results: Results) -> list[dict[str, Any]]:
    entries = []
    for a, b in pairs_of(results):
        found = compare(a, b)
        paired, corrected = (
            (TTest(*[math.nan] * 4),) * 2 if isinstance(found, str) else (found.paired, found.corrected)
        )
        entries.append(
            {
                "a": a.index,
                "b": b.index,
                "difference": gap_between(a, b),
                "t": paired.t,
                "p": paired.p,
                "p_a_better": paired.p_a_better,
                "p_corrected": corrected.p,
                "p_corrected_a_better": corrected.p_a_better,
                "conclusion": conclusion(a, b),
            }
        )
    return entries
