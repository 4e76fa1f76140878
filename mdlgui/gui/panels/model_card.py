"""One model in the Models panel. Its form is generated from its family's parameters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.models import FAMILIES
from mdlgui.gui.panels.values_field import SYNTAX, ValuesField, in_words, layers_in_words
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.widgets.fields import Choice, check_box, link_button
from mdlgui.gui.widgets.icons import IconButton
from mdlgui.gui.widgets.layouts import across, down
from mdlgui.gui.widgets.text import ListLabel, NoteLabel, caption, tooltip

GridChange = Callable[[ModelGrid], ModelGrid | None]  # None removes the model


def suggested(family: Family) -> ModelGrid:
    """A sweep of the parameter that matters most."""
    first = next((p for p in family.parameters if p.suggest and not p.advanced), None)
    return ModelGrid(family.name, ((first.name, first.suggest),) if first else ())


class Card(QWidget):
    """It shows the parameters that are set, and under "More" all of them. A row is built when first seen."""

    def __init__(
        self, family: Family, change: Callable[[GridChange], None], fold: Callable[[], None]
    ) -> None:
        super().__init__()
        self.family, self._change = family, change
        self.fields: dict[str, ValuesField | Choice] = {}
        self._rows: dict[Parameter, QWidget] = {}
        self._grid, self._task, self._unfolded = ModelGrid(family.name), "", True
        self._stacked, self._images = ("", ""), False
        self.fold = IconButton("chevron-right", f"Settings of {family.title}", fold)
        title = caption(family.title)
        title.setProperty("tone", "ink")
        title.setProperty("role", "title")
        title.setToolTip(tooltip(family.summary))
        self.summary = ListLabel()
        self.more = link_button("More", self._show_rows, "Show all of this model's parameters.")
        self.more.setCheckable(True)
        self.more.setAccessibleName(f"More parameters of {family.title}")
        self.remove = IconButton("x", f"Remove {family.title}", lambda: change(lambda _: None))
        self.kind = Choice(lambda name: change(lambda _: suggested(FAMILIES[name])), tip=family.summary)
        self.as_typed = check_box("Type ranges as text", lambda _: self._show_rows(), SYNTAX)
        self.layers = NoteLabel(colour="muted", size="small")
        self.stack = link_button("", lambda: self._set(*self._stacked))
        heading = across(self.fold, title, self.summary, self.more, self.remove, gap=2, grows=self.summary)
        self._kind_row = _labelled("model", family.summary, self.kind.narrow())
        self._column = down(heading, self._kind_row, on=self, gap=3)
        self._slots = {parameter: QVBoxLayout() for parameter in parameters_of(family)}
        for parameter, slot in self._slots.items():
            self._column.addLayout(slot)
            if parameter.kind == "layers":
                slot.addWidget(self.layers)
                slot.addWidget(self.stack)
        self._column.addWidget(self.as_typed)

    def show_grid(
        self,
        grid: ModelGrid,
        task: str | None,
        images: bool,
        families: list[Family],
        removable: bool,
        unfolded: bool | None,
    ) -> None:
        """`unfolded` is None for a card that cannot be folded to one line."""
        self._grid, self._task, self._unfolded = grid, task or "", unfolded is not False
        self._images = images
        self.kind.offer((family.name, family.title) for family in dict.fromkeys([*families, self.family]))
        self.kind.show_value(self.family.name)
        self.remove.setVisible(removable and self._unfolded)
        self.fold.setVisible(unfolded is not None)
        self.fold.show_icon("chevron-down" if unfolded else "chevron-right", self.fold.accessibleName())
        self._show_rows()

    def _show_rows(self) -> None:
        given, more = dict(self._grid.settings), self._unfolded and self.more.isChecked()
        labels = {parameter.name: parameter.label for parameter in self._slots}
        swept_first = sorted(given.items(), key=lambda setting: not ("," in setting[1] or ".." in setting[1]))
        settings = [f"{labels.get(name, name)} {in_words(text)}" for name, text in swept_first]
        self.summary.say([] if self._unfolded else settings)
        self.more.setVisible(self._unfolded)
        self.more.setText("Less" if more else "More")
        self._kind_row.setVisible(more)
        self.as_typed.setVisible(more)
        usual = given or dict(suggested(self.family).settings)
        for parameter in self._slots:
            suits = parameter.task in (None, self._task) and (self._images or parameter.name != "view")
            applies = suits or parameter.name in given
            seen = self._unfolded and applies and (more or parameter.name in usual)
            if seen:
                self._show_value(parameter, given.get(parameter.name, ""))
            if parameter in self._rows:
                self._rows[parameter].setVisible(seen)
            if parameter.kind == "layers":
                self._explain_layers(parameter, given.get(parameter.name, ""), seen)

    def _show_value(self, parameter: Parameter, text: str) -> None:
        if parameter not in self._rows:
            edit = partial(self._set, parameter.name)
            is_choice = parameter.kind == "choice"
            new = Choice(edit, tip=parameter.help).narrow() if is_choice else ValuesField(parameter, edit)
            self.fields[parameter.name] = new
            self._rows[parameter] = _labelled(parameter.label, parameter.help, new)
            self._slots[parameter].insertWidget(0, self._rows[parameter])
        field = self.fields[parameter.name]
        if isinstance(field, ValuesField):
            field.show_value(text, self.as_typed.isChecked())
            return
        text = text or str(parameter.default)
        options = {choice: choice for choice in (*parameter.choices, text)}
        field.offer((options | {",".join(parameter.choices): "try each"}).items())
        field.show_value(text)

    def _explain_layers(self, parameter: Parameter, text: str, seen: bool) -> None:
        """A comma lists networks to try, but many expect `10,10` to be two layers."""
        meaning, stacked = layers_in_words(parameter, text) if seen else ("", "")
        self.layers.say(meaning and f"{meaning}. Join layers with x, as in 64x32.")
        self._stacked = (parameter.name, stacked)
        self.stack.setText(f"Make it one network, {stacked}")
        self.stack.setVisible(bool(stacked))

    def _set(self, name: str, text: str) -> None:
        self._change(lambda grid: grid.with_setting(name, text))


def _labelled(text: str, tip: str, field: QWidget) -> QWidget:
    label = caption(text)
    label.setToolTip(tooltip(tip))
    label.setWordWrap(True)
    label.setMinimumWidth(1)
    label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    label.setAlignment(Qt.AlignmentFlag.AlignVCenter)
    field.setAccessibleName(text)
    layout = across(label, field, on=(row := QWidget()), gap=SMALL_GAP)
    layout.setStretch(0, 2)
    layout.setStretch(1, 3)
    return row
