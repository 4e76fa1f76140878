"""One candidate as a scikit-learn pipeline, in source form."""

from collections.abc import Callable
from dataclasses import dataclass

from mdlgui.engine.base.parameters import Params
from mdlgui.engine.steps import target_step_for
from mdlgui.engine.steps.components import Components
from mdlgui.engine.steps.expansions.dates import DateParts
from mdlgui.engine.steps.expansions.pooling import Pooling
from mdlgui.engine.steps.expansions.words import Words
from mdlgui.engine.steps.impute import Impute
from mdlgui.engine.steps.log_target import LogTarget
from mdlgui.engine.steps.mark_gaps import MarkGaps
from mdlgui.engine.steps.one_hot import OneHotEncoding
from mdlgui.engine.steps.reach import Reach
from mdlgui.engine.steps.scale import Rescale
from mdlgui.engine.steps.select import KeepColumns
from mdlgui.files.script.source import enclosed, literal

TRANSLATED_STEPS = (
    MarkGaps,
    Words,
    DateParts,
    Pooling,
    Impute,
    Reach,
    Rescale,
    OneHotEncoding,
    KeepColumns,
    Components,
    LogTarget,
)
SCALERS = {
    "none": (),
    "standard": ("StandardScaler()",),
    "minmax": ("MinMaxScaler()",),
    "pixels": ("FunctionTransformer(lambda x: x / 255)",),
}


@dataclass(frozen=True)
class Setting:
    """What all the candidates of a run have in common. `rows` is the size of a training part."""

    classes: int
    inputs: int
    columns: int  # after one-hot encoding
    images: bool
    categories: bool
    gaps: bool
    scale: str
    seed: int
    rows: int
    forms: tuple[tuple[str, str], ...] = ()  # by name: the marked inputs, texts, dates and pooled ones
    tiny_class: bool = False  # a small table, whose splits may train on a handful of rows of a class


@dataclass(frozen=True)
class CandidateSource:
    """A candidate's parameters: by value, and in `text` as the loop variable or the literal to write."""

    params: Params
    text: dict[str, str]
    setting: Setting

    @property
    def kind(self) -> str:
        return "Classifier" if self.setting.classes else "Regressor"

    def given(self, **keywords: str) -> list[str]:
        """'keyword=value' for each named parameter that is neither 0 nor None."""
        return [f"{keyword}={self.text[name]}" for keyword, name in keywords.items() if self.params[name]]


@dataclass(frozen=True)
class Translation:
    """No `steps` means that scikit-learn has no such model.

    `scaling` takes the place of the run's scaler, and `curves` then expand each number. `remark` says
    why the scores may differ from ours. `for_category` is a model of one category, for naive Bayes.
    An `ordered` model depends on the order of its columns.
    """

    steps: tuple[str, ...] = ()
    remark: str = ""
    scaling: tuple[str, ...] | None = None
    curves: tuple[str, ...] = ()
    for_category: str = ""
    ordered: bool = False


Translator = Callable[[CandidateSource], Translation]


def call(name: str, *arguments: str) -> str:
    return enclosed(f"{name}(", arguments, ")", 24)


def chained(*steps: str) -> str:
    return call("make_pipeline", *steps) if len(steps) > 1 else steps[0] if steps else '"passthrough"'


def model_source(choice: CandidateSource, pipeline: Translation) -> str:
    """The whole candidate, with its steps."""
    source = _after_input_steps(choice, pipeline)
    if isinstance(target_step_for(choice.params), LogTarget):
        return call("TransformedTargetRegressor", source, "func=np.log", "inverse_func=np.exp")
    return source


def _after_input_steps(choice: CandidateSource, pipeline: Translation) -> str:
    """The model: imputing, scaling, one-hot encoding, the choice of inputs and PCA come first."""
    setting = choice.setting
    early, late = _selection(choice)
    early = [*_expansions(setting), *early]
    if choice.params["components"]:  # what the model asks for is then done to the components
        pipeline = Translation(
            (_components(choice), *(pipeline.scaling or ()), *pipeline.curves, *pipeline.steps)
        )
    scaling = SCALERS[setting.scale] if pipeline.scaling is None else pipeline.scaling
    numbers = (
        *(["SimpleImputer(keep_empty_features=True)"] if setting.gaps else []),
        *([call("WithinReach", choice.text["reach"])] if choice.params["reach"] is not None else []),
        *scaling,
        *late,
        *pipeline.curves,
    )
    categories = (*(["CommonestLevel()"] if setting.gaps else []), "one_hot()")
    if not setting.categories:
        return chained(*early, *numbers, *pipeline.steps)
    if pipeline.for_category:
        parts = chained(*numbers, *pipeline.steps), chained(*categories, pipeline.for_category)
        return chained(*early, call("MixedNaiveBayes", *parts))
    by_kind = "ByKindInOrder" if pipeline.ordered else "by_kind"
    return chained(*early, call(by_kind, chained(*numbers), chained(*categories)), *pipeline.steps)


def _expansions(setting: Setting) -> list[str]:
    """The steps that mark gaps, and replace texts, dates and large categories."""
    helpers = {
        "marked": "marked_gaps",
        "text": "CommonWords",
        "date": "PartsOfDates",
        "pooled": "CommonLevels",
    }
    names = {form: [literal(name) for name, own in setting.forms if own == form] for form in helpers}
    return [call(helpers[form], enclosed("[", listed, "]", 28)) for form, listed in names.items() if listed]


def _components(choice: CandidateSource) -> str:
    setting, count = choice.setting, choice.text["components"]
    certain = min(choice.params["keep"] or setting.inputs, setting.inputs, setting.rows - 2)
    if choice.params["components"] <= certain:
        return call("PCA", count, 'svd_solver="full"')
    return call("CappedPCA", count)


def _selection(choice: CandidateSource) -> tuple[list[str], list[str]]:
    """The step that keeps the best inputs: either before the preparation, or after the scaling."""
    setting, keep, rank = choice.setting, choice.text["keep"], choice.params["rank"]
    if choice.params["keep"] is None or choice.params["keep"] >= setting.inputs:
        return [], []
    task, classes = "classif" if setting.classes else "regression", f"classes={bool(setting.classes)}"
    information = "exact_mutual_info" if setting.tiny_class else f"mutual_info_{task}"
    if rank not in ("anova", "mutual-information") or setting.categories:
        ranking = {
            "anova": f"by_significance, {classes}",
            "mutual-information": f"by_information, estimate={information}, seed={setting.seed}",
            "forward": f"by_forward_selection, {classes}",
            "backward": f"by_backward_selection, {classes}, keep={keep}",
            "exhaustive": f"by_exhaustive_search, {classes}, keep={keep}",
        }[rank]
        return [call("KeepBest", f"partial({ranking})", keep)], []
    score = f"f_{task}" if rank == "anova" else f"partial({information}, random_state={setting.seed})"
    return [], [call("SelectKBest", score, f"k={keep}")]
