"""The Session: the state of one window. Panels edit it, views draw it, and `runs.py` computes it."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.data.rows.arranging import goes_forward
from mdlgui.engine.data.table import Table, same_cells
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.run.auto import is_auto
from mdlgui.engine.run.results import Results
from mdlgui.engine.run.stopped import finished_part
from mdlgui.files.project.contents import Lab, Project
from mdlgui.files.sources import load_table
from mdlgui.files.starting_models import models_for_new
from mdlgui.gui.history import KeptRun, UndoStep, same_source
from mdlgui.gui.running.preparation import Setup, with_surviving_columns
from mdlgui.gui.running.runner import Runner
from mdlgui.gui.running.runs import Request, Runs, When

UNDO_STEPS = 500
KEPT_TABLES = 4
WORDS_DELAY_MS = 100
SPLITTING = ("cv", "repeats", "sample_splits", "test_share", "test_rows")

# A sample on which the criteria agree. On the next one, which "New sample" draws, they do not.
OPENING = Experiment(DataRef(generator=GeneratorOptions(seed=14)))


class Session(QObject):
    """`experiment` is what the user chose; `setup` is that read, guessed and checked, a moment later.

    `results` stay until others replace them, so they may be `outdated`.
    """

    edited = Signal()  # anything that a project stores has changed
    setup_changed = Signal()  # also when `problem` or `unread` has
    results_changed = Signal()  # also when the selected candidate or the pinned runs have
    words_due = Signal()  # the same, for text: during a drag it comes less often, so that the plots keep up
    opened = Signal(object)  # the DataRef of newly opened data
    restored = Signal()
    notes_changed = Signal()
    stopped = Signal()
    drag_ended = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.runs = Runs(self.runner)
        self.runs.prepared.connect(self._set_up)
        self.runs.delivered.connect(self._show)
        self.runs.refused.connect(self._refuse)
        self.experiment = Experiment()
        self.setup = Setup(self.experiment, self.experiment)
        self.results: Results | None = None
        self.results_setup: Setup | None = None
        self.problem: InputError | None = None
        self.unread: DataRef | None = None  # data that could not be opened; `problem` says why
        self.picked: int | None = None  # None follows the winner
        self.pinned: tuple[Results, ...] = ()
        self.notes = ""
        self.lab = Lab()
        self.dragging = False
        self._past: deque[UndoStep] = deque(maxlen=UNDO_STEPS)
        self._future: list[UndoStep] = []
        self._overtaken: KeptRun | None = None  # by a run that is not yet validated
        self._saved: KeptRun | None = None
        self._before_drag = self.experiment
        self._adapting = False
        self._tables: dict[DataRef, Table] = {}
        self._embedded: dict[DataRef, Table] = {}
        self._words_timer = QTimer(self, singleShot=True, interval=WORDS_DELAY_MS)
        self._words_timer.timeout.connect(self.words_due)
        self.results_changed.connect(self._offer_words)
        self.drag_ended.connect(self._offer_words)

    @property
    def selected(self) -> int:
        assert self.results is not None
        return self.results.selected if self.picked is None else self.picked

    @property
    def models(self) -> tuple[ModelGrid, ...]:
        """The grids that an edit starts from: the user's, or else the guessed or the planned ones."""
        if self.automatic or not self.experiment.models:
            return tuple(grid for grid in self.setup.resolved.models or () if not is_auto(grid))
        return self.experiment.models

    @property
    def automatic(self) -> bool:
        return any(map(is_auto, self.experiment.models or ()))

    @property
    def tables(self) -> dict[DataRef, Table]:
        """Those that need no reading."""
        return self._tables | self._embedded

    @property
    def kept_runs(self) -> list[KeptRun]:
        """The last run that was validated to the end, and then the one in the project's file."""
        last = self._overtaken
        if self.results and self.results_setup and self.results.stage != "validating":
            last = KeptRun(self.results_setup, self.results, self.picked)
        return [run for run in (last, self._saved) if run is not None]

    @property
    def outdated(self) -> bool:
        """The results on screen are not those of the current choices."""
        return self.experiment != self.setup.chosen or not self.setup.same_run(self.results_setup)

    @property
    def running(self) -> bool:
        return self.runner.active("run") or self.runner.active("open")

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def apply(self, **changes: Any) -> None:
        """Change fields of the Experiment, as one undo step."""
        self._adapting |= bool(changes.keys() & {"target", "task"})
        resolved = self.setup.resolved
        if self.automatic and changes.get("models") and not any(map(is_auto, changes["models"])):
            changes.setdefault("cv", resolved.cv)  # the plan's rows keep the plan's splits
            changes.setdefault("every_column", resolved.every_column)  # and its inputs
        if any(changes.get(name) for name in SPLITTING) and self.setup.chosen == self.experiment:
            # Splits that the user sets are not mended, so the mends on screen become the user's own.
            changes.setdefault("groups", resolved.groups)
            if goes_forward(replace(resolved, cv=changes.get("cv", resolved.cv))):
                changes.setdefault("order_by", resolved.order_by)
        if (experiment := replace(self.experiment, **changes)) != self.experiment:
            self.start(experiment, "if cheap")

    def predict(self, target: str) -> None:
        """If the user's only input becomes the target, the inputs are guessed afresh."""
        features = tuple(other for other in self.experiment.features or () if other != target)
        self.apply(target=target, features=features or None, task=None, class_names=())

    def begin(self, experiment: Experiment) -> None:
        """Run the window's first Experiment, which is no undo step."""
        self._go(experiment, "now")

    def start(self, experiment: Experiment, when: When = "now") -> None:
        """Replace the whole Experiment, as one undo step."""
        if experiment != self.experiment and not self.dragging:
            self._remember(UndoStep(self.experiment))
        self._go(experiment, when)

    def open(self, ref: DataRef, when: When = "now") -> None:
        """Read data afresh and guess everything about it. If it cannot be read, the work is untouched."""
        self._read(
            ref, lambda table: Experiment(ref, models=models_for_new(ref), seed=self.experiment.seed), when
        )

    def reread(self, ref: DataRef) -> None:
        """Read the current or the `unread` data with other options, keeping the choices that still apply."""
        if not same_source(ref, self.experiment.data):
            self.open(ref)
            return
        self._adapting = True
        self._read(
            ref, lambda table: replace(with_surviving_columns(self.experiment, table), data=ref), "if cheap"
        )

    def read_named_file(self, ref: DataRef) -> None:
        """The user has agreed to the reading of a file that a project only names."""
        picked, experiment = replace(ref, picked=True), self.experiment
        if self.unread is not None:
            self.reread(picked)
        elif same_source(ref, experiment.data):
            self._go(replace(experiment, data=picked), "if cheap")
        elif experiment.test is not None:
            self._go(replace(experiment, test=replace(experiment.test, picked=True)), "if cheap")

    def open_test(self, ref: DataRef) -> None:
        """Take a file as the test set. It is read afresh, since it may have been mended."""
        earlier = self.tables.get(ref)
        self._remember(UndoStep(self.experiment, {} if earlier is None else {ref: earlier}))
        self._tables.pop(ref, None)
        self._embedded.pop(ref, None)
        self._go(replace(self.experiment, test=ref, test_share=0.0, test_rows=None), "if cheap")

    def restore(self, project: Project) -> None:
        """Start over from stored work."""
        tables, results = dict(project.tables), project.results
        self._past.clear()
        self._future.clear()
        self._tables, self._embedded, self._adapting = {}, tables, False
        self._overtaken = None
        self.keep_saved(project)
        self.results = results
        self.results_setup = self._saved.setup if self._saved else None
        self.picked, self.pinned, self.notes = project.picked, project.pinned, project.notes
        self.lab = project.lab
        self._go(project.experiment, "if cheap" if results is None else "never")
        self.results_changed.emit()
        self.restored.emit()

    def keep_saved(self, project: Project) -> None:
        """Hold on to what the project's file has, so that Undo finds it again with no reading and no run."""
        known, tables, results = self.tables, dict(project.tables), project.results
        self._embedded |= {ref: table for ref, table in tables.items() if known.get(ref) is table}
        self._saved = None if results is None else KeptRun.from_tables(results, tables, project.picked)

    def run(self) -> None:
        self._go(self.experiment, "now")

    def stop(self) -> None:
        """The models that had finished stay, as results that can be inspected, saved and used."""
        self.runs.deliver_partial()
        self.runner.stop()
        self.stopped.emit()
        if (results := self.results) and (setup := self.results_setup) and results.grids_done:
            self.runner.submit(
                "kept", partial(finished_part, results), partial(self._keep_part, setup, results)
            )

    def _keep_part(self, setup: Setup, stopped: Results, kept: Results) -> None:
        if self.results is stopped:
            self._show(setup, kept)

    def request_criteria(self, names: tuple[str, ...]) -> None:
        """Add criteria that are too costly to run unasked to the results on screen."""
        results, setup = self.results, self.results_setup
        if results is not None and setup is not None and results.stage != "validating" and not self.running:
            self.runs.add_criteria(setup, results, names)

    def pick(self, index: int | None) -> None:
        """Select a candidate of the results on screen; None returns to the winner."""
        if index != self.picked:
            self.picked = index
            self.results_changed.emit()
            self.edited.emit()

    def set_pinned(self, pinned: tuple[Results, ...]) -> None:
        self.pinned = pinned
        self.results_changed.emit()
        self.edited.emit()

    def set_lab(self, lab: Lab) -> None:
        self.lab = lab
        self.edited.emit()

    def set_notes(self, notes: str) -> None:
        if notes != self.notes:
            self.notes = notes
            self.notes_changed.emit()
            self.edited.emit()

    def begin_drag(self) -> None:
        """Until `end_drag`, edits make one undo step and the criteria wait."""
        if not self.dragging:
            self.dragging, self._before_drag = True, self.experiment

    def end_drag(self) -> None:
        if self.dragging:
            self.dragging = False
            if self.experiment != self._before_drag:
                self._remember(UndoStep(self._before_drag))
            if self.experiment is not self._before_drag:
                self._go(self.experiment, "if cheap")
            self.drag_ended.emit()

    def undo(self) -> None:
        if self._past and not self.dragging:
            self._return_to(self._past.pop(), self._future.append)

    def redo(self) -> None:
        if self._future and not self.dragging:
            self._return_to(self._future.pop(), self._past.append)

    def close(self) -> None:
        self.runs.close()
        self._words_timer.stop()
        self.runner.close()

    def _remember(self, step: UndoStep) -> None:
        self._past.append(step)
        self._future.clear()

    def _return_to(self, step: UndoStep, remember: Callable[[UndoStep], None]) -> None:
        known = self.tables
        remember(UndoStep(self.experiment, {ref: known[ref] for ref in step.tables if ref in known}))
        self._embedded.update(step.tables)
        self._go(step.experiment, "if cheap")

    def _read(self, ref: DataRef, experiment_for: Callable[[Table], Experiment], when: When) -> None:
        earlier = self.tables.get(ref)

        def work(monitor: Monitor) -> Table:
            table = load_table(ref, monitor)
            # Results belong to the very table that they came from, so an unchanged file keeps its table.
            return earlier if earlier is not None and same_cells(earlier, table) else table

        def done(table: Table) -> None:
            fresh = not same_source(ref, self.experiment.data)
            self._keep(ref, table)
            if earlier is None or earlier is table:
                self.start(experiment_for(table), when)
            else:
                self._embedded.pop(ref, None)
                self._remember(UndoStep(self.experiment, {ref: earlier}))
                self._go(experiment_for(table), when)
            if fresh:
                self.opened.emit(ref)

        def failed(error: InputError) -> None:
            self.unread = ref
            self._refuse(error)

        self.runner.submit("open", work, done, failed, title="Reading")

    def _keep(self, ref: DataRef, table: Table) -> None:
        self._tables.pop(ref, None)
        self._tables[ref] = table
        if len(self._tables) > KEPT_TABLES:
            del self._tables[next(iter(self._tables))]

    def _go(self, experiment: Experiment, when: When) -> None:
        self.experiment = experiment
        finished = self.results_setup if self.results and self.results.stage == "done" else None
        self.runner.cancel("open")
        self.runs.start(
            Request(
                experiment,
                when,
                self.tables,
                self._adapting,
                self.dragging,
                self.results,
                finished,
                self.kept_runs,
            )
        )
        self.edited.emit()

    def _set_up(self, experiment: Experiment, setup: Setup) -> None:
        if experiment is self.experiment:
            self.experiment, self._adapting = setup.chosen, False
        for ref, table in ((experiment.data, setup.table), (experiment.test, setup.test_table)):
            if ref is not None and table is not None:
                self._keep(ref, table)
        self.setup, self.problem, self.unread = setup, setup.problem, None
        self.setup_changed.emit()

    def _refuse(self, error: InputError) -> None:
        self.problem = error
        self.setup_changed.emit()

    def _offer_words(self) -> None:
        if not self.dragging:
            self._words_timer.stop()
            self.words_due.emit()
        elif not self._words_timer.isActive():
            self._words_timer.start()

    def _show(self, setup: Setup, results: Results) -> None:
        self._overtaken = next(iter(self.kept_runs), None) if results.stage == "validating" else None
        if self.picked is not None and not (self.results and _same_sweeps(self.results, results)):
            self.picked = None
        self.results, self.results_setup = results, setup
        self.results_changed.emit()
        if results.stage == "done":
            self.edited.emit()


def _same_sweeps(old: Results, new: Results) -> bool:
    """Whether an index means the same place in both, so that the user's pick can stay."""
    return (
        old.experiment.data.source == new.experiment.data.source
        and old.sweeps == new.sweeps
        and [c.family for c in old.candidates] == [c.family for c in new.candidates]
    )
