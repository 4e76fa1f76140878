"""Cross-validation: how much a score owes to the seed, and how many fits each scheme needs."""

from functools import partial

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.resampling import SEEDS, scores_by_seed, split_count
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.engine.schemes import count_text
from mdlgui.files.sources import load_table
from mdlgui.gui.lessons.figure import LessonFigure, LessonPage, Setters, setter
from mdlgui.gui.plotting.chart import Axis, Chart, Mark, Points, Segments
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import Number

SHUFFLED = {"holdout:0.2": "holdout of 20%", "kfold:5": "5-fold"}
COUNTED = SHUFFLED | {"loo": "leave one out", "leave-out:2": "leave 2 out", "complete:5": "complete 5-fold"}
VALUES = 10  # of each parameter, in the table of fits


def seeds_page(count: int, monitor: Monitor) -> LessonPage:
    iris = DataRef("builtin:iris")
    experiment = Experiment(iris, models=(ModelGrid("naive-bayes"),), cv="kfold:5", criteria=("cv",))
    results = evaluate(prepare(experiment, load_table(iris)), monitor.quiet())
    marks: list[Mark] = []
    facts: dict[str, str | int | float] = {"seeds": count}
    for position, (cv, title) in enumerate(SHUFFLED.items()):
        found = scores_by_seed(results, 0, cv, monitor.part(position / 2, (position + 1) / 2))[:count]
        marks.append(
            Segments([0], [found.mean()], [count - 1], [found.mean()], 1, "dashed", colour=position + 2)
        )
        marks.append(Points(np.arange(count), found, 10, "os"[position], colour=position + 2, name=title))
        scheme = cv.partition(":")[0]
        facts |= {
            f"{scheme}.lowest": found.min(),
            f"{scheme}.highest": found.max(),
            f"{scheme}.spread": found.std(),
        }
    across = Axis("seed of the shuffle", whole=True, limits=(-1, SEEDS))
    up = Axis("error on held-out rows", limits=(-0.01, 0.18))
    chart = Chart("One model, naive Bayes, on the same 150 flowers", across, up, marks)
    rows: list[list[Cell]] = [
        [title, *(count_text(splits * VALUES**parameters) for parameters in range(4))]
        for cv, title in COUNTED.items()
        if (splits := split_count(results, cv))
    ]
    header = ["fits needed by", "one model", f"a parameter of {VALUES} values", "two such", "three such"]
    return LessonPage((chart,), (Sheet("Fits needed", header, rows),), facts=facts)


class Seeds(LessonFigure):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.count = self.add_number("Seeds", Number(self.refresh, 1, SEEDS), 1)
        self.page_widget.splitter.setSizes([7000, 3000])

    def work(self) -> Work:
        return partial(seeds_page, int(self.count.value()))

    def setters(self) -> Setters:
        return {"seeds": setter(self.count)}
