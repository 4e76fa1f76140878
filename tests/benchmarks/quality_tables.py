"""The tables on which `auto` is judged: built in, generated from a fixed seed, and public teaching files."""

import io
import os
from pathlib import Path

import numpy as np
from sklearn import datasets

from mdlgui.engine.experiment import DataRef, GeneratorOptions

BUILT_IN = ("iris", "wine", "breast-cancer", "diabetes")
PUBLIC = {
    "Auto.csv": {"target": "mpg", "ignore": ("name",)},
    "Hitters.csv": {"target": "Salary"},
    "prostate.data": {"target": "lpsa", "ignore": ("train",)},
    "winequality-red.csv": {"target": "quality", "task": "regression"},
    "kin8nm-head.arff": {"target": "y", "subsample": 1200},
    "Default.xlsx": {"target": "default", "subsample": 1500},
    "titanic-train.csv": {"target": "Survived", "ignore": ("PassengerId", "Name", "Ticket", "Cabin")},
    "breast-cancer-ljubljana.csv": {},
    "breast.w.arff": {},
    "diabetes.arff": {},
    "vote.arff": {},
    "column_diagnosis.arff": {},
    "heart-disease.csv": {"target": "target"},
    "../coursework/Carseats.csv": {"target": "Sales"},
    "../coursework/Smarket.csv": {"target": "Direction", "ignore": ("Today",)},
    "../coursework/parkinsons.data": {"target": "status", "ignore": ("name",)},
    "../coursework/galaxy.data": {"target": "velocity"},
    "../coursework/heart_scale": {},
    "../coursework/titanic.tab": {},
}


def generated():
    """By name, inputs and targets. Whole-number targets are classes."""
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(1500, 8)), random.normal(size=1500)
    weights = np.array([1, -0.8, 0.6, 0.4, 0, 0, 0, 0])

    def drawn(logits):
        return (random.random(len(logits)) < 1 / (1 + np.exp(-logits))).astype(int)

    def clusters(rows, inputs, informative, classes):
        return datasets.make_classification(
            rows, inputs, n_informative=informative, n_classes=classes, flip_y=0.03, random_state=0
        )

    digits, labels = datasets.load_digits(return_X_y=True)
    return {
        "logistic": (x[:300], drawn(2 * x[:300] @ weights)),
        "rare class": (x, drawn(x @ weights - 3)),
        "exclusive or": (x[:400, :4], drawn(4 * x[:400, 0] * x[:400, 1])),
        "sphere": (x[:500, :5], drawn(np.square(x[:500, :5]).sum(axis=1) - 4.4)),
        "two clusters a class": clusters(400, 12, 5, 2),
        "four classes": clusters(500, 10, 6, 4),
        "wide classes": clusters(150, 60, 4, 2),
        "circles": datasets.make_circles(300, noise=0.2, factor=0.5, random_state=0),
        "digits": (digits[:450], labels[:450]),
        "linear": (x[:200], x[:200] @ weights + noise[:200]),
        "product": (x[:300, :4], x[:300, 0] * x[:300, 1] + noise[:300] / 2),
        "prices": (x[:400], 100 * np.exp(0.5 * x[:400] @ weights + 0.3 * noise[:400])),
        "steps": (x[:400], 2.0 * (x[:400, 0] > 0) * (x[:400, 1] > -0.5) + noise[:400] / 2),
        "Friedman 1": datasets.make_friedman1(400, noise=1, random_state=0),
        "Friedman 3": datasets.make_friedman3(300, noise=0.1, random_state=0),
    }


def _pasted(name, x, y):
    text = io.StringIO()
    header = ",".join([*(f"x{column}" for column in range(x.shape[1])), "y"])
    np.savetxt(text, np.column_stack([x, y]), "%.6g", ",", header=header, comments="")
    task = "classification" if y.dtype.kind == "i" else "regression"
    return {"data": DataRef(name, pasted=text.getvalue()), "target": "y", "task": task}


def tables():
    """By name, the Experiment's fields that say what to predict."""
    found = {name: {"data": DataRef(f"builtin:{name}")} for name in BUILT_IN}
    for name in ("sine", "moons"):
        found[name] = {"data": DataRef(f"builtin:{name}", generator=GeneratorOptions(rows=400))}
    found |= {name: _pasted(name, x, y) for name, (x, y) in generated().items()}
    if folder := os.environ.get("MDLGUI_REAL_DATA"):
        found |= {name: {"data": DataRef(str(Path(folder, name))), **roles} for name, roles in PUBLIC.items()}
    return found
