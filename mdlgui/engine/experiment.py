"""The Experiment: everything the user has chosen, as one frozen value.

It is the undo entry, the heart of a project, a lesson's preset and what the command line parses to.
A field left at None is guessed from the data; `study.prepare` fills the guesses in.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import NOT_STORED, storable

Task: TypeAlias = Literal["regression", "classification"]
Scale: TypeAlias = Literal["none", "standard", "minmax", "pixels"]

# Among equally good separators the first wins: a comma may be a decimal mark, a tab is never anything else.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
DATE_ORDERS = ("day first", "month first", "year first")


@storable("read-options")
@dataclass(frozen=True)
class ReadOptions:
    """Overrides of the reader's guesses. `kinds` pairs column names with the kind to read them as.

    A second file takes over from the training data `notations`, one for each column, and `usual_encoding`,
    which is tried after Unicode. In a file to predict `every_row` counts, and none is taken for a footer.

    Two options give stored work the reading that it was made with. With `literal`, Orange's headings are
    rows and a merged cell is one cell. In the columns of `whole_percents`, 80% is 80 and not 0.8.
    """

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    sheet: str | None = None
    transpose: bool = False
    missing_marks: tuple[str, ...] = ()
    not_missing: tuple[str, ...] = ()
    kinds: tuple[tuple[str, str], ...] = ()
    date_order: str | None = None
    notations: tuple[tuple[str, str], ...] = ()
    usual_encoding: str = "cp1252"
    every_row: bool = False
    literal: bool = False
    whole_percents: tuple[str, ...] = ()


@storable("generator-options")
@dataclass(frozen=True)
class GeneratorOptions:
    """Settings of generated data; None is the generator's own default."""

    rows: int | None = None
    noise: float | None = None
    seed: int = 0
    order: int = 3


@storable("data-ref")
@dataclass(frozen=True)
class DataRef:
    """Where a table comes from: a path, `builtin:NAME`, or the `pasted` cells under any name.

    A path that came out of a project was not `picked` by this user, and is never read: whoever wrote the
    project could name a private file, and get its contents back in the hand-in.
    """

    source: str = "builtin:sine"
    reading: ReadOptions = field(default_factory=ReadOptions)
    generator: GeneratorOptions = field(default_factory=GeneratorOptions)
    pasted: str | None = field(default=None, repr=False)
    picked: bool = field(default=True, compare=False, repr=False, metadata=NOT_STORED)


@storable("point-edit")
@dataclass(frozen=True)
class PointEdit:
    """A row changed on the plot. A row past the table's end is new; no `cells` means deleted."""

    row: int
    cells: tuple[tuple[str, float], ...] = ()


@storable("model-grid")
@dataclass(frozen=True)
class ModelGrid:
    """A family and, per parameter, its values as typed: ("degree", "1..10")."""

    family: str
    settings: tuple[tuple[str, str], ...] = ()

    @staticmethod
    def of(family: str, **settings: str) -> "ModelGrid":
        return ModelGrid(family, tuple(settings.items()))

    def with_setting(self, name: str, text: str) -> "ModelGrid":
        """Empty text returns the parameter to its default."""
        settings = dict(self.settings) | {name: text.strip()}
        return ModelGrid(self.family, tuple(item for item in settings.items() if item[1]))


@storable("auto-plan")
@dataclass(frozen=True)
class AutoPlan:
    """What `auto` decided for a `problem`: its grids, its scheme, and what it left out and why."""

    problem: str
    grids: tuple[ModelGrid, ...]
    cv: str
    left_out: tuple[str, ...] = ()


@storable("listed-splits")
@dataclass(frozen=True, eq=False)
class ListedSplits:
    """Splits of a table of so many `rows`, from a scikit-learn splitter.

    `indices` holds the first split's training rows, then its validation rows, then the second's, and so on;
    `ends` says where each part ends. An empty training part stands for all the other rows.
    """

    title: str
    rows: int
    indices: Array
    ends: Array


@storable("experiment")
@dataclass(frozen=True)
class Experiment:
    data: DataRef = field(default_factory=DataRef)
    edits: tuple[PointEdit, ...] = ()
    target: str | None = None  # a column, or a comparison such as "Sales>8"
    positive: str | None = None  # the class that precision and recall are about
    class_names: tuple[str, ...] = ()  # one for each class in order, or entries such as "5=Sandal"
    features: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    screen_inputs: bool = True  # guessed inputs leave out constants, and identifiers known by their values
    task: Task | None = None
    scale: Scale | None = None
    missing: Literal["drop", "impute"] | None = None
    missing_codes: tuple[tuple[str, float], ...] = ()  # a column, and a number that there means "missing"
    subsample: int | None = None

    test: DataRef | None = None
    split_column: str | None = None  # marks the training rows; "" for no such column
    test_share: float = 0.0  # put aside before the selection
    test_rows: str | None = None  # a comparison such as "Year>=2005", or row numbers such as "1..1000"

    models: tuple[ModelGrid, ...] | None = None
    # It is followed for as long as the problem stays the same, so a stored project reruns alike.
    auto_plan: AutoPlan | None = field(default=None, compare=False, repr=False)

    cv: str | None = None
    splits: ListedSplits | None = None  # those of cv="given"
    groups: str | None = None  # a column whose equal values stay together, or "identical rows"
    order_by: str | None = None  # the column that gives the time order; None for the rows' own order
    seed: int = 0
    repeats: int = 1
    shuffle: bool = True
    sample_splits: int | None = None  # a random sample of an exhaustive scheme's splits
    score: str | None = None
    nested: int | None = None

    criteria: tuple[str, ...] | None = None  # None: all that are cheap
    prior: tuple[float, float] | None = None  # the evidence's α and β
    bits_per_weight: float = 8.0  # the textbook code's B
    textbook_form: Literal["count", "l1", "l2"] = "count"
    textbook_ridge: bool = False
    asymptotic_prior: bool = False
