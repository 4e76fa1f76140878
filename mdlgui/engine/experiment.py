"""The Experiment: everything the user has chosen, as one frozen value.

It is the undo entry, the heart of a project, a lesson's preset and what the command line parses to.
A field left at None is guessed from the data; `study.prepare` fills the guesses in.
"""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.option import (
    FORMULA_BY_NAME,
    NAMES,
    NAMES_BY_COLUMN,
    NUMBER,
    NUMBER_BY_COLUMN,
    SWITCH,
    TEXT,
    TWO_NUMBERS,
    WHOLE,
    WORD,
    WORDS_IN_ANY_CASE,
    one_of,
    option,
    options_of,
)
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

    Three options give stored work the reading that it was made with. With `literal`, Orange's headings are
    rows and a merged cell is one cell. In the columns of `whole_percents`, 80% is 80 and not 0.8.
    With `words_as_written`, cells such as 185 bhp, 2h 50m and 20140502T000000 are words.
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
    words_as_written: bool = False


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
    """What `auto` decided for a `problem`: its grids, its scheme, and what it left out and why.

    `revision` 1 is a plan of release 1.1, which picks the best score and calibrates nothing.
    """

    problem: str
    grids: tuple[ModelGrid, ...]
    cv: str
    left_out: tuple[str, ...] = ()
    revision: int = 1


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


COLUMNS_AND_ROWS, VALIDATING, JUDGING = "columns and rows", "validation", "criteria"


def _one(name: str) -> list[str]:
    return [name]


