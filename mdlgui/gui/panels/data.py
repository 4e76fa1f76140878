"""Panel 1: where the data comes from, and what to predict from what."""

import csv
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from PySide6.QtWidgets import QWidget

from mdlgui.engine.data.generators import GENERATORS, MAX_ORDER, MAX_ROWS
from mdlgui.engine.data.positive import positive_class
from mdlgui.engine.data.rows.comparisons import Condition
from mdlgui.engine.data.screening import TIME_WORDS, words_of
from mdlgui.engine.data.table import number_text
from mdlgui.engine.experiment import DataRef
from mdlgui.engine.schemes import MAX_SEED
from mdlgui.files.builtin import PREFIX, TITLES, builtin_name
from mdlgui.gui.dialogs import DATA_FILES, ask_to_open
from mdlgui.gui.panels.conditions import ConditionForm, condition_in, first_condition
from mdlgui.gui.panels.inputs_picker import InputsPicker
from mdlgui.gui.panels.panel import Panel
from mdlgui.gui.running.preparation import Setup
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import Choice, Entry, Number, link_button, row_of, styled
from mdlgui.gui.widgets.text import NoteLabel, caption, tooltip

SCALES = (("standard", "standardise"), ("minmax", "min-max"), ("none", "none"), ("pixels", "divide by 255"))
GAPS = ((None, "auto"), ("drop", "leave the rows out"), ("impute", "impute"))
TEST_SHARES = (0.1, 0.2, 0.25, 0.3, 0.5)


