"""Sliders for the selected candidate's parameters.

The slider of a swept parameter moves the selection. That of any other sets its value, and so reruns.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QLabel, QSlider, QWidget

from mdlgui.engine.analysis.leaderboard import leaderboard
from mdlgui.engine.analysis.neighbourhood import in_order, slice_through
from mdlgui.engine.base.parameters import Parameter, Value, value_text
from mdlgui.engine.run.results import Results
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.running.runs import CHEAP_SECONDS
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import Choice, link_button, styled
from mdlgui.gui.widgets.icons import IconButton
from mdlgui.gui.widgets.layouts import across
from mdlgui.gui.widgets.text import caption, tooltip

MOST_SLIDERS = 3
PLAY_MS = 600  # from one value to the next
PENALTIES = tuple(float(f"{digit}e{power}") for power in range(-9, 4) for digit in (1, 2, 5))


@dataclass(frozen=True)
class _Scale:
    parameter: Parameter
    values: list[Value]
    swept: bool


class _Slider(QWidget):
    def __init__(self, session: Session, moved: Callable[[_Scale, int], None]) -> None:
        super().__init__()
        self.scale: _Scale | None = None
        self._moved = moved
        self.name, self.value = caption(), styled(QLabel(), "title")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(1)
        self.slider.setMinimumWidth(60)
        self.slider.setMaximumWidth(420)
        self.play = IconButton("play", "Play: step through the values", self._play_or_pause, "accent")
        self._session, self._timer = session, QTimer(self, interval=PLAY_MS)
        self._timer.timeout.connect(self._advance)
        self.slider.sliderPressed.connect(self._pause)
        self.value.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.0001"))
        self.slider.installEventFilter(self)
        self.slider.sliderPressed.connect(session.begin_drag)
        self.slider.sliderReleased.connect(session.end_drag)
        self.slider.valueChanged.connect(self._move)
        across(self.play, self.name, self.slider, self.value, None, on=self, grows=self.slider)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def _play_or_pause(self) -> None:
        if self.playing:
            self._pause()
            return
        self.slider.setValue(0)
        self.play.show_icon("pause", "Pause")
        self._timer.start()

    def _pause(self) -> None:
        self._timer.stop()
        self.play.show_icon("play", "Play: step through the values")

    def _advance(self) -> None:
        """Each value is drawn before the next one comes."""
        if self._session.runner.idle:
            self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() == self.slider.maximum():
            self._pause()

    @called_by_qt
    def hideEvent(self, event: QHideEvent) -> None:
        self._pause()

    def show_scale(self, scale: _Scale, value: Value) -> None:
        if self.slider.isSliderDown():
            return
        self.scale, parameter = scale, scale.parameter
        self.name.setText(parameter.label)
        self.value.setText(value_text(value))
        self.slider.setAccessibleName(parameter.label)
        effect = "Selects among the swept values." if scale.swept else "Sets this value for every candidate."
        self.setToolTip(tooltip(f"{parameter.help}\n{effect}"))
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(scale.values) - 1)
            self.slider.setValue(scale.values.index(value))

    @called_by_qt
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A slider's own Page Up goes right; in the window it goes back, as in a talk."""
        if isinstance(event, QKeyEvent) and event.key() in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            event.ignore()
            return True
        return False

    def _move(self, position: int) -> None:
        if self.scale is not None:
            self.value.setText(value_text(self.scale.values[position]))
            self._moved(self.scale, position)


