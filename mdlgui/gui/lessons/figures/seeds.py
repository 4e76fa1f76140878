"""Cross-validation: how much a score owes to the seed, and how many fits each scheme needs."""

from functools import cache

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.study import prepare
from mdlgui.engine.schemes import count_text, parse_scheme
from mdlgui.files.lessons.live_numbers import FactTable
from mdlgui.files.sources import load_table
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage
from mdlgui.gui.plotting.chart import Axis, Chart, Line, Mark, Points

SHUFFLED = {"holdout:0.2": "holdout of 20%", "kfold:5": "5-fold"}
COUNTED = SHUFFLED | {"loo": "leave one out", "leave-out:2": "leave 2 out", "complete:5": "complete 5-fold"}
SEEDS = 20
VALUES = 10  # of each parameter, in the table of fits


@cache
def irises(cv: str, seed: int) -> Results:
    """Naive Bayes on the irises, shuffled by this seed."""
    iris = DataRef("builtin:iris")
    experiment = Experiment(iris, models=(ModelGrid("naive-bayes"),), cv=cv, seed=seed, criteria=("cv",))
    return evaluate(prepare(experiment, load_table(iris)))


def seeds_page(count: int, monitor: Monitor) -> LessonPage:
    marks: list[Mark] = []
    facts: FactTable = {}
    for position, (cv, title) in enumerate(SHUFFLED.items()):
        monitor.check()
        found = np.array([irises(cv, seed).scores.validation[0] for seed in range(count)])
        marks.append(Line([0, count - 1], [found.mean()] * 2, 1, "dashed", colour=position + 2))
        marks.append(Points(np.arange(count), found, 10, "os"[position], colour=position + 2, name=title))
        scheme = cv.partition(":")[0]
        facts |= {
            f"{scheme}.lowest": found.min(),
            f"{scheme}.highest": found.max(),
            f"{scheme}.spread": found.std(),
        }
    across = Axis("seed of the shuffle", whole=True, limits=(-0.6, SEEDS - 0.4))
    up = Axis("error on held-out rows", limits=(-0.01, 0.18))
    chart = Chart("One model, naive Bayes, on the same 150 flowers", across, up, marks)
    rows: list[list[Cell]] = []
    for cv, title in COUNTED.items():
        kind, size = parse_scheme(cv)
        splits = kind.count(irises("kfold:5", 0).study.plan.rows, size)
        rows.append([title, *(count_text(splits * VALUES**parameters) for parameters in range(4))])
    header = ["fits needed by", "one model", f"a parameter of {VALUES} values", "two such", "three such"]
    return LessonPage((chart,), (Sheet("Fits needed", header, rows),), facts=facts)


class Seeds(LessonFigure):
    page_of = seeds_page

    def add_controls(self) -> None:
        self.add_number("seeds", "Seeds", 1, (1, SEEDS), 1)
