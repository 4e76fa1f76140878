"""Panel 2: the models, each with a form that is generated from its family's parameters."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QFrame, QLabel, QMenu, QPushButton, QToolButton, QVBoxLayout, QWidget

from mdlgui.engine.base.parameters import Parameter, value_text
from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.models import FAMILIES, family_named
from mdlgui.gui.panels.panel import Panel
from mdlgui.gui.preparation import Setup
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import Choice, Entry, compact_form, row_of, small_button
from mdlgui.gui.widgets.text import tooltip

SYNTAX = "One value (3), a list (1,3,5), a range (1..10) or log-spaced values (1e-6..10:20)."


def suggested(family: Family) -> ModelGrid:
    """A sweep of the parameter that matters most."""
    first = next((p for p in family.parameters if p.suggest and not p.advanced), None)
    return ModelGrid(family.name, ((first.name, first.suggest),) if first else ())


def variant_of(grid: ModelGrid) -> ModelGrid:
    """A copy to start a second grid of a family from. That of a ridge sweep is a lasso sweep."""
    settings, family = dict(grid.settings), family_named(grid.family)
    lasso = next((p for p in family.parameters if p.name == "l1"), None)
    if lasso is None or "l1" in settings or not any(mark in settings.get("l2", "") for mark in (",", "..")):
        return grid
    return grid.with_setting("l2", "").with_setting("l1", lasso.suggest)


class Card(QFrame):
    """One model's form. `change` receives a function from the present grid to the new one, or to None."""

    def __init__(
        self, family: Family, change: Callable[[Callable[[ModelGrid], ModelGrid | None]], None]
    ) -> None:
        super().__init__()
        self.family, self._change = family, change
        self._grid = ModelGrid(family.name)
        self.kind = Choice(
            lambda name: change(lambda _: suggested(FAMILIES[name])), tip=family.summary
        ).narrow()
        self.more = small_button("More", self._show_rows, "Show all of this model's parameters.")
        self.more.setCheckable(True)
        self.remove = small_button("✕", lambda: change(lambda _: None), "Remove this model.")
        self.form = compact_form(self)
        self.form.addRow(row_of(self.kind, self.more, self.remove))
        self.fields: dict[str, Entry | Choice] = {}
        self._rows: dict[Parameter, QWidget] = {}
        for parameter in parameters_of(family):
            self._rows[parameter] = self._field(parameter)
            label = QLabel(parameter.label)
            label.setToolTip(tooltip(parameter.help))
            self.fields[parameter.name].setAccessibleName(parameter.label)
            self.form.addRow(label, self._rows[parameter])

    def _field(self, parameter: Parameter) -> QWidget:
        name, edit = parameter.name, partial(self._set, parameter.name)
        if parameter.kind == "choice":
            self.fields[name] = Choice(edit, tip=parameter.help).narrow()
            return self.fields[name]
        self.fields[name] = Entry(edit, f"{parameter.help}\n{SYNTAX}", value_text(parameter.default))
        if not parameter.suggest:
            return self.fields[name]
        sweep = small_button("Sweep", partial(edit, parameter.suggest), f"Try {parameter.suggest}.")
        return row_of(self.fields[name], sweep)

    def _set(self, name: str, text: str) -> None:
        self._change(lambda grid: grid.with_setting(name, text))

    def show_grid(self, grid: ModelGrid, families: list[Family], removable: bool) -> None:
        self._grid, settings = grid, dict(grid.settings)
        self.kind.offer((family.name, family.title) for family in dict.fromkeys([*families, self.family]))
        self.kind.show_value(self.family.name)
        self.remove.setVisible(removable)
        for parameter in self._rows:
            field, text = self.fields[parameter.name], settings.get(parameter.name, "")
            if isinstance(field, Choice):
                text = text or str(parameter.default)
                options = {choice: choice for choice in (*parameter.choices, text)}
                field.offer((options | {",".join(parameter.choices): "try each"}).items())
            field.show_value(text)
        self._show_rows()

    def tab_stops(self) -> list[QWidget]:
        kinds = Choice | Entry | QToolButton
        return [widget for widget in self.findChildren(QWidget) if isinstance(widget, kinds)]

    def _show_rows(self) -> None:
        given = dict(self._grid.settings)
        for parameter, row in self._rows.items():
            self.form.setRowVisible(
                row, self.more.isChecked() or not parameter.advanced or parameter.name in given
            )


class ModelsPanel(Panel):
    topic = "models"

    def __init__(self, session: Session) -> None:
        super().__init__("2  Models", session)
        self.cards: list[Card] = []
        self._column = QVBoxLayout()
        self._column.setSpacing(10)
        self.add_menu = QMenu(self)
        self.add_menu.setToolTipsVisible(True)
        for family in FAMILIES.values():
            action = self.add_menu.addAction(family.title, partial(self._add, family))
            action.setObjectName(f"add {family.name}")
            action.setToolTip(tooltip(family.summary))
        self.add = QPushButton("Add a model")
        self.add.setMenu(self.add_menu)
        self.body.addLayout(self._column)
        self.body.addWidget(self.add)
        self.refresh()

    def show_setup(self, setup: Setup) -> None:
        grids = setup.settled.models or ()
        families = [family for family in FAMILIES.values() if setup.settled.task in (None, *family.tasks)]
        for action, family in zip(self.add_menu.actions(), FAMILIES.values(), strict=True):
            action.setVisible(family in families)
        while len(self.cards) > len(grids):
            self._discard(self.cards.pop())
        for place, grid in enumerate(grids):
            family, old = family_named(grid.family), self.cards[place] if place < len(self.cards) else None
            if old is None or old.family is not family:
                card = Card(family, partial(self._change, place, family))
                self.cards[place : place + 1] = [card]
                self._column.insertWidget(place, card)
                if old is not None:
                    if old.kind.hasFocus():
                        card.kind.setFocus()
                    self._discard(old)
                self._chain_tabs()
            self.cards[place].show_grid(grid, families, len(grids) > 1)

    def _discard(self, card: Card) -> None:
        self._column.removeWidget(card)
        card.hide()
        card.deleteLater()

    def _chain_tabs(self) -> None:
        """New widgets join the end of the window's Tab order; move the cards to before the Add button."""
        stops = [stop for card in self.cards for stop in card.tab_stops()]
        for first, second in pairwise([self.add, *stops, self.add]):
            QWidget.setTabOrder(first, second)

    def _add(self, family: Family) -> None:
        grids = self.session.models
        twins = [grid for grid in grids if family_named(grid.family) is family]
        self.session.apply(models=(*grids, variant_of(twins[-1]) if twins else suggested(family)))

    def _change(self, place: int, family: Family, change: Callable[[ModelGrid], ModelGrid | None]) -> None:
        grids: list[ModelGrid | None] = list(self.session.models)
        if place < len(grids) and (grid := grids[place]) and family_named(grid.family) is family:
            grids[place] = change(grid)
            self.session.apply(models=tuple(filter(None, grids)) or None)
