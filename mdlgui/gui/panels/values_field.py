"""The field for one parameter's values: from, to and steps for a range, and typed text for the rest."""

import re
from collections.abc import Callable

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.parameters import Parameter, value_text
from mdlgui.gui.overrides import called_by_qt
from mdlgui.gui.widgets.fields import Entry, link_button
from mdlgui.gui.widgets.layouts import across
from mdlgui.gui.widgets.text import caption

SYNTAX = "One value (3), a list (1,3,5), a range (1..10) or log-spaced values (1e-6..10:20)."
RANGE = re.compile(r"([^,;\s]+?)\s*\.\.\s*([^,;:\s]+)\s*(?::\s*(\d+))?")
USUAL_STEPS = "10"


def range_text(parameter: Parameter, first: str, last: str, steps: str) -> str:
    """The typed form of a range. With one end alone it is that value."""
    first, last = first.replace(",", "."), last.replace(",", ".")  # an end is one number, so 0,5 is a half
    if not (first and last) or first == last:
        return first or last
    if not steps and parameter.kind == "float":
        steps = USUAL_STEPS
    return f"{first}..{last}:{steps}" if steps else f"{first}..{last}"


def in_words(text: str) -> str:
    """'1..12' as '1 to 12', and a long list such as '1,2,4,8' as '1 to 8'."""
    if match := RANGE.fullmatch(text):
        return f"{_plain(match[1])} to {_plain(match[2])}"
    values = [value.strip() for value in text.split(",")]
    numbers = all(value.replace(".", "").isdigit() for value in values)
    return f"{values[0]} to {values[-1]}" if numbers and len(values) > 2 else text


def _plain(number: str) -> str:
    """'7e+02' as '700'."""
    try:
        return f"{float(number):g}"
    except ValueError:
        return number


def layers_in_words(parameter: Parameter, text: str) -> tuple[str, str]:
    """What typed layers mean, and the one network of several layers that a short list may have meant."""
    try:
        networks = parameter.parse(text or str(parameter.default))
    except InputError:
        return "", ""
    depths = sorted({str(network).count("x") + 1 for network in networks})
    layers = "one layer" if depths == [1] else f"{' or '.join(map(str, depths))} layers"
    meaning = f"One network of {layers}" if len(networks) == 1 else f"{len(networks)} networks of {layers}"
    sizes = re.split(r"[,;\s]+", text)
    ambiguous = 2 <= len(sizes) <= 4 and all(size.isdigit() for size in sizes)
    return meaning, "x".join(sizes) if ambiguous else ""


class ValuesField(QWidget):
    """`chosen` gets the values in their typed form, which is what the Experiment keeps."""

    def __init__(self, parameter: Parameter, chosen: Callable[[str], object]) -> None:
        super().__init__()
        self.parameter, self._chosen = parameter, chosen
        default = parameter.unset if parameter.default is None else value_text(parameter.default)
        self.typed = Entry(chosen, f"{parameter.help}\n{SYNTAX}", default)
        self.first, self.last = (Entry(self._range_edited, parameter.help) for _ in range(2))
        self.steps = Entry(self._range_edited, "How many values, evenly spaced on a log scale.", "all")
        self.sweep = link_button(
            "Sweep", lambda: chosen(parameter.suggest), f"Try {in_words(parameter.suggest)}."
        )
        self._to, self._steps_label = caption("to"), caption("steps")
        range_fields = self.first, self._to, self.last, self.steps, self._steps_label
        across(None, self.typed, self.sweep, *range_fields, on=self, gap=3, grows=self.typed)
        for field, name in ((self.typed, ""), (self.first, "from"), (self.last, "to"), (self.steps, "steps")):
            field.setAccessibleName(f"{parameter.label} {name}".strip())
        self.sweep.setAccessibleName(f"Sweep {parameter.label}")

    def show_value(self, text: str, as_typed: bool) -> None:
        match = None if as_typed else RANGE.fullmatch(text)
        had_focus = self.isAncestorOf(self.window().focusWidget() or self.window())
        self.typed.show_value(text)
        if match:
            for field, part in zip((self.first, self.last, self.steps), match.groups(""), strict=True):
                field.show_value(part)
        stepped = bool(match and (match[3] or self.parameter.log))
        wanted = {
            self.typed: not match,
            self.sweep: bool(self.parameter.suggest) and ".." not in text and "," not in text,
            **dict.fromkeys((self.first, self._to, self.last), bool(match)),
            **dict.fromkeys((self.steps, self._steps_label), stepped),
        }
        for widget, seen in wanted.items():
            widget.setVisible(seen)
        if had_focus and not self.isAncestorOf(self.window().focusWidget() or self.window()):
            (self.first if match else self.typed).setFocus()
        self._fit()

    def _fit(self) -> None:
        """The ends of a range are as wide as their numbers."""
        for field in (self.first, self.last, self.steps):
            widest = max(map(self.fontMetrics().horizontalAdvance, (field.text()[:8], "00")))
            field.setFixedWidth(widest + 18)

    def _range_edited(self, _: str) -> None:
        parts = (field.text().strip() for field in (self.first, self.last, self.steps))
        self._chosen(range_text(self.parameter, *parts))

    @called_by_qt
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()