class DataPanel(Panel):
    topic = "data"

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(1, "Data", session, parent)
        apply = session.apply
        self.source = Choice(
            self._choose_source, tip="Built-in data. A file can also be dropped here."
        ).narrow()
        self.size_note = NoteLabel(colour="muted")
        self.rows = Number(
            partial(self._generate, "rows"), 2, MAX_ROWS, "N: how many rows to generate.", step=5
        )
        self.noise = Number(
            partial(self._generate, "noise"), 0, 1e6, "The noise's standard deviation.", 3, 0.05
        )
        self.seed = Number(partial(self._generate, "seed"), 0, MAX_SEED, "Another seed draws another sample.")
        self.order = Number(partial(self._generate, "order"), 0, MAX_ORDER, "The true polynomial's degree.")
        self.target = Choice(session.predict, tip="The column to predict.").narrow()
        self.comparison = ConditionForm(
            lambda condition: session.predict(str(condition or self.target.value)),
            "Predict whether a comparison holds: two classes, no and yes.",
            unset="its value",
        )
        self.positive = Choice(
            lambda name: apply(positive=name), tip="The class that precision and recall are about."
        ).narrow()
        self.class_names = Entry(
            self._name_classes,
            "Names to show for the classes: one for each in order, with commas between; some of them, as in "
            "5=Sandal; or the word fashion-mnist.",
        )
        self.inputs = styled(InputsPicker(lambda names: apply(features=names, ignore=())), "field")
        self.task = Choice(
            lambda task: apply(task=task),
            (("regression", "regression"), ("classification", "classification")),
            "Regression predicts a number; classification predicts a class.",
        ).narrow()
        self.scale = Choice(
            lambda scale: apply(scale=scale), SCALES, "Learned from the training rows of each split."
        ).narrow()
        self.missing = Choice(
            lambda policy: apply(missing=policy),
            GAPS,
            "Auto: leave the rows out if under 5% have a gap, else fill in the mean or commonest value.",
        ).narrow()
        self.test = Choice(self._choose_test, tip="Rows that play no part in the selection.").narrow()
        self.test_column = Choice(
            self._choose_test_column, tip="The column that picks the test rows."
        ).narrow()
        self.test_condition = ConditionForm(self._test_on, "The rows for which this holds are the test set.")
        self.test_numbers = Entry(self._test_on, "Row numbers, counted from 1, such as 1..100, 250.")
        self.codes = link_button("Forget the missing codes", partial(apply, missing_codes=()))
        self.subsample = Number(
            lambda rows: apply(subsample=rows or None), 0, 1e9, "Use so many random rows.", 0, 1000, "all"
        )
        self.restore = link_button("Undo all edits to the points", partial(apply, edits=()))
        self.new_sample = link_button("New sample", self._draw_again, "Draw other rows from the same source.")
        self.noise.setAccessibleName("noise")
        self._size = row_of(self.rows, caption("noise"), self.noise)
        for label, field in (
            ("source", self.source),
            ("rows", self._size),
            ("true degree", self.order),
            ("sample", self.seed),
            ("predict", self.target),
            ("whether", self.comparison),
            ("from", self.inputs),
            ("task", self.task),
            ("positive", self.positive),
            ("class names", self.class_names),
            ("scaling", self.scale),
            ("missing", self.missing),
            ("test set", self.test),
            ("where", self.test_column),
            ("is", self.test_condition),
            ("numbers", self.test_numbers),
            ("rows used", self.subsample),
        ):
            self.add_row(label, field)
        self.body.addWidget(self.restore)
        self.body.addWidget(self.codes)
        self.footer.addWidget(self.new_sample)
        self.add_footer(self.size_note)
        self.refresh()

    def show_setup(self, setup: Setup) -> None:
        resolved, table, ref = setup.resolved, setup.prepared, setup.chosen.data
        name = builtin_name(ref)
        own = [] if name else [(ref.source, PurePath(ref.source).name)]
        self.source.offer([*own, *((PREFIX + key, title) for key, title in TITLES.items())])
        self.source.show_value(PREFIX + name if name else ref.source)
        self.show_row(self.source, True)
        generator = GENERATORS.get(name or "")
        self.show_row(self._size, generator is not None)
        self.show_row(self.order, generator is not None and generator.has_order)
        self.show_under_more(self.seed, generator is not None)
        self.new_sample.setVisible(generator is not None)
        if generator is not None:
            options = ref.generator
            self.rows.show_value(generator.rows if options.rows is None else options.rows)
            self.noise.show_value(generator.noise if options.noise is None else options.noise)
            self.seed.show_value(options.seed)
            self.order.show_value(options.order)
        names = [column.name for column in table.columns] if table else []
        self.target.offer(zip(names, names, strict=True))
        condition = condition_in(resolved.target, table)
        target = condition.column if condition else resolved.target
        self.target.show_value(target)
        offered = [name for name in names if name not in (target, resolved.groups)]
        self.inputs.show_inputs(offered, resolved.features or ())
        column = table.by_name().get(target or "") if table else None
        if column is not None:
            self.comparison.show_condition(column, condition)
        self.show_under_more(self.comparison, column is not None, in_use=condition is not None)
        self._show_positive(setup)
        self._show_class_names(setup)
        chosen = setup.chosen
        self.show_under_more(self.target, in_use=generator is None or chosen.target is not None)
        self.show_under_more(self.inputs, in_use=generator is None or chosen.features is not None)
        self.show_under_more(self.task)
        self.show_under_more(self.scale, in_use=chosen.scale is not None)
        self.show_under_more(self.missing)
        self.show_under_more(self.test, in_use=bool(chosen.test or chosen.test_share or chosen.test_rows))
        self.show_under_more(self.subsample, in_use=bool(chosen.subsample))
        self.task.show_value(resolved.task)
        self.scale.show_value(resolved.scale)
        self.missing.show_value(resolved.missing)
        self.subsample.show_value(resolved.subsample or 0)
        self._show_test(setup)
        self.restore.setVisible(bool(resolved.edits))
        self.codes.setVisible(bool(resolved.missing_codes))
        codes = (
            f"In {name}, {number_text(code)} counts as missing." for name, code in resolved.missing_codes
        )
        self.codes.setToolTip(tooltip("\n".join(codes)))
        rows = setup.study.data.rows if setup.study else table.rows if table else 0
        used = f"{rows:,} of {table.rows:,}" if table and rows < table.rows else f"{rows:,}"
        self.size_note.say("" if generator else ", ".join(filter(None, (f"{used} rows", resolved.task))))

    def _show_positive(self, setup: Setup) -> None:
        data = setup.study.data if setup.study else None
        classes = data.file_classes if data else ()
        self.positive.offer([(None, "auto"), *zip(classes, data.classes if data else (), strict=True)])
        if data is not None and classes:
            self.positive.show_value(classes[positive_class(data, setup.resolved.positive)])
        chosen = setup.chosen.positive is not None
        self.show_under_more(self.positive, bool(classes) or chosen, in_use=chosen)

    def _show_class_names(self, setup: Setup) -> None:
        names, classes = setup.chosen.class_names, setup.study.data.file_classes if setup.study else ()
        self.class_names.show_value(", ".join(f'"{name}"' if "," in name else name for name in names))
        self.class_names.setPlaceholderText(", ".join(classes[:12]))
        self.show_under_more(self.class_names, bool(classes or names), in_use=bool(names))

    def _name_classes(self, text: str) -> None:
        entries = next(csv.reader([" ".join(text.split())], skipinitialspace=True), [])
        self.session.apply(class_names=tuple(filter(None, map(str.strip, entries))))

    def _show_test(self, setup: Setup) -> None:
        resolved = setup.resolved
        options: list[tuple[object, str]] = [
            (0.0, "its own" if setup.prepared and setup.prepared.test else "none")
        ]
        current: object = resolved.test_share
        if resolved.test is not None:
            options.append((current := resolved.test, PurePath(resolved.test.source).name))
        elif resolved.split_column:
            options.append((current := "column", f"marked by {resolved.split_column}"))
        condition = condition_in(resolved.test_rows, setup.prepared)
        if resolved.test_rows:
            current = "where" if condition else "numbered"
        shares = sorted({*TEST_SHARES, resolved.test_share} - {0.0})
        options += [(share, f"put {share:.0%} aside") for share in shares]
        self.test.offer(
            [
                *options,
                ("where", "the rows where…"),
                ("numbered", "the rows numbered…"),
                ("file", "another file…"),
            ]
        )
        self.test.show_value(current)
        if condition is not None and setup.prepared is not None:
            self.test_column.offer((name, name) for name in setup.prepared.by_name())
            self.test_column.show_value(condition.column)
            self.test_condition.show_condition(setup.prepared.column(condition.column), condition)
        self.test_numbers.show_value(resolved.test_rows or "")
        self.show_row(self.test_column, current == "where")
        self.show_row(self.test_condition, current == "where")
        self.show_row(self.test_numbers, current == "numbered")

    def _choose_source(self, source: str) -> None:
        if source.startswith(PREFIX):
            self.session.open(DataRef(source), "if cheap")

    def _generate(self, field: str, value: float) -> None:
        ref = self.session.experiment.data
        options = replace(ref.generator, **{field: value})  # type: ignore[arg-type]
        self.session.apply(data=replace(ref, generator=options), edits=())

    def _draw_again(self) -> None:
        self._generate("seed", (self.session.experiment.data.generator.seed + 1) % MAX_SEED)

    def _choose_test(self, choice: object) -> None:
        table = self.session.setup.prepared
        if isinstance(choice, float):
            self.session.apply(test=None, test_share=choice, split_column="", test_rows=None)
        elif choice == "numbered" and table is not None:
            self._test_on(f"{table.rows * 4 // 5 + 1}..{table.rows}")
        elif choice == "where" and table is not None:
            times = (
                c for c in table.columns if c.kind == "date" or TIME_WORDS.intersection(words_of(c.name))
            )
            self._choose_test_column(next(times, table.columns[0]).name)
        elif choice == "file" and (path := ask_to_open(self, "Open a test set", DATA_FILES)):
            # What the cells mean follows the training data, also when that is read in another way later.
            first = self.session.experiment.data.reading
            layout = replace(first, decimal=None, date_order=None, encoding=None, kinds=())
            self.session.open_test(DataRef(str(path), layout))
        else:
            self.refresh()

    def _choose_test_column(self, name: str) -> None:
        if (table := self.session.setup.prepared) is not None:
            self._test_on(first_condition(table.column(name), share_below=0.8))

    def _test_on(self, rows: Condition | str | None) -> None:
        self.session.apply(test=None, test_share=0.0, split_column="", test_rows=str(rows) if rows else None)
