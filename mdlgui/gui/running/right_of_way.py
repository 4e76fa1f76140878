"""Workers stand back while the window is behind.

Qt needs the interpreter for each of the hundreds of small steps that build or paint a view, and a busy worker
keeps it waiting at every one. So while there is work, the GUI thread notes the time at short intervals. A
worker that finds the last note overdue sleeps until the next.
"""

import math
import time

from PySide6.QtCore import QObject, QTimer

BEAT_MS = 10
OVERDUE, GIVEN_UP = 0.02, 0.2  # seconds; a GUI thread that is away for longer may be waiting for the worker
NAP = 0.003


class RightOfWay(QTimer):
    """Call `watch` when work starts, and `rest` when none is left."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, interval=BEAT_MS)
        self._last_beat = -math.inf
        self.timeout.connect(self._beat)

    def _beat(self) -> None:
        self._last_beat = time.perf_counter()

    def watch(self) -> None:
        if not self.isActive():
            self._beat()
            self.start()

    def rest(self) -> None:
        self.stop()
        self._last_beat = -math.inf

    def give_way(self) -> None:
        """Called by workers."""
        while OVERDUE < time.perf_counter() - self._last_beat < GIVEN_UP:
            time.sleep(NAP)
