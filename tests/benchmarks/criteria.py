"""How often each criterion finds the truth, and how often a standard error covers the true error.

    python tests/benchmarks/criteria.py [truth | invariance | coverage | ranges] [RUNS]

Run r uses the seed r, so the figures do not depend on the computer. They stand in docs/criteria.md.
"""

import sys

import numpy as np

import mdlgui
from mdlgui.engine.analysis.leaderboard import corrected_score, expected_range

CRITERIA = ("cv", "aic", "aicc", "bic", "mdl", "evidence", "prequential", "cp", "adjusted-r2")
DEGREES = {"polynomial": {"degree": range(10)}}


def cubic(x):
    return 4 * x**3 + x**2 / 2 - 3 * x


def curve_problem(random, rows, curve, degree):
    x = random.uniform(-1, 1, rows)
    return x[:, None], curve(x) + random.normal(0, 0.3, rows), DEGREES, degree


def sparse_problem(random):
    x = random.normal(size=(100, 30))
    y = x[:, :3] @ [1, -0.8, 0.6] + random.normal(size=100)
    return x, y, {"linear": {"keep": range(1, 16), "rank": "forward"}}, 2


# Each gives the inputs, the targets, the models, and the index of the true candidate.
PROBLEMS = {
    "Cubic, N = 15": lambda random: curve_problem(random, 15, cubic, 3),
    "N = 50": lambda random: curve_problem(random, 50, cubic, 3),
    "N = 200": lambda random: curve_problem(random, 200, cubic, 3),
    "Sparse linear": sparse_problem,
    "Pure noise": lambda random: curve_problem(random, 50, np.zeros_like, 0),
}


def picks(x, y, models, criteria):
    scheme = "kfold:10" if "cv" in criteria else "none"
    found = mdlgui.select(x, y, models=models, cv=scheme, criteria=list(criteria), task="regression")
    return np.array([found._results.choice.get(name, -1) for name in criteria])


def print_table(corner, rows, columns):
    print(f"| {corner} | " + " | ".join(columns) + " |\n" + "|---" * (len(columns) + 1) + "|")
    for name, shares in zip(rows, np.transpose(list(columns.values())), strict=True):
        print(f"| {name} | " + " | ".join(f"{100 * share:.0f}" for share in shares) + " |", flush=True)


def truth(runs=200, criteria=CRITERIA):
    """The share of runs in which each criterion picks the candidate that made the data."""
    columns = {}
    for title, problem in PROBLEMS.items():
        hits = []
        for seed in range(runs):
            x, y, models, true = problem(np.random.default_rng(seed))
            hits.append(picks(x, y.round(3), models, criteria) == true)
        columns[title] = np.mean(hits, axis=0)
    print_table("Finds the truth, %", criteria, columns)
    return {title: dict(zip(criteria, shares, strict=True)) for title, shares in columns.items()}


def invariance(runs=50, criteria=CRITERIA):
    """The share of runs in which a pick survives a change that leaves the problem the same."""
    changes = {
        "+ 10,000": lambda x, y: (x, (y + 10_000).round(3)),
        "× 1,000": lambda x, y: (x, (y * 1000).round()),
        "× 1.8 + 32": lambda x, y: (x, (y * 1.8 + 32).round(4)),
        "columns reversed": lambda x, y: (x[:, ::-1], y),
    }
    same = {title: [] for title in changes}
    for seed in range(runs):
        random = np.random.default_rng(seed)
        x = random.uniform(-1, 1, (40, 2))
        y = (x[:, 0] + 0.8 * x[:, 1] ** 2 + random.normal(0, 0.3, 40)).round(3)  # degrees 1 and 2 are close
        models = {"polynomial": {"degree": range(5)}}
        before = picks(x, y, models, criteria)
        for title, change in changes.items():
            same[title].append(picks(*change(x, y), models, criteria) == before)
    columns = {title: np.mean(found, axis=0) for title, found in same.items()}
    print_table("Same pick, %", criteria, columns)
    return columns


