"""Panel 3: how candidates are validated and scored."""

from PySide6.QtWidgets import QWidget

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.formatting import plural
from mdlgui.engine.data.rows.grouping import IDENTICAL_ROWS
from mdlgui.engine.schemes import MAX_SEED, MAX_SPLITS, SCHEMES, parse_scheme
from mdlgui.engine.schemes.bootstrap import Bootstrap
from mdlgui.engine.schemes.forward import Forward
from mdlgui.engine.schemes.given import Given
from mdlgui.engine.schemes.scheme import Scheme
from mdlgui.engine.scores import SCORES
from mdlgui.gui.panels.panel import Panel
from mdlgui.gui.running.preparation import Setup
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import Choice, Number, check_box, row_of
from mdlgui.gui.widgets.text import NoteLabel, tooltip


class ValidationPanel(Panel):
    topic = "validation"

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(3, "Validation", session, parent)
        apply = session.apply
        self._current: tuple[Scheme, float] | None = None
        self.scheme = Choice(self._choose_scheme).narrow()
        self.count = Number(self._resize, 1, 1e7)
        self.share = Number(self._resize, 0.001, 0.999, decimals=3, step=0.05)
        self.seed = Number(
            lambda seed: apply(seed=seed),
            0,
            MAX_SEED,
            "The same seed gives scikit-learn's splits (random_state).",
        )
        self.shuffle = check_box(
            "shuffle", lambda on: apply(shuffle=on), "Off: split the rows in file order."
        )
        self.score = Choice(lambda name: apply(score=name)).narrow()
        self.repeats = Number(
            lambda count: apply(repeats=count), 1, 10_000, "Repeat the scheme with fresh shuffles."
        )
        self.sample = Number(
            lambda count: apply(sample_splits=count or None),
            *(0, MAX_SPLITS, "Use a seeded random sample of the splits.", 0, 100, "all"),
        )
        self.nested = Number(
            lambda folds: apply(nested=folds if folds > 1 else None),
            1,
            1000,
            "Repeat the whole selection inside so many outer folds, for an honest final score.",
            lowest="off",
        )
        self.groups = Choice(
            self._choose_groups,
            tip="Rows that share a value, such as one patient's, stay on one side of every split.",
        ).narrow()
        self.order_by = Choice(
            lambda name: apply(order_by=name, cv=session.setup.resolved.cv),
            tip="What tells earlier rows from later ones.",
        ).narrow()
        self.as_is = check_box(
            "Use it as it is",
            lambda on: apply(as_is=on),
            "Mend nothing, to get a plain notebook's numbers. The checks are still reported.",
        )
        self.cost = NoteLabel(colour="muted")
        self.cost.setToolTip(tooltip("Fits = candidates × splits + the winner's fit to all rows."))
        self._seeding = row_of(self.seed, self.shuffle)
        self.add_row("scheme", self.scheme)
        self._count_label = self.add_row("folds", self.count)
        for label, field in (
            ("held out", self.share),
            ("time order", self.order_by),
            ("score", self.score),
            ("groups", self.groups),
            ("seed", self._seeding),
            ("repeats", self.repeats),
            ("splits used", self.sample),
            ("nested folds", self.nested),
            ("data", self.as_is),
        ):
            self.add_row(label, field)
        self.add_footer(self.cost)
        self.refresh()

    def show_setup(self, setup: Setup) -> None:
        resolved = setup.resolved
        try:
            self._current = parse_scheme(resolved.cv) if resolved.cv else None
        except InputError:
            self._current = None
        scheme, size = self._current or (None, 0)
        given = {Given.name: Given()} if resolved.splits else {}
        self.scheme.offer(
            (name, other.title)
            for name, other in (SCHEMES | given).items()
            if other is scheme or not other.stratified or resolved.task != "regression"
        )
        self.scheme.show_value(scheme and scheme.name)
        self.scheme.setToolTip(tooltip(scheme.summary if scheme else ""))
        kind, exhaustive = (scheme.size_kind, scheme.exhaustive) if scheme else (None, False)
        if scheme is not None and kind is not None:
            (self.count if kind == "count" else self.share).show_value(size)
            self._count_label.setText(scheme.size_label)
        self.seed.show_value(resolved.seed)
        self.shuffle.setChecked(resolved.shuffle)
        self.shuffle.setVisible(not exhaustive)
        self.score.offer((name, score.title) for name, score in SCORES.items() if score.task == resolved.task)
        self.score.show_value(resolved.score)
        self.score.setToolTip(tooltip(SCORES[resolved.score].formula if resolved.score in SCORES else ""))
        self.repeats.show_value(resolved.repeats)
        self.sample.show_value(resolved.sample_splits or 0)
        self.nested.show_value(resolved.nested or 1)
        self.show_row(self.scheme, True)
        self.show_row(self.score, True)
        self.show_row(self.count, kind == "count")
        self.show_row(self.share, kind == "share")
        self.show_under_more(self._seeding, in_use=resolved.seed != 0 or not resolved.shuffle)
        self.show_under_more(self.repeats, not exhaustive, in_use=resolved.repeats > 1)
        self.show_under_more(
            self.sample,
            scheme is not None and scheme.takes_every_subset,
            in_use=resolved.sample_splits is not None,
        )
        self.show_under_more(self.nested, in_use=resolved.nested is not None)
        self.as_is.setChecked(resolved.as_is)
        self.show_under_more(self.as_is, in_use=resolved.as_is)
        self._show_columns(setup, forward=isinstance(scheme, Forward))
        study = setup.study
        self.cost.say(
            f"{_counted(study.plan.count, 'split')}, {_counted(study.plain_fits, 'fit')}" if study else " "
        )

    def _show_columns(self, setup: Setup, forward: bool) -> None:
        resolved, table = setup.resolved, setup.prepared
        columns = table.columns if table is not None and table.pixels is None else ()
        names = [(column.name, column.name) for column in columns if column.name != resolved.target]
        self.groups.offer([(None, "none"), (IDENTICAL_ROWS, IDENTICAL_ROWS), *names])
        self.groups.show_value(resolved.groups)
        self.order_by.offer([(None, "as in the file"), *names])
        self.order_by.show_value(resolved.order_by)
        self.show_under_more(self.groups, in_use=resolved.groups is not None)
        self.show_row(self.order_by, forward or resolved.order_by is not None)

    def _choose_groups(self, name: str | None) -> None:
        """To choose none is a choice too, which no mend may overrule."""
        declined = dict.fromkeys(
            (*self.session.experiment.declined, *(() if name else ("groups", "duplicates")))
        )
        self.session.apply(groups=name, declined=tuple(declined))

    def _choose_scheme(self, name: str) -> None:
        scheme, _ = parse_scheme(name)
        old, size = self._current or (scheme, scheme.default_size)
        alike = (old.size_kind, old.size_label, old.exhaustive) == (
            scheme.size_kind,
            scheme.size_label,
            False,
        )
        size = size if alike and not scheme.exhaustive else scheme.default_size
        experiment = self.session.experiment
        self.session.apply(
            cv=f"{name}:{size:g}" if scheme.size_kind else name,
            sample_splits=None,
            order_by=self.session.setup.resolved.order_by if isinstance(scheme, Forward) else None,
            shuffle=experiment.shuffle or isinstance(scheme, Bootstrap),
        )

    def _resize(self, size: float) -> None:
        if self._current is not None:
            self.session.apply(cv=f"{self._current[0].name}:{size}")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{plural(count)}"
