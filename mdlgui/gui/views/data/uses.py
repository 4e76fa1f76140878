"""Changing how a column is used: the menu beside its name, and the edits of the Experiment behind it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from mdlgui.engine.data.dataset import labels_of
from mdlgui.engine.data.generators import GENERATORS
from mdlgui.engine.data.preparing.forms import AS_READ, CODE, use_of
from mdlgui.engine.data.table import Column, Kind
from mdlgui.engine.experiment import Experiment
from mdlgui.files.builtin import builtin_name
from mdlgui.gui.running.preparation import without_column
from mdlgui.gui.session import Session
from mdlgui.gui.views.data.editors import FormulaDialog, OrderDialog

KIND_WORDS: dict[Kind, str] = {"numeric": "number", "categorical": "category", "text": "text", "date": "date"}
MOST_ORDERED_LEVELS = 100


def kind_word(column: Column, resolved: Experiment) -> str:
    """What the column is to the models, if it is an input."""
    use = dict(resolved.forms).get(column.name)
    if column.order:
        return "ordered"
    if use == CODE or (column.coded and use in ("pooled", AS_READ)):
        return "category"
    return "text" if use == "text" else KIND_WORDS[column.kind]


def use_word(column: Column, resolved: Experiment) -> str:
    if column.name == resolved.target:
        return "target"
    if column.name == resolved.split_column:
        return "test rows"
    if column.name not in (resolved.features or ()):
        return "left out"
    return "formula" if column.formula else kind_word(column, resolved)


class ColumnUses:
    """Each method is one undo step. `reread` reads the file again, with a column as another kind."""

    def __init__(self, parent: QWidget, session: Session, reread: Callable[[str, Kind], None]) -> None:
        self._parent, self.session, self._reread = parent, session, reread

    def menu(self, column: Column) -> QMenu:
        resolved, menu = self.session.setup.resolved, QMenu(self._parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        name, use, kind = column.name, use_word(column, resolved), kind_word(column, resolved)
        is_input = name in (resolved.features or ())

        def offer(text: str, choose: Callable[[], object], checked: bool, enabled: bool = True) -> None:
            action = menu.addAction(text, choose)
            action.setCheckable(True)
            action.setChecked(checked)
            action.setEnabled(enabled)

        offer("input", partial(self.use, name), is_input, use != "target")
        offer("left out", partial(self.leave_out, name), use == "left out", use != "target")
        offer("target", partial(self.session.predict, name), use == "target")
        offer("marks the test rows", partial(self.split_by, name), use == "test rows", use != "target")
        table = self.session.setup.table
        if table is not None and table.pixels is None:
            menu.addSeparator()
            from_file = not column.formula and builtin_name(self.session.experiment.data) not in GENERATORS
            for wanted, word in KIND_WORDS.items():
                possible = from_file or (use != "target" and self._use_for(column, wanted) is not None)
                offer(word, partial(self.take_as, column, wanted), word == kind, possible)
            few = (
                use != "target"
                and column.kind != "date"
                and 1 < len(labels_of(column)[1]) <= MOST_ORDERED_LEVELS
            )
            offer("ordered…", partial(self.order, column), kind == "ordered", few)
        if column.formula:
            menu.addSeparator()
            menu.addAction("Edit the formula…", partial(self.edit_formula, name))
            menu.addAction("Remove the column", partial(self.remove, name))
        return menu

    def use(self, name: str, **changes: Any) -> None:
        """The other inputs stay guesses, unless this one would not be guessed."""
        chosen, resolved = self.session.experiment, self.session.setup.resolved
        if name in chosen.ignore and chosen.features is None:
            changes["ignore"] = tuple(other for other in chosen.ignore if other != name)
        elif name not in (resolved.features or ()):
            wanted, table = {name, *(resolved.features or ())}, self.session.setup.prepared
            changes |= {
                "features": tuple(c.name for c in (table.columns if table else ()) if c.name in wanted)
            }
            changes |= {"target": resolved.target, "ignore": ()}
            changes["forms"] = tuple((dict(resolved.forms) | dict(changes.get("forms", ()))).items())
            changes |= {"split_column": ""} if name == resolved.split_column else {}
            changes |= {field: None for field in ("groups", "counts") if name == getattr(resolved, field)}
        self.session.apply(**changes)

    def leave_out(self, name: str) -> None:
        chosen, resolved = self.session.experiment, self.session.setup.resolved
        if name == resolved.split_column:
            self.session.apply(split_column="")
        elif chosen.features is None:
            self.session.apply(target=resolved.target, ignore=tuple(dict.fromkeys((*chosen.ignore, name))))
        else:
            self.session.apply(features=tuple(other for other in resolved.features or () if other != name))

    def split_by(self, name: str) -> None:
        features = tuple(other for other in self.session.experiment.features or () if other != name)
        ignore = tuple(other for other in self.session.experiment.ignore if other != name)
        no_other_test = {"test": None, "test_share": 0.0, "test_rows": None}
        self.session.apply(split_column=name, features=features or None, ignore=ignore, **no_other_test)

    @staticmethod
    def _use_for(column: Column, kind: Kind) -> str | None:
        """None if its cells must be read again to become that kind."""
        if column.coded:
            return {"text": "text", "categorical": use_of(replace(column, kind="categorical", order=()))}.get(
                kind
            )
        if column.kind == "date":
            return {"date": "date", "numeric": AS_READ}.get(kind)
        return {"numeric": AS_READ, "categorical": CODE}.get(kind)

    def take_as(self, column: Column, kind: Kind) -> None:
        chosen, name = self.session.experiment, column.name
        use = self._use_for(column, kind)
        if use is None or name == self.session.setup.resolved.target:
            self._reread(name, kind)
            return
        unordered = tuple(pair for pair in chosen.levels if pair[0] != name)
        self.use(name, forms=tuple((dict(chosen.forms) | {name: use}).items()), levels=unordered)

    def order(self, column: Column) -> None:
        def done(order: tuple[str, ...], names: list[str]) -> None:
            orders = dict(self.session.experiment.levels) | dict.fromkeys(names, order)
            self.use(column.name, levels=tuple(orders.items()))

        if (table := self.session.setup.prepared) is not None:
            OrderDialog(self._parent, table, column, done).open()

    def edit_formula(self, name: str = "") -> None:
        """Of a new column, if there is no name. A formula may read the columns before its own."""
        if (table := self.session.setup.prepared) is not None:
            earlier = replace(
                table, columns=tuple(takewhile(lambda column: column.name != name, table.columns))
            )
            formula = dict(self.session.experiment.columns).get(name, "")
            FormulaDialog(self._parent, earlier, name, formula, self._set_formula).open()

    def _set_formula(self, name: str, formula: str) -> None:
        chosen = self.session.experiment
        features = chosen.features
        if features is not None and name not in dict(chosen.columns):
            features = (*features, name)
        self.session.apply(columns=tuple((dict(chosen.columns) | {name: formula}).items()), features=features)

    def remove(self, name: str) -> None:
        if (table := self.session.setup.prepared) is not None:
            self.session.start(without_column(self.session.experiment, table, name), "if cheap")

    def edit_filter(self) -> None:
        def done(_: str, formula: str) -> None:
            self.session.apply(where=formula or None)

        if (table := self.session.setup.prepared) is not None:
            FormulaDialog(self._parent, table, None, self.session.experiment.where or "", done).open()
