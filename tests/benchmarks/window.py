"""How soon the window answers, and whether it ever freezes."""

import compileall
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np

import mdlgui
from mdlgui.engine.experiment import DataRef, Experiment, GeneratorOptions, ModelGrid
from mdlgui.engine.models import FAMILIES
from tests.benchmarks.peers import mnist, peak_megabytes
from tests.benchmarks.reading import write_mixed

BARE = """
import os, pyqtgraph as pg
app = pg.mkQApp()
class Plot(pg.PlotWidget):
    def paintEvent(self, event):
        super().paintEvent(event)
        os._exit(0)
plot = Plot()
plot.plot([1, 3, 2])
plot.resize(1366, 740)
plot.show()
app.exec()
"""
OURS = """
import os
from mdlgui.cli import main
from mdlgui.gui.plotting.marks_item import MarksItem
def paint(self, *arguments, usual=MarksItem.paint):
    usual(self, *arguments)
    if self.chart.marks:
        os._exit(0)
MarksItem.paint = paint
main([])
"""


def start_up():
    def seconds(code):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
        return time.perf_counter() - started

    # As an installed copy is, and pyqtgraph; a checkout may have no bytecode.
    compileall.compile_dir(Path(mdlgui.__file__).parent, quiet=1)
    bare, ours = np.min([[seconds(BARE), seconds(OURS)] for _ in range(7)], axis=0)
    return [
        (ours <= 2 * bare, f"first plot after {ours:.2f} s, {ours / bare:.2f}x a bare pyqtgraph window (2x)")
    ]


def opened(experiment=None):
    from mdlgui.gui.app import application
    from mdlgui.gui.selftest import settle
    from mdlgui.gui.window import Window

    application()
    window = Window()
    window.resize(1366, 740)
    window.session.begin(experiment or Experiment())
    window.show()
    settle(window)
    return window, partial(settle, window)


