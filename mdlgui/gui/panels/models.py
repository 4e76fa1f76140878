"""Panel 2: the models to try."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeAlias

from PySide6.QtWidgets import QMenu, QToolButton, QVBoxLayout, QWidget

from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.models import FAMILIES, family_named
from mdlgui.engine.run.auto import AUTO, EFFORT, is_auto, plan_behind
from mdlgui.gui.panels.model_card import Card, suggested
from mdlgui.gui.panels.panel import Panel
from mdlgui.gui.running.preparation import Setup
from mdlgui.gui.session import Session
from mdlgui.gui.theme import SMALL_GAP
from mdlgui.gui.widgets.fields import Choice, link_button
from mdlgui.gui.widgets.layouts import across
from mdlgui.gui.widgets.text import tooltip

MOST_UNFOLDED = 3  # more models get one line each, so that all three panels stay in view

Grids: TypeAlias = tuple[ModelGrid, ...]


def _apart(models: Grids | None) -> tuple[Grids, Grids]:
    """`auto`, and the ordinary grids."""
    grids = models or ()
    return tuple(filter(is_auto, grids)), tuple(grid for grid in grids if not is_auto(grid))


def variant_of(grid: ModelGrid) -> ModelGrid:
    """A copy to start a second grid of a family from. That of a ridge sweep is a lasso sweep."""
    settings, family = dict(grid.settings), family_named(grid.family)
    lasso = next((p for p in family.parameters if p.name == "l1"), None)
    if lasso is None or "l1" in settings or not any(mark in settings.get("l2", "") for mark in (",", "..")):
        return grid
    return grid.with_setting("l2", "").with_setting("l1", lasso.suggest)


class ModelsPanel(Panel):
    topic = "models"

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(2, "Models", session, parent)
        self.cards: list[Card] = []
        self._open: int | None = None  # among many models, the one whose fields are seen
        self._column = QVBoxLayout()
        self.add_menu = QMenu(self)
        self.add_menu.setToolTipsVisible(True)
        for family in FAMILIES.values():
            action = self.add_menu.addAction(family.title, partial(self._add, family))
            action.setObjectName(f"add {family.name}")
            action.setToolTip(tooltip(family.summary))
        self.add = link_button("+ Add a model", lambda: None)
        self.add.setMenu(self.add_menu)
        self.add.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.which = Choice(self._try).narrow()
        self.edit = link_button(
            "Edit the plan",
            lambda: session.apply(models=session.models),
            "Turn the plan into rows that you can change.",
        )
        self.effort = Choice(self._set_effort, ((name, name) for name in EFFORT.choices), EFFORT.help)
        self.try_all = link_button(
            "Try all",
            lambda: session.apply(models=(ModelGrid(AUTO),)),
            "Compare every suitable kind of model.",
        )
        self.add_row("try", self.which)
        self.add_row(EFFORT.label, self.effort)
        self.body.addLayout(self._column)
        self.footer.addLayout(across(self.add, None, self.edit, self.try_all))
        session.words_due.connect(self._follow_drag)
        self.refresh()

    def _follow_drag(self) -> None:
        """Of all that the panels show, a drag changes only a model's values before it ends."""
        if self.session.dragging:
            self.refresh()

    def show_setup(self, setup: Setup) -> None:
        auto, grids = _apart(setup.chosen.models)
        grids, task = grids if auto else setup.resolved.models or (), setup.resolved.task
        families = [family for family in FAMILIES.values() if task in (None, *family.tasks)]
        for action, family in zip(self.add_menu.actions(), FAMILIES.values(), strict=True):
            action.setVisible(family in families)
        self._show_plan(setup, families)
        while len(self.cards) > len(grids):
            self._discard(self.cards.pop())
        images = setup.table is not None and setup.table.image_shape is not None
        many = len(grids) > MOST_UNFOLDED
        self._column.setSpacing(0 if many else SMALL_GAP)
        for position, grid in enumerate(grids):
            family, old = (
                family_named(grid.family),
                self.cards[position] if position < len(self.cards) else None,
            )
            if old is None or old.family is not family:
                card = Card(family, partial(self._change, position, family), partial(self._fold, position))
                self.cards[position : position + 1] = [card]
                self._column.insertWidget(position, card)
                if old is not None:
                    if old.kind.hasFocus():
                        card.more.setFocus()
                    self._discard(old)
            unfolded = position == self._open if many else None
            self.cards[position].show_grid(grid, task, images, families, len(auto) + len(grids) > 1, unfolded)

    def _show_plan(self, setup: Setup, families: list[Family]) -> None:
        auto, _ = _apart(setup.chosen.models)
        for row in (self.which, self.effort):
            self.show_row(row, bool(auto))
        self.try_all.setVisible(not auto)
        plan = plan_behind(setup.resolved)
        titles = list(dict.fromkeys(family_named(grid.family).title for grid in plan.grids)) if plan else []
        self.edit.setVisible(bool(auto and titles))
        if auto:
            self.which.offer([(AUTO, "every kind"), *((family.name, family.title) for family in families)])
            self.which.show_value(AUTO)
            self.which.setToolTip(tooltip(f"{', '.join(titles)}\nOr choose one kind, with its own defaults."))
            self.effort.show_value(dict(auto[0].settings).get(EFFORT.name, "quick").lower())

    def _try(self, name: str) -> None:
        """One model with nothing left of the plan: neither its settings nor its choice of splits."""
        self.session.start(replace(self.session.experiment, models=(ModelGrid(name),)), "if cheap")

    def _set_effort(self, effort: str) -> None:
        _, own = _apart(self.session.experiment.models)
        self.session.apply(models=(ModelGrid.of(AUTO, effort=effort), *own))

    def _rows(self) -> tuple[Grids, Grids]:
        """`auto` if it is in use, and the grids that have a card."""
        return _apart(self.session.experiment.models) if self.session.automatic else ((), self.session.models)

    def _fold(self, position: int) -> None:
        self._open = None if position == self._open else position
        self.refresh()

    def _discard(self, card: Card) -> None:
        self._column.removeWidget(card)
        card.hide()
        card.deleteLater()

    def _add(self, family: Family) -> None:
        auto, grids = self._rows()
        twins = [grid for grid in grids if family_named(grid.family) is family]
        self._open = len(grids)
        self.session.apply(models=(*auto, *grids, variant_of(twins[-1]) if twins else suggested(family)))

    def _change(self, position: int, family: Family, change: Callable[[ModelGrid], ModelGrid | None]) -> None:
        auto, own = self._rows()
        grids: list[ModelGrid | None] = list(own)
        if position < len(grids) and (grid := grids[position]) and family_named(grid.family) is family:
            grids[position] = change(grid)
            self.session.apply(models=(*auto, *filter(None, grids)) or None)
