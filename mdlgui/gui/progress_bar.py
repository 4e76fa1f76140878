"""The status bar: progress with the time left, or what the last run cost."""

import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QProgressBar, QSizePolicy, QStatusBar

from mdlgui.engine.base.formatting import duration
from mdlgui.gui.session import Session

QUIET_SECONDS = 0.25  # shorter work shows no progress


class ProgressBar(QStatusBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.text, self.left, self.bar = QLabel(), QLabel(), QProgressBar()
        self.text.setTextFormat(Qt.TextFormat.PlainText)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.bar.setRange(0, 1000)
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(200, 8)
        self.bar.setAccessibleName("Progress")
        self.addWidget(self.text, 1)
        self.addPermanentWidget(self.left)
        self.addPermanentWidget(self.bar)
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._refresh)
        session.runner.busy_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        tasks = self.session.runner.tasks
        if not tasks:
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        elapsed = time.perf_counter() - tasks[0].started if tasks else 0.0
        self.bar.setVisible(elapsed > QUIET_SECONDS)
        if elapsed <= QUIET_SECONDS:
            self.text.setText(self._cost())
            self.left.clear()
            return
        task = tasks[0]
        self.text.setText(": ".join(filter(None, (task.title, task.text))) or "Working…")
        self.bar.setValue(round(1000 * min(self._share_done(task.fraction), 1)))
        knowable = task.fraction > 0.02 and elapsed > 1
        remaining = elapsed * (1 - task.fraction) / task.fraction if knowable else 0
        self.left.setText(f"about {duration(max(remaining, 1))} left" if knowable else "")

    def _share_done(self, share_of_time: float) -> float:
        """The quick models go first. By time alone the bar would be empty with most of them done."""
        results = self.session.results
        if results is None or not results.grids_done or self.session.outdated or not self.session.running:
            return share_of_time
        models_done = results.grids_done / len(results.sweeps)
        return max(share_of_time, (share_of_time + 2 * models_done) / 3)

    def _cost(self) -> str:
        results, setup = self.session.results, self.session.results_setup
        study = setup and setup.study
        if results is None or not study or results.stage == "validating" or not study.plan.count:
            return ""
        return (
            f"Validation took {duration(results.validation_seconds)}. "
            f"A plain loop would train {study.plain_fits:,} models."
        )