SCHEMES = {
    "kfold:10": {"cv": "kfold:10"},
    "kfold:5": {"cv": "kfold:5"},
    "kfold:3": {"cv": "kfold:3"},
    "kfold:10, 10 repeats": {"cv": "kfold:10", "repeats": 10},
    "kfold:2, 5 repeats": {"cv": "kfold:2", "repeats": 5},
    "holdout:0.3, 50 repeats": {"cv": "holdout:0.3", "repeats": 50},
    "holdout:0.5, 50 repeats": {"cv": "holdout:0.5", "repeats": 50},
    "loo": {"cv": "loo"},
    "leave-out:2": {"cv": "leave-out:2"},
    "bootstrap:50": {"cv": "bootstrap:50"},
    "forward:5": {"cv": "forward:5"},
    "kfold:10 by groups": {"cv": "kfold:10", "groups": np.arange(40) // 2},
    "holdout:0.3 by groups, 50 repeats": {"cv": "holdout:0.3", "repeats": 50, "groups": np.arange(40) // 2},
    "nested, 10 outer folds": {"cv": "kfold:5", "nested": 10},
}


def covers(seed, options):
    """Whether ±1.96 standard errors hold the true MSE of a line fitted to 40 rows."""
    random = np.random.default_rng(seed)
    x = random.normal(size=40)
    y = x + random.normal(size=40)
    slope, intercept = np.polyfit(x, y, 1)
    true_error = 1 + (slope - 1) ** 2 + intercept**2
    results = mdlgui.select(x, y, models={"linear": {"l2": 0}}, criteria=["cv"], **options)._results
    if results.nested:
        return abs(results.nested.score - true_error) <= 1.96 * results.nested.standard_error
    return abs(results.scores.validation[0] - true_error) <= 1.96 * results.scores.standard_error[0]


def coverage(runs=200, schemes=SCHEMES):
    shares = [np.mean([covers(seed, options) for seed in range(runs)]) for options in schemes.values()]
    print_table("Scheme", schemes, {"Covers the true error, %": shares})
    return dict(zip(schemes, shares, strict=True))


def range_covers(seed, classes, options):
    """Whether the range of the error to expect holds the error of a tuned model on 5,000 new rows."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(5100, 3))
    y = x[:, 0] + np.square(x[:, 1]) / 2 + random.normal(size=5100)
    y = y > 0.5 if classes else y
    models = {"knn": {"k": [3, 9, 25]}, "lda": {}} if classes else {"polynomial": {"degree": range(4)}}
    found = mdlgui.select(x[:100], y[:100], models=models, criteria=["cv"], **options)
    predicted = found.predict(x[100:])
    true_error = np.mean(predicted != y[100:] if classes else np.square(predicted - y[100:]))
    low, high = expected_range(found._results, corrected_score(found._results))
    return low <= true_error <= high


def ranges(runs=200):
    schemes = {name: {"cv": name} for name in ("kfold:10", "kfold:5", "kfold:3", "holdout:0.2", "forward:5")}
    schemes["kfold:10 by groups"] = {"cv": "kfold:10", "groups": np.arange(100) // 4}
    columns = {
        title: [
            np.mean([range_covers(seed, classes, one) for seed in range(runs)]) for one in schemes.values()
        ]
        for title, classes in (("Numbers", False), ("Classes", True))
    }
    print_table("The range covers, %", schemes, columns)
    return dict(zip(schemes, np.min(list(columns.values()), axis=0), strict=True))


GOALS = {
    ("Cubic, N = 15", "mdl"): 0.8,
    ("Cubic, N = 15", "aicc"): 0.8,
    ("Cubic, N = 15", "prequential"): 0.7,
    ("Pure noise", "evidence"): 0.9,
    ("Sparse linear", "bic"): 0.85,
    ("Sparse linear", "evidence"): 0.85,
}


def goals():
    """Prints the tables, and returns (met, text) for each goal."""
    found = truth()
    rates = [(f"{name}, {title}", found[title][name], goal) for (title, name), goal in GOALS.items()]
    rates += [(f"same pick after {change}", shares.min(), 0.95) for change, shares in invariance().items()]
    covered = coverage()
    # Three scores say little about their own spread: even Student's t would cover only 81%.
    rates += [(f"coverage of {name}", covered[name], 0.7 if name == "kfold:3" else 0.85) for name in covered]
    rates += [(f"range under {name}", share, 0.85) for name, share in ranges().items()]
    return [(share >= goal, f"{what}: {share:.0%} (goal {goal:.0%})") for what, share, goal in rates]


if __name__ == "__main__":
    parts = {"truth": truth, "invariance": invariance, "coverage": coverage, "ranges": ranges}
    for name in sys.argv[1:2] or parts:
        parts[name](*map(int, sys.argv[2:]))
