"""Overfitting: degree, rows and noise against the training error and the true one."""

from mdlgui.engine.analysis.overfitting import new_data_scores, rival_of
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.run.choosing import lowest
from mdlgui.engine.run.results import Results
from mdlgui.gui.lessons.lesson import Steps, WorkbenchLesson
from mdlgui.gui.lessons.texts import Facts
from mdlgui.gui.views.choose.tab import SelectionTab


class Overfitting(WorkbenchLesson):
    experiment = Experiment(
        DataRef("builtin:sine", generator=GeneratorOptions(rows=20, seed=2)),
        models=(ModelGrid.of("polynomial", degree="0..12"),),
        criteria=("cv",),
    )

    def begin(self) -> None:
        self._select("12")

    def steps(self) -> Steps:
        return super().steps() | {"degree": self._select}

    def _select(self, degree: str) -> None:
        def pick(results: Results) -> None:
            degrees = [candidate.params.get("degree") for candidate in results.candidates]
            if int(degree) in degrees:
                self.session.pick(degrees.index(int(degree)))
            else:
                self.pane.document.say(f"No candidate has degree {degree} now. Start again to get it back.")

        self.tabs.turn_to(SelectionTab)
        self.pane.when_done(pick)

    @staticmethod
    def facts(results: Results, index: int, monitor: Monitor) -> Facts | str:
        (new, exact), sign = new_data_scores(results), results.score.sign
        if index in results.failures:
            return results.failures[index]
        if (best := lowest(sign * new, results.candidates)) is None:
            return "With no validation, nothing is known about new data. Choose a scheme under Panels."

        def candidate(at: int) -> Facts:
            return {"name": results.label(at), "train": results.scores.train[at], "new": new[at]}

        rival = rival_of(results, index)
        return {
            "rows": results.data.rows,
            "score": results.score.title,
            "kind": "true" if exact else "validation",
            "h": candidate(index),
            "rival": rival and candidate(rival.index),
            "best": candidate(best),
            "underfits": sign * new[index] > sign * new[best]
            and sign * results.scores.train[index] > sign * results.scores.train[best],
            "floor": results.data.truth.noise**2 if exact and results.data.truth else 0,
        }
