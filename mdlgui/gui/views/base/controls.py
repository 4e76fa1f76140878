"""The row of widgets for the Controls that a page has asked for."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from mdlgui.gui.plotting.page import Change, Control
from mdlgui.gui.views.base.look import SHOW
from mdlgui.gui.views.base.view import View
from mdlgui.gui.widgets.fields import Choice, Entry, check_box, link_button
from mdlgui.gui.widgets.text import tooltip


class ControlRow:
    """A widget is made when it is first asked for, and then kept, so that it keeps the focus."""

    def __init__(self, view: View, changed: Callable[[Change], None]) -> None:
        self._view, self._changed = view, changed
        self.fields: dict[str, Any] = {}  # by label, those on screen
        self._shown: dict[str, Control] = {}
        self._made: dict[tuple[str, str], tuple[QWidget, Any]] = {}  # by kind and label, a group and a field

    def show(self, controls: list[Control]) -> None:
        moved = list(self._shown) != [control.label for control in controls]
        self._shown, self.fields = {control.label: control for control in controls}, {}
        keys = [(control.kind, control.label) for control in controls]
        for key, (group, _) in self._made.items():
            group.setVisible(key in keys)
        for key, control in zip(keys, controls, strict=True):
            if key not in self._made:
                new, names_itself = self._field(control), control.kind in ("flag", "button")
                self._made[key] = self._view.add_control("" if names_itself else control.label, new), new
            group, self.fields[control.label] = self._made[key]
            _show_value(self.fields[control.label], control)
            if moved:  # to the end of the row, so that all stand in the order in which they were asked for
                self._view.controls.removeWidget(group)
                self._view.controls.addWidget(group)

    def _field(self, control: Control) -> QWidget:
        label, letter = control.label, self._view.fontMetrics().averageCharWidth()

        def set_to(value: object = None) -> None:
            if label in self._shown:
                self._changed(self._shown[label].change(value))

        if control.kind == "flag":
            return check_box(label, set_to)
        if control.kind == "button":
            return link_button(label, set_to)
        if control.kind == "slider":
            slider = QSlider(Qt.Orientation.Horizontal)
            slider.setPageStep(1)
            slider.setMinimumWidth(25 * letter)
            slider.valueChanged.connect(lambda at: set_to(self._shown[label].options[at]))
            slider.sliderPressed.connect(self._view.session.begin_drag)
            slider.sliderReleased.connect(self._view.session.end_drag)
            return slider
        field = Choice(set_to) if control.kind == "choice" else Entry(set_to)
        field.setMaximumWidth(letter * (40 if label == SHOW else 27 if control.options else 11))
        return field


def _show_value(field: Any, control: Control) -> None:
    field.setToolTip(tooltip(control.tip))
    if control.kind == "choice":
        field.offer(zip(control.options, control.options, strict=True))
    if control.kind in ("choice", "entry"):
        field.show_value(control.value)
    elif control.kind == "flag":
        field.setChecked(control.value)
    elif control.kind == "slider" and not field.isSliderDown():
        with QSignalBlocker(field):
            field.setMaximum(len(control.options) - 1)
            field.setValue(int(np.searchsorted(control.options, control.value)))