@storable("experiment")
@dataclass(frozen=True)
class Experiment:
    """A field that is an `option` is declared here alone: see `base/option.py`."""

    data: DataRef = field(default_factory=DataRef)
    edits: tuple[PointEdit, ...] = ()
    columns: tuple[tuple[str, str], ...] = option(
        (),
        FORMULA_BY_NAME,
        COLUMNS_AND_ROWS,
        "NAME=FORMULA",
        "repeatable: a new column, as in 'Family = SibSp + Parch + 1'",
        flag="--column",
    )
    where: str | None = option(
        None, TEXT, COLUMNS_AND_ROWS, "CONDITION", "use only these rows, as in 'Area < 4000'"
    )
    levels: tuple[tuple[str, tuple[str, ...]], ...] = option(
        (),
        NAMES_BY_COLUMN,
        COLUMNS_AND_ROWS,
        "C=A,B",
        "repeatable: an ordered category, lowest first",
        columns=dict,
    )
    every_column: bool = False  # guessed inputs take in dates and texts, as they always do under auto
    forms: tuple[tuple[str, str], ...] = ()  # by input, its use (data/preparing/forms.py); others are guessed
    target: str | None = option(
        None,
        TEXT,
        COLUMNS_AND_ROWS,
        "C",
        "the column to predict, by name or 1-based number, or a comparison such as 'Sales>8'",
        columns=_one,
    )
    positive: str | None = option(
        None,
        TEXT,
        COLUMNS_AND_ROWS,
        "CLASS",
        "the class that precision and recall are about",
        label="Positive class",
    )
    class_names: tuple[str, ...] = option(
        (),
        NAMES,
        COLUMNS_AND_ROWS,
        "A,B",
        "names for numbered classes: one for each in order, some as in 5=Sandal, or fashion-mnist",
    )
    features: tuple[str, ...] | None = option(
        None, NAMES, COLUMNS_AND_ROWS, "A,B", "the input columns", columns=list
    )
    ignore: tuple[str, ...] = option(
        (), NAMES, COLUMNS_AND_ROWS, "A,B", "columns that are not inputs", columns=list
    )
    screen_inputs: bool = True  # guessed inputs leave out constants, and identifiers known by their values
    task: Task | None = option(None, one_of(*get_args(Task)), COLUMNS_AND_ROWS)
    scale: Scale | None = option(None, one_of(*get_args(Scale)), COLUMNS_AND_ROWS)
    missing: Literal["drop", "impute"] | None = option(
        None, one_of("drop", "impute"), COLUMNS_AND_ROWS, help="rows with missing inputs"
    )
    missing_codes: tuple[tuple[str, float], ...] = option(
        (),
        NUMBER_BY_COLUMN,
        COLUMNS_AND_ROWS,
        "C=NUMBER",
        "repeatable: in column C this number means missing",
        flag="--missing-code",
        label="Missing codes",
        columns=dict,
    )
    mark_gaps: tuple[str, ...] = option(
        (),
        NAMES,
        COLUMNS_AND_ROWS,
        "A,B",
        "inputs whose gaps the models are told of; in a category, blank is a level",
        label="Marked gaps",
        columns=list,
    )
    counts: str | None = option(
        None, TEXT, COLUMNS_AND_ROWS, "C", "each row stands for C cases", label="Counts", columns=_one
    )
    without_rows: tuple[str, ...] = option(
        (), NAMES, COLUMNS_AND_ROWS, "N,M", "leave out these rows, counted from 1", label="Rows left out"
    )
    declined: tuple[str, ...] = option(
        (),
        NAMES,
        COLUMNS_AND_ROWS,
        "KIND[:C]",
        "checks that are not to be mended, as in duplicates or leak:Today",
        flag="--decline",
    )
    as_is: bool = option(
        False, SWITCH, COLUMNS_AND_ROWS, help="mend nothing; the checks are still reported", label="As it is"
    )
    subsample: int | None = option(None, WHOLE, COLUMNS_AND_ROWS, "N", "use N random rows")

    test: DataRef | None = None
    split_column: str | None = option(
        None, TEXT, COLUMNS_AND_ROWS, "C", "the column that marks training rows; '' for none", columns=_one
    )
    test_share: float = option(0.0, NUMBER, VALIDATING, "F", "put this share aside as the test set")
    test_rows: str | None = option(
        None, TEXT, VALIDATING, "ROWS", "the test set, as in 'Year>=2005' or 1..1000", columns=_one
    )

    models: tuple[ModelGrid, ...] | None = None
    # It is followed for as long as the problem stays the same, so a stored project reruns alike.
    auto_plan: AutoPlan | None = field(default=None, compare=False, repr=False)

    cv: str | None = option(None, WORD, VALIDATING, "SCHEME", "{schemes}; as in kfold:10")
    folds_by_rarest: bool = False  # a guessed scheme has no more folds than the rarest class has rows
    ties_by_bits: bool = True  # of two equal scores, the better probabilities win
    splits: ListedSplits | None = None  # those of cv="given"
    groups: str | None = option(
        None,
        TEXT,
        COLUMNS_AND_ROWS,
        "C",
        "keep rows that share a value of C, or 'identical rows', on one side of every split",
        label="Groups",
        columns=_one,
    )
    order_by: str | None = option(
        None,
        TEXT,
        COLUMNS_AND_ROWS,
        "C",
        "the column that gives the time order of forward splits",
        label="Time order",
        columns=_one,
    )
    seed: int = option(0, WHOLE, VALIDATING, help="of the splits and of stochastic models (default 0)")
    repeats: int = option(1, WHOLE, VALIDATING, "R")
    shuffle: bool = option(True, SWITCH, VALIDATING, flag="--no-shuffle")
    sample_splits: int | None = option(
        None, WHOLE, VALIDATING, "N", "N random splits of an exhaustive scheme"
    )
    finish: tuple[str, ...] = option(
        (), NAMES, VALIDATING, "A,B", "kinds of model that auto must not stop early"
    )
    score: str | None = option(None, WORD, VALIDATING, help="{scores}")
    nested: int | None = option(
        None, WHOLE, VALIDATING, "K", "nested cross-validation with K outer folds", label="Outer folds"
    )

    criteria: tuple[str, ...] | None = option(
        None, WORDS_IN_ANY_CASE, JUDGING, "A,B", "from cv, {criteria} (default: all that are cheap)"
    )
    prior: tuple[float, float] | None = option(
        None, TWO_NUMBERS, JUDGING, "ALPHA,BETA", "fixed precisions for the evidence", label="Prior α and β"
    )
    bits_per_weight: float = option(
        8.0, NUMBER, JUDGING, "B", "of the textbook code (default 8)", label="Bits per weight"
    )
    textbook_form: Literal["count", "l1", "l2"] = option(
        "count", one_of("count", "l1", "l2"), JUDGING, help="M·B, B·|w|₁ or B·|w|₂²", label="Textbook form"
    )
    textbook_ridge: bool = option(False, SWITCH, JUDGING, help="add λ|w|² to its data part")
    asymptotic_prior: bool = option(False, SWITCH, JUDGING, help="add −log₂ p(w)")

    def may_mend(self, kind: str, column: str | None = None) -> bool:
        return not self.as_is and kind not in self.declined and f"{kind}:{column}" not in self.declined


# The kinds of check whose mends change the rows, the splits or the task, or drop a real input.
SERIOUS_MENDS = (
    "leak",
    "duplicates",
    "groups",
    "time-order",
    "totals",
    "counts",
    "count-target",
    "missing-code",
    "extreme",
    "telling-gaps",
)
OPTIONS = options_of(Experiment)
