"""The self-test: the real window, taken through the examples, each with every tab, and the lessons."""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QEventLoop, QTimer

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.reporting.verdict import verdict_of
from mdlgui.gui.lessons.texts import lesson_texts
from mdlgui.gui.panels.model_card import suggested
from mdlgui.gui.project.snapshot import snapshot
from mdlgui.gui.views import TABS
from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.window import Window

PATIENCE = 300  # seconds for one step


def _every_model(source: str, task: str) -> Experiment:
    grids = tuple(ModelGrid(family.name) for family in FAMILIES.values() if task in family.tasks)
    return Experiment(DataRef(source), models=grids, cv="kfold:3")


EXAMPLES = {
    "sine": Experiment(),
    "heatmap": Experiment(models=(ModelGrid.of("polynomial", degree="0..10", l2="1e-6..100:9"),)),
    "diabetes": Experiment(DataRef("builtin:diabetes")),
    "iris": Experiment(DataRef("builtin:iris"), models=(suggested(FAMILIES["tree"]),)),
    "regressions": _every_model("builtin:polynomial", "regression"),
    "classifiers": _every_model("builtin:moons", "classification"),
    # So hard a problem is solved in a child process.
    "child-process": Experiment(
        DataRef("builtin:wine"),
        scale="none",
        models=(ModelGrid.of("svm", kernel="linear", c="100"),),
        cv="holdout",
    ),
    "mnist": Experiment(DataRef("builtin:mnist"), subsample=3000, criteria=("cv",)),
}


def settle(window: Window) -> None:
    """Run the event loop until no work is left, and the result is painted."""
    loop, timer, started = QEventLoop(), QTimer(interval=5), time.perf_counter()

    def check() -> None:
        if window.session.runner.idle or time.perf_counter() - started > PATIENCE:
            loop.quit()

    timer.timeout.connect(check)
    timer.start()
    loop.exec()
    timer.stop()
    for _ in range(3):  # a change of layout climbs one level of widgets a turn
        QCoreApplication.processEvents()


def _example(window: Window, experiment: Experiment) -> Iterator[str]:
    window.tabs.turn_to(SelectionTab)
    window.session.start(experiment)
    settle(window)
    for entry in TABS:
        tab = window.tabs.turn_to(entry.kind())
        yield entry.title.lower().replace(" ", "-")
        if isinstance(tab, PartedTab):
            for part in tab.parts:
                tab.turn_to(part)
                yield part.title.lower().replace(" ", "-")


def _lesson(window: Window, name: str) -> Iterator[str]:
    window.project.document.mark(snapshot(window.session), None)  # or it would offer to save the last step
    window.lessons.open(name)
    yield ""


def _outcome(window: Window) -> tuple[bool, str]:
    """Whether a step went well, and what it found or why not."""
    results, problem = window.session.results, window.session.problem
    if problem or results is None or results.stage != "done" or window.session.outdated:
        return False, str(problem or "it did not finish")
    if not window.lessons.is_open:
        return True, verdict_of(results).headline
    player = window.lessons.pane.player
    figure = player.scene.figure
    return figure is None or figure.facts is not None, player.lesson.opening


def selftest(screenshots: Path | None, say: Callable[[str], None]) -> list[str]:
    """Returns the faults that it met."""
    faults: list[str] = []
    window = Window()
    window.resize(1280, 720)
    window.show()
    steps = {name: partial(_example, window, experiment) for name, experiment in EXAMPLES.items()}
    for number, lesson in enumerate(lesson_texts(), 1):
        steps[f"lesson-{number:02}-{lesson}"] = partial(_lesson, window, lesson)

    def record(kind: type[BaseException], error: BaseException, trace: object) -> None:
        faults.append(f"{name}: {kind.__name__}: {error}")
        sys.__excepthook__(kind, error, error.__traceback__)

    usual, sys.excepthook = sys.excepthook, record
    with warnings.catch_warnings(record=True) as caught:
        warnings.filterwarnings("always", "Ignored exception")  # pyqtgraph's word for an error while painting
        for name, step in steps.items():
            for scene in step():
                settle(window)
                if screenshots is not None:
                    window.grab().save(str(screenshots / f"{name}-{scene}.png".replace("-.", ".")))
            well, outcome = _outcome(window)
            (say if well else faults.append)(f"{name}: {outcome}")
    sys.excepthook = usual
    window.shell.close_guards.clear()
    window.close()
    return faults + [
        str(warning.message) for warning in caught if "Ignored exception" in str(warning.message)
    ]
