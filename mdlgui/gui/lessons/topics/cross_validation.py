"""Cross-validation: the folds, the luck of the seed, stratifying, and the number of fits."""

from itertools import islice

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.formatting import figure
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.demonstrations.resampling import SEEDS, scores_by_seed, split_count
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.fitting.cross_validation import shape_of
from mdlgui.engine.run.results import Results
from mdlgui.engine.schemes import count_text
from mdlgui.gui.lessons.lesson import Steps, WorkbenchLesson
from mdlgui.gui.lessons.texts import Facts
from mdlgui.gui.plotting.chart import Axis, Chart, Mark, Points, Segments
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.costly import CostlyView, CostlyWork, Need
from mdlgui.gui.views.base.parts import saying
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.views.validate.folds import MOST_SPLITS, FoldsTab

SHUFFLED = {"holdout:0.2": "holdout of 20%", "kfold:5": "5-fold"}
COUNTED = SHUFFLED | {"loo": "leave one out", "leave-out:2": "leave 2 out", "complete:5": "complete 5-fold"}
VALUES = 10  # of each parameter, in the table of fits


def seeds_page(results: Results, index: int, scores: list[Array]) -> Page:
    marks: list[Mark] = []
    sentences = []
    for place, (title, found) in enumerate(zip(SHUFFLED.values(), scores, strict=True)):
        marks.append(Segments([0], [found.mean()], [SEEDS - 1], [found.mean()], 1, "dashed", colour=place))
        marks.append(Points(np.arange(SEEDS), found, 9, "os"[place], colour=place, name=title, alpha=0.85))
        sentences.append(
            f"The {title} gives {figure(found.min(), 3)} to {figure(found.max(), 3)} "
            f"(standard deviation {figure(found.std(ddof=1), 2)})."
        )
    chart = Chart(
        f"One model ({results.label(index)}) and the same rows, shuffled by {SEEDS} seeds",
        Axis("seed", whole=True),
        Axis(f"validation {results.score.title}"),
        marks,
    )
    rows: list[list[Cell]] = [
        [title, *(count_text(splits * VALUES**parameters) for parameters in range(4))]
        for cv, title in COUNTED.items()
        if (splits := split_count(results, cv))
    ]
    header = ["fits needed by", "one model", f"a parameter of {VALUES} values", "two such", "three such"]
    return Page((chart,), (Sheet("Fits needed", header, rows),), " ".join(sentences))


class SeedsView(CostlyView):
    def plan(self, results: Results, index: int) -> Work:
        if results.stage == "validating":
            return saying("Training…")

        def compute(monitor: Monitor) -> list[Array]:
            parts = monitor.part(0, 0.2), monitor.part(0.2, 1)
            return [
                scores_by_seed(results, index, cv, part) for cv, part in zip(SHUFFLED, parts, strict=True)
            ]

        job, splits = results.study.job([index]), sum(split_count(results, cv) or 0 for cv in SHUFFLED)
        seconds = SEEDS * job.family.cost(shape_of(results.data), job.grid, splits).seconds
        need = Need(results, ("seeds", index), seconds, compute)
        return CostlyWork(
            lambda monitor: seeds_page(results, index, need.get(monitor)), [need], f"Trying {SEEDS} seeds"
        )


class CrossValidation(WorkbenchLesson):
    experiment = Experiment(
        DataRef("builtin:iris"), models=(ModelGrid.of("knn", k="1..10"),), cv="kfold:5", criteria=("cv",)
    )
    view = SeedsView

    def begin(self) -> None:
        self.tabs.turn_to(FoldsTab)

    def steps(self) -> Steps:
        return {"next": self._next_split, "scheme": self._use}

    def _next_split(self) -> None:
        table = self.tabs.turn_to(FoldsTab).page_widget.table(0)
        table.selectRow((table.currentIndex().row() + 1) % max(len(table.sheet.rows), 1))

    def _use(self, cv: str, order: str = "shuffled") -> None:
        self.change(cv=cv, shuffle=order == "shuffled", repeats=1, sample_splits=None)
        self.pane.when_done(lambda _: self.tabs.turn_to(FoldsTab))

    @staticmethod
    def facts(results: Results, index: int, monitor: Monitor) -> Facts | str:
        plan, data, splits = results.study.plan, results.data, results.scores.splits
        if reason := FoldsTab.unavailable(results) or results.failures.get(index):
            return reason
        unseen, shares = 0, []
        for split in islice(plan, MOST_SPLITS) if data.classes else ():
            monitor.check()
            unseen += not np.isin(data.y[split.validation], data.y[split.train]).all()
            shares.append(float(np.mean(data.y[split.validation] == 0)))
        complete = split_count(results, "complete:5")
        return {
            "splits": plan.count,
            "fits": results.study.plain_fits,
            "model": results.label(index),
            "score": results.score.title,
            "mean": results.scores.validation[index],
            "range": (splits[index].min(), splits[index].max())
            if splits is not None and plan.count > 1
            else (),
            "unseen": unseen,
            "shares": (data.classes[0], min(shares), max(shares)) if shares and not plan.tiny else (),
            "complete": complete and count_text(complete),
        }
