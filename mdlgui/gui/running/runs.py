"""Starting runs and delivering them: which edits need a run, and when its partial results are shown."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import Literal

from PySide6.QtCore import QObject, QTimer, Signal

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import DataRef, Experiment
from mdlgui.engine.run.assessing import assess, reassess
from mdlgui.engine.run.auto import is_auto
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.stopped import lacks_models
from mdlgui.gui.history import KeptRun
from mdlgui.gui.running.preparation import Setup, set_up
from mdlgui.gui.running.runner import Runner

CHEAP_SECONDS = 2.0  # a run forecast to take longer waits for Run
AUTO_SECONDS = 15.0  # unless it is `auto`, whose answer comes a model at a time
PARTIAL_DELAY_MS = 60  # a run that ends sooner is drawn once, whole, unless the window is still empty

When = Literal["if cheap", "now", "never"]


@dataclass(frozen=True, eq=False)
class Request:
    """An Experiment, and all that the worker may know of the window's state when it was made.

    `shown` are the results on screen, and `finished` is their Setup if they are complete.
    """

    experiment: Experiment
    when: When
    tables: Mapping[DataRef, Table]
    adapting: bool
    dragging: bool
    shown: Results | None
    finished: Setup | None
    kept_runs: Sequence[KeptRun]


class Runs(QObject):
    """Its signals arrive on the GUI thread, and never from a request that a newer one has replaced."""

    prepared = Signal(object, object)  # the Experiment, and its Setup
    delivered = Signal(object, object)  # a Setup, and its partial or finished Results
    refused = Signal(object)  # an InputError

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.runner = runner
        self._may_assess = Event()
        self._may_assess.set()
        self._partial: tuple[Setup, Results] | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.deliver_partial)

    def start(self, request: Request) -> None:
        self._partial = None
        self.runner.submit(
            "run", partial(self._work, request), self._finish, self._refuse, interrupt=not request.dragging
        )

    def add_criteria(self, setup: Setup, results: Results, names: tuple[str, ...]) -> None:
        stage = results.stage if lacks_models(results) else "done"

        def work(monitor: Monitor) -> tuple[Setup, Results]:
            return setup, replace(assess(results, monitor, requested=names), stage=stage)

        self.runner.submit("run", work, self._finish, self._refuse)

    def deliver_partial(self) -> None:
        """Now, in place of a moment later."""
        self._finish(self._partial)

    @contextmanager
    def criteria_held(self) -> Iterator[None]:
        """The criteria wait for up to a second, and so leave the interpreter to the painting."""
        self._may_assess.clear()
        try:
            yield
        finally:
            self._may_assess.set()

    def close(self) -> None:
        self._timer.stop()

    def _work(self, request: Request, monitor: Monitor) -> tuple[Setup, Results] | None:
        """On the worker. It does the least that gives the request its results."""
        experiment, finished = request.experiment, request.finished
        announce = partial(self.runner.post, monitor, self.prepared.emit, experiment)
        setup = set_up(experiment, request.tables, request.adapting, monitor)
        due = request.when == "if cheap" and not setup.same_run(finished)
        for run in request.kept_runs if due else ():
            if run.results.stage == "done" and setup.same_run(run.setup):
                announce(setup)
                return setup, run.results
        if due and request.shown and setup.same_fits(finished):
            announce(setup := replace(setup, runs=True))
            return setup, reassess(request.shown, experiment, monitor)

        wanted = request.when == "now" or (due and _is_cheap(setup, request))
        announce(setup := replace(setup, runs=wanted and setup.study is not None))
        if setup.study is None or not wanted:
            return None
        if request.dragging and setup.study.plan.count:
            return setup, evaluate(setup.study, monitor, validation_only=True)
        # Run on results that are up to date means: train them again.
        earlier = [] if setup.same_run(finished) else [run.results for run in request.kept_runs]
        return setup, evaluate(
            setup.study, monitor, partial(self._publish, request, setup, monitor), earlier=earlier
        )

    def _publish(self, request: Request, setup: Setup, monitor: Monitor, so_far: Results) -> None:
        self.runner.post(monitor, self._offer, setup, so_far, PARTIAL_DELAY_MS if request.shown else 0)
        if so_far.stage == "assessing":
            self._may_assess.wait(1)

    def _offer(self, setup: Setup, results: Results, delay: int) -> None:
        self._partial = setup, results
        if not self._timer.isActive():
            self._timer.start(delay)

    def _finish(self, found: tuple[Setup, Results] | None) -> None:
        if found is not None:
            self._partial = None
            self.delivered.emit(*found)

    def _refuse(self, error: InputError) -> None:
        self._partial = None
        self.refused.emit(error)


def _is_cheap(setup: Setup, request: Request) -> bool:
    if any(map(is_auto, request.experiment.models or ())):
        # During a drag, the plot refits the one model that it shows.
        return setup.seconds <= AUTO_SECONDS and not request.dragging
    return setup.seconds <= CHEAP_SECONDS
