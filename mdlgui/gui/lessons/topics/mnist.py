"""MNIST: which digits are confused, and what they look like."""

import numpy as np

from mdlgui.engine.analysis.class_scores import commonest_mistakes, per_class
from mdlgui.engine.analysis.judged_rows import judged_rows, parts_of, seconds_to_judge
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.results import Results
from mdlgui.gui.lessons.lesson import Steps, WorkbenchLesson
from mdlgui.gui.lessons.texts import Facts
from mdlgui.gui.session import CHEAP_SECONDS
from mdlgui.gui.views.inspect.confusion import ConfusionTab

MODELS = {"linear": ModelGrid.of("least-squares", l2="30"), "neighbours": ModelGrid.of("knn", k="3")}


class Mnist(WorkbenchLesson):
    experiment = Experiment(
        DataRef("builtin:mnist"),
        subsample=5000,
        models=(MODELS["linear"],),
        cv="stratified:5",
        criteria=("cv",),
    )

    def begin(self) -> None:
        self.tabs.turn_to(ConfusionTab)
        self.pane.when_done(self._show_fullest_cell)

    def _show_fullest_cell(self, results: Results) -> None:
        if self.tabs.tab(ConfusionTab).isVisible():
            actual, predicted = commonest_mistakes(judged_rows(results, 0, "held-out").matrix)[0]
            self._show_cell(str(actual), str(predicted))

    def steps(self) -> Steps:
        return {
            "cell": self._show_cell,
            "model": lambda name: self.change(models=(MODELS[name],)),
            "full": lambda: self.change(subsample=None),
        }

    def _show_cell(self, actual: str, predicted: str) -> None:
        if (results := self.session.results) and max(int(actual), int(predicted)) < len(results.data.classes):
            tab = self.tabs.turn_to(ConfusionTab)
            tab.part.choose(parts_of(results)[0])
            tab.predicted.choose(int(predicted))
            tab.actual.choose(int(actual))

    @staticmethod
    def facts(results: Results, index: int, monitor: Monitor) -> Facts | str:
        classes, part = results.data.classes, parts_of(results)[0]
        if not classes:
            return ConfusionTab.unavailable(results)
        if seconds_to_judge(results, index, part) > CHEAP_SECONDS:
            return "Counting the mistakes of this model takes a while. Press Compute in the Confusion tab."
        judged = judged_rows(results, index, part, monitor)
        matrix, recall = judged.matrix, per_class(judged.matrix)["recall"]
        easiest, hardest = int(np.nanargmax(recall)), int(np.nanargmin(recall))
        return {
            "model": results.label(index),
            "rows": int(matrix.sum()),
            "part": judged.description,
            "accuracy": matrix.trace() / matrix.sum(),
            "classes": classes,
            "mistakes": [(a, p, int(matrix[a, p]), int(matrix[p, a])) for a, p in commonest_mistakes(matrix)],
            "easiest": (classes[easiest], recall[easiest]),
            "hardest": (classes[hardest], recall[hardest]),
        }
