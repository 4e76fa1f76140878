"""Panel 1: where the data comes from, and what to predict from what."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

from mdlgui.engine.data.generators import GENERATORS, MAX_ORDER, MAX_ROWS
from mdlgui.engine.experiment import DataRef
from mdlgui.engine.schemes import MAX_SEED
from mdlgui.files.builtin import PREFIX, TITLES, builtin_name
from mdlgui.gui.dialogs import DATA_FILES, ask_to_open
from mdlgui.gui.panels.inputs_picker import InputsPicker
from mdlgui.gui.panels.panel import Panel
from mdlgui.gui.preparation import Setup
from mdlgui.gui.session import Session
from mdlgui.gui.widgets.fields import Choice, Number, link_button, row_of, styled
from mdlgui.gui.widgets.text import Note, caption

SCALES = (("standard", "standardise"), ("minmax", "min-max"), ("none", "none"), ("pixels", "divide by 255"))
GAPS = ((None, "auto"), ("drop", "leave the rows out"), ("impute", "impute"))
TEST_SHARES = (0.1, 0.2, 0.25, 0.3, 0.5)


class DataPanel(Panel):
    topic = "data"

    def __init__(self, session: Session) -> None:
        super().__init__(1, "Data", session)
        apply = session.apply
        self.source = Choice(
            self._choose_source, tip="Built-in data. A file can also be dropped here."
        ).narrow()
        self.size_note = Note(colour="muted")
        self.rows = Number(
            partial(self._generate, "rows"), 2, MAX_ROWS, "N: how many rows to generate.", step=5
        )
        self.noise = Number(
            partial(self._generate, "noise"), 0, 1e6, "The noise's standard deviation.", 3, 0.05
        )
        self.seed = Number(partial(self._generate, "seed"), 0, MAX_SEED, "Another seed draws another sample.")
        self.order = Number(partial(self._generate, "order"), 0, MAX_ORDER, "The true polynomial's degree.")
        self.target = Choice(self._choose_target, tip="The column to predict.").narrow()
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
            ("from", self.inputs),
            ("task", self.task),
            ("scaling", self.scale),
            ("missing", self.missing),
            ("test set", self.test),
            ("rows used", self.subsample),
        ):
            self.add_row(label, field)
        self.body.addWidget(self.restore)
        self.footer.addWidget(self.new_sample)
        self.add_footer(self.size_note)
        self.refresh()

    def show_setup(self, setup: Setup) -> None:
        settled, table, ref = setup.settled, setup.table, setup.chosen.data
        name = builtin_name(ref)
        own = [] if name else [(ref.source, PurePath(ref.source).name)]
        self.source.offer([*own, *((PREFIX + key, title) for key, title in TITLES.items())])
        self.source.show_value(PREFIX + name if name else ref.source)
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
        self.target.show_value(settled.target)
        self.inputs.show_inputs([name for name in names if name != settled.target], settled.features or ())
        chosen = setup.chosen
        self.show_under_more(self.target, in_use=generator is None or chosen.target is not None)
        self.show_under_more(self.inputs, in_use=generator is None or chosen.features is not None)
        self.show_under_more(self.task)
        self.show_under_more(self.scale, in_use=chosen.scale is not None)
        self.show_under_more(self.missing)
        self.show_under_more(self.test, in_use=bool(chosen.test or chosen.test_share))
        self.show_under_more(self.subsample, in_use=bool(chosen.subsample))
        self.task.show_value(settled.task)
        self.scale.show_value(settled.scale)
        self.missing.show_value(settled.missing)
        self.subsample.show_value(settled.subsample or 0)
        self._show_test(setup)
        self.restore.setVisible(bool(settled.edits))
        rows = setup.study.data.rows if setup.study else table.rows if table else 0
        used = f"{rows:,} of {table.rows:,}" if table and rows < table.rows else f"{rows:,}"
        self.size_note.say("" if generator else ", ".join(filter(None, (f"{used} rows", settled.task))))

    def _show_test(self, setup: Setup) -> None:
        settled = setup.settled
        options: list[tuple[object, str]] = [(0.0, "its own" if setup.table and setup.table.test else "none")]
        current: object = settled.test_share
        if settled.test is not None:
            options.append((current := settled.test, PurePath(settled.test.source).name))
        elif settled.split_column:
            options.append((current := "column", f"marked by {settled.split_column}"))
        shares = sorted({*TEST_SHARES, settled.test_share} - {0.0})
        self.test.offer([*options, *((s, f"put {s:.0%} aside") for s in shares), ("file", "another file…")])
        self.test.show_value(current)

    def _choose_source(self, source: str) -> None:
        if source.startswith(PREFIX):
            self.session.open(DataRef(source), "if cheap")

    def _generate(self, field: str, value: float) -> None:
        ref = self.session.experiment.data
        options = replace(ref.generator, **{field: value})  # type: ignore[arg-type]
        self.session.apply(data=replace(ref, generator=options), edits=())

    def _draw_again(self) -> None:
        self._generate("seed", (self.session.experiment.data.generator.seed + 1) % MAX_SEED)

    def _choose_target(self, name: str) -> None:
        """If the user's only input becomes the target, the inputs are guessed afresh."""
        features = tuple(other for other in self.session.experiment.features or () if other != name)
        self.session.apply(target=name, features=features or None, task=None)

    def _choose_test(self, choice: object) -> None:
        if isinstance(choice, float):
            self.session.apply(test=None, test_share=choice, split_column="")
        elif choice == "file" and (path := ask_to_open(self, "Open a test set", DATA_FILES)):
            self.session.apply(test=DataRef(str(path), self.session.experiment.data.reading), test_share=0.0)
        else:
            self.refresh()