class Sliders(QWidget):
    """With `kinds_only`, someone who left the models to `auto` chooses among their bests, and no more."""

    def __init__(self, session: Session, kinds_only: bool = False) -> None:
        super().__init__()
        self.session, self._kinds_only = session, kinds_only
        self._all = False
        self.setObjectName("sliders")
        self.model = Choice(self._pick_grid, tip="Which model's candidates the plots show.")
        self.model.setAccessibleName("Model")
        self.sliders = [_Slider(session, self._move) for _ in range(MOST_SLIDERS)]
        self.winner = link_button("Back to the winner", partial(session.pick, None))
        policy = self.winner.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # or a slider would shrink as soon as it was moved
        self.winner.setSizePolicy(policy)
        row = across(self.model, *self.sliders, self.winner, None, on=self)
        for slider in self.sliders:
            row.setStretchFactor(slider, 1)
        session.results_changed.connect(self._refresh)
        session.setup_changed.connect(self._refresh)
        self._refresh()

    def show_all(self, wanted: bool) -> None:
        """Also for the parameters that are neither swept nor set."""
        self._all = wanted
        self._refresh()

    def step(self, by: int) -> None:
        """Move the slider that has the focus, or else the first."""
        seen = [one.slider for one in self.sliders if one.isVisible()]
        for slider in sorted(seen, key=lambda slider: not slider.hasFocus())[:1]:
            slider.setValue(slider.value() + by)

    def room_wanted(self) -> int:
        return self.minimumSizeHint().width() + 50 * sum(not one.isHidden() for one in self.sliders)

    def _refresh(self) -> None:
        results, scales = self.session.results, []
        self.winner.setVisible(self.session.picked is not None)
        self.model.setVisible(results is not None and len(results.sweeps) > 1)
        if results is not None:
            candidate = results.candidates[self.session.selected]
            firsts = {c.entry: at for at, c in enumerate(results.candidates)}
            if plain := self._kinds_only and self.session.automatic and len(firsts) > 1:
                kinds = [*(standing.index for standing in leaderboard(results)), self.session.selected]
                by_kind = {results.candidates[at].family: at for at in kinds}
                firsts = {results.candidates[at].entry: at for at in by_kind.values()}
            titles = [results.family(at).title for at in firsts.values()]
            if len(set(titles)) < len(titles):
                titles = [f"{number}. {title}" for number, title in enumerate(titles, 1)]
            self.model.offer(zip(firsts, titles, strict=True))
            self.model.show_value(candidate.entry)
            if not plain:
                scales = self._scales(results, self.session.selected)
            for slider, scale in zip(self.sliders, scales, strict=False):
                slider.show_scale(scale, candidate.params[scale.parameter.name])
        for position, slider in enumerate(self.sliders):
            slider.setVisible(position < len(scales) or slider.slider.isSliderDown())

    def _scales(self, results: Results, index: int) -> list[_Scale]:
        candidate, setup = results.candidates[index], self.session.setup
        sweeps = results.sweeps[candidate.entry]
        scales = [_Scale(p, in_order(p, values), True) for p, values in sweeps.items()]
        chosen, ran = (e.models or () for e in (setup.resolved, results.experiment))
        if setup.seconds <= CHEAP_SECONDS and [g.family for g in chosen] == [g.family for g in ran]:
            for p in results.family(index).parameters:
                current = candidate.params[p.name]
                offered_anyway = (self._all or not sweeps) and p.name != "l1"
                wanted = offered_anyway or p.name in dict(chosen[candidate.entry].settings)
                if wanted and p not in sweeps and p.suggest and not p.advanced and p.kind != "choice":
                    offered = (0.0, *PENALTIES) if p.name in ("l2", "l1") else p.parse(p.suggest)
                    scales.append(_Scale(p, in_order(p, tuple({*offered, current})), False))
        return scales[:MOST_SLIDERS]

    def _move(self, scale: _Scale, position: int) -> None:
        session, results = self.session, self.session.results
        if results is None:
            return
        entry = results.candidates[session.selected].entry
        if scale.swept:
            if len(results.sweeps[entry].get(scale.parameter, ())) == len(scale.values):
                session.pick(int(slice_through(results, session.selected, scale.parameter)[position]))
        elif entry < len(models := list(session.models)):
            models[entry] = models[entry].with_setting(scale.parameter.name, str(scale.values[position]))
            session.pick(session.selected)  # the curve under the hand must not jump to another winner
            session.apply(models=tuple(models))

    def _pick_grid(self, entry: int) -> None:
        if (results := self.session.results) is not None:
            best = results.best_of(entry)
            self.session.pick(results.study.members(entry)[0] if best is None else best)