def wait(until):
    """Run the event loop until a condition holds, and return its gaps in milliseconds."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, ticks = QEventLoop(), [time.perf_counter()]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)

    def tick():
        ticks.append(time.perf_counter())
        if until():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return np.diff(ticks) * 1000


def redraw_times(window, settle, plot, moves):
    """Milliseconds from each move to the end of the painting of a new chart."""
    painted, usual, times = [], plot.marks.paint, []

    def paint(*arguments):
        usual(*arguments)
        painted.append((plot.chart, time.perf_counter()))

    plot.marks.paint = paint
    for move in moves:
        before, started = plot.chart, time.perf_counter()
        move()
        wait(lambda: any(chart is not before for chart, _ in painted))  # noqa: B023
        times.append(1000 * (next(at for chart, at in painted if chart is not before) - started))
        settle()
        painted.clear()
    plot.marks.paint = usual
    return np.array(times)


def latency():
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    from mdlgui.gui.views.choose.tab import SelectionTab

    window, settle = opened()
    tab = window.tabs.tab(SelectionTab)
    plot, found = tab.fit.plot, {}
    for position, name in enumerate(("degree slider", "λ slider")):
        tab.show_details(position > 0)
        settle()
        slider = tab.sliders.sliders[position]
        slider.slider.setSliderDown(True)
        moves = [partial(slider.slider.setValue, 1 + step % 9) for step in range(60)]
        found[name] = redraw_times(window, settle, plot, moves)
        slider.slider.setSliderDown(False)
        settle()
    tab.show_details(False)
    settle()
    data = window.session.results.data
    QTest.mousePress(
        plot.viewport(), Qt.MouseButton.LeftButton, pos=plot.position_of(data.x[0, 0], data.y[0])
    )
    positions = [plot.position_of(0.2 + step / 100, np.sin(step)) for step in range(60)]
    moves = [partial(QTest.mouseMove, plot.viewport(), position) for position in positions]
    found["dragged point"] = redraw_times(window, settle, plot, moves)
    window.session.close()
    return [
        (
            np.median(t) <= 33,
            f"{name} to redrawn fit: median {np.median(t):.0f} ms, worst {t.max():.0f} ms (33)",
        )
        for name, t in found.items()
    ]


def gaps_line(what, gaps, more=""):
    usual, worst = np.quantile(gaps, 0.99), gaps.max()
    text = f"{what}, {gaps.sum() / 1000:.1f} s: 99% of gaps < {usual:.0f} ms (50), worst {worst:.0f} (100)"
    return bool(usual < 50 and worst < 100), text + more


def long_job(family):
    if "classification" in family.tasks:
        return Experiment(DataRef("builtin:mnist"), models=(ModelGrid(family.name),), cv="stratified:3")
    data = DataRef("builtin:sine", generator=GeneratorOptions(rows=1_000_000))
    return Experiment(data, models=(ModelGrid.of(family.name, l2="1e-6..1:20"),), cv="kfold:10", repeats=50)


def stopping():
    """Each family runs for some seconds on large data, and is stopped at three moments."""
    (window, settle), lines = opened(), []
    runner = window.session.runner
    for family in FAMILIES.values():
        gaps, delays = [], []
        for seconds in (0.7, 1.9, 5.3):
            window.session.start(long_job(family))
            end = time.perf_counter() + seconds
            gaps.append(wait(lambda: time.perf_counter() > end or runner.idle))  # noqa: B023
            window.stop.trigger()
            delays.append(wait(lambda: not window.stop.isEnabled()).sum())
            settle()
        passed, text = gaps_line(
            family.name, np.concatenate(gaps), f"; Stop after {max(delays):.0f} ms (500)"
        )
        lines.append((passed and max(delays) < 500, text))
    window.session.start(long_job(FAMILIES["network"]))
    end = time.perf_counter() + 2
    wait(lambda: time.perf_counter() > end)
    window.shell.close_guards.clear()
    window.close()
    closing = time.perf_counter() - end
    return [*lines, (closing < 0.5, f"closing mid-run takes {1000 * closing:.0f} ms")]


def every_tab(window):
    gaps = []
    for position in range(window.tabs.count()):
        if window.tabs.isTabEnabled(position):
            gaps.append(timed(window, partial(window.tabs.setCurrentIndex, position)))
    return np.concatenate(gaps)


def timed(window, action):
    from PySide6.QtCore import QTimer

    done = []
    QTimer.singleShot(0, lambda: done.append(action()))
    return wait(lambda: done and window.session.runner.idle)


def whole_jobs():
    window, _ = opened()
    session = window.session
    lines = [
        gaps_line("MNIST, the default run", timed(window, partial(session.open, DataRef("builtin:mnist"))))
    ]
    lines.append(gaps_line("MNIST, every tab", every_tab(window), f"; {peak_megabytes():.0f} MB"))
    with tempfile.TemporaryDirectory() as folder:
        for name in ("report.pdf", "report.html"):
            export = partial(window.exporting.report_when_done, Path(folder, name))
            lines.append(gaps_line(f"MNIST, {name}", timed(window, export)))
        save = partial(window.project.document.save_to, Path(folder, "work.mdlproj"))
        lines.append(gaps_line("MNIST, saving the project", timed(window, save)))
        write_mixed(path := Path(folder, "mixed.csv"), 2_000_000)
        reading = timed(window, partial(session.open, DataRef(str(path)), "never"))
        lines.append(gaps_line("two million mixed rows, read", reading))
        x, y, *_ = mnist()
        np.savetxt(path := Path(folder, "digits.csv"), np.column_stack([y, x]), "%d", ",")
        lines.append(
            gaps_line("MNIST as CSV, read", timed(window, partial(session.open, DataRef(str(path)), "never")))
        )
    session.close()
    return lines


def million_points():
    from mdlgui.gui.views.choose.tab import SelectionTab

    window, _ = opened()
    experiment = Experiment(DataRef("builtin:sine", generator=GeneratorOptions(rows=1_000_000)))
    lines = [gaps_line("a million rows, run", timed(window, partial(window.session.start, experiment)))]
    plot, frames = window.tabs.tab(SelectionTab).fit.plot, []
    for _ in range(30):
        started = time.perf_counter()
        plot.box.translateBy(x=0.002)
        plot.viewport().repaint()
        frames.append(1000 * (time.perf_counter() - started))
    lines.append(
        (np.median(frames) < 33, f"a million rows, panning: {np.median(frames):.0f} ms a frame (33)")
    )
    lines.append(gaps_line("a million rows, every tab", every_tab(window)))
    window.session.close()
    return lines


def abuse(steps=4000):
    import psutil

    window, _ = opened()  # first, so that Qt is imported as the application imports it
    from tests.gui.random_walk import Walker

    faults, sizes = [], []
    sys.excepthook = lambda *fault: (faults.append(fault[1]), sys.__excepthook__(*fault))
    with tempfile.TemporaryDirectory() as folder, Walker(window, Path(folder), seed=1) as walker:
        for _ in range(8):
            walker.walk(steps // 8)
            sizes.append(walker.resting_size(psutil.Process()) / 1e6)
    text = (
        f"{steps:,} random actions: {len(faults)} faults; MB at rest: {', '.join(f'{s:.0f}' for s in sizes)}"
    )
    return [(not faults and sizes[-1] < 1.1 * max(sizes[:4]), text)]


CASES = {
    "start-up": start_up,
    "latency": latency,
    "stop": stopping,
    "whole-jobs": whole_jobs,
    "million-points": million_points,
    "abuse": abuse,
}
