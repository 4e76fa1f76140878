"""What every family in the registry promises, for every task that it serves."""

import dataclasses
import math
from dataclasses import replace

import numpy as np
import pytest

from mdlgui.engine.base.errors import Cancelled
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.base.storable import STORABLE
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import Experiment, ModelGrid
from mdlgui.engine.fitting.accumulator import ScoreAccumulator
from mdlgui.engine.fitting.cross_validation import Job, PlainCrossValidator, cross_validator_for
from mdlgui.engine.fitting.family import Failure, Shape, Training
from mdlgui.engine.fitting.pipeline import Pipeline, fit_grid, output_blocks, outputs_of
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import Study
from mdlgui.engine.schemes import plan_splits
from mdlgui.engine.schemes.scheme import Rows
from mdlgui.engine.scores import score_for

every_case = pytest.mark.parametrize(
    ("family", "task"),
    [pytest.param(f, task, id=f"{f.name}-{task}") for f in FAMILIES.values() for task in f.tasks],
)
every_family = pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)

# Values that keep the suite quick. The first stands in for the parameter's default.
SMALL = {"epochs": "12,5", "rounds": "8,3", "hidden": "8,6x4", "degree": "2,1", "bases": "5,3"}
SMALL |= {"trees": "8,3", "shrinkage": "0.1,0.5"}
# Iterative solvers start from the path's previous answer, and agree only as far as they converge.
TOLERANCE = 2e-3
REFUSED = [("regression", {"ties": "scikit-learn"})]
REFUSED += [(task, {"view": "strokes"}) for task in ("regression", "classification")]  # it needs images


def make_data(task, rows=48, seed=0):
    """The first input matters most, the second a little and the third not at all."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3))
    signal = 2 * x[:, 0] + 0.7 * x[:, 1] + 0.7 * random.normal(size=rows)
    x = x * [1, 20, 0.1] + [0, 100, -3]
    classes = ("a", "b", "c") if task == "classification" else ()
    y = signal.argsort().argsort() * 3 // rows if classes else signal + 5
    return Dataset(x, y, tuple(map(Input, "uvw")), "t", np.arange(rows), classes)


def with_column(data, values, levels=()):
    inputs = (*data.inputs, Input(f"extra {len(data.inputs)}", levels))
    return replace(data, x=np.column_stack([data.x, values]), inputs=inputs)


def with_category_and_gaps(data):
    """Level 'rare' has one row and 'unused' none."""
    level = np.arange(data.rows) % 2.0
    level[7] = 2
    data = with_column(data, level, ("even", "odd", "rare", "unused"))
    data.x[[1, 5, 11], [0, 3, 1]] = np.nan
    return data


def base_params(family):
    return {
        p.name: p.parse(SMALL[p.name])[0] if p.name in SMALL else p.default for p in parameters_of(family)
    }


def other_values(parameter):
    if parameter.name in SMALL:
        return parameter.parse(SMALL[parameter.name])[1:]
    values = parameter.choices or (parameter.parse(parameter.suggest) if parameter.suggest else ())
    return values if parameter.choices else values[len(values) // 2 :][:1]


def varied_grid(family, task):
    """The base candidate, then each parameter changed in turn."""
    base = base_params(family)
    changes = [{p.name: v} for p in family.parameters for v in other_values(p) if v != base[p.name]]
    return [base, *(base | change for change in changes if (task, change) not in REFUSED)]


def path_outputs(family, grid, data, queries, **options):
    fits = fit_grid(family, grid, data, "standard", **options)
    assert [fit.reason for fit in fits if isinstance(fit, Failure)] == []
    return np.concatenate(
        [part for _, part in output_blocks(family, fits, queries, len(data.classes))], axis=1
    )


def assert_learned(family, data):
    """The base candidate beats the mean, or the commonest class, on its own training rows."""
    outputs = path_outputs(family, [base_params(family)], data, data.x)[0]
    if data.classes:
        assert (outputs.argmax(axis=1) == data.y).sum() > np.bincount(data.y).max()
    else:
        assert np.mean(np.square(outputs - data.y)) < data.y.var()


@every_family
def test_declarations_are_complete_and_their_suggestions_parse(family):
    assert family.tasks and family.title != family.name and family.summary.endswith(".")
    names = [parameter.name for parameter in parameters_of(family)]
    assert len(set(names)) == len(names)
    for parameter in parameters_of(family):
        assert 0 < len(parameter.label) <= 20 and parameter.help.endswith(".")
        assert parameter.parse(str(parameter.default)) == (parameter.default,)
        if parameter.kind != "choice":
            assert len(parameter.parse(parameter.suggest)) > 1, parameter.name


@every_case
def test_outputs_have_the_promised_shape_and_agree_with_each_models_own(family, task):
    data, queries, grid = make_data(task), make_data(task, 9, seed=1).x, varied_grid(family, task)
    outputs = path_outputs(family, grid, data, queries)
    assert outputs.shape == (len(grid), 9, *([3] if data.classes else []))
    assert np.isfinite(outputs).all()
    if data.classes and family.probabilistic:
        assert (outputs >= 0).all()
        np.testing.assert_allclose(outputs.sum(axis=2), 1, atol=1e-5)
    for fit, together in zip(fit_grid(family, grid, data, "standard"), outputs, strict=True):
        alone = fit.model.outputs(fit.preparation.transform(queries))
        np.testing.assert_allclose(alone, together, rtol=1e-5, atol=1e-5)


@every_case
def test_a_seed_gives_the_same_models_whatever_is_watched_or_shown(family, task):
    data, other, grid = make_data(task), make_data(task, 9, seed=1), varied_grid(family, task)
    shown = []
    first = path_outputs(family, grid, data, other.x, seed=3)
    second = path_outputs(family, grid, data, other.x, seed=3, watch=other, show=lambda *s: shown.append(s))
    np.testing.assert_array_equal(first, second)
    for position, fit in shown[:5]:
        assert outputs_of(family, fit, other.x, len(data.classes)).shape == first[position].shape


@every_case
def test_inputs_are_not_modified(family, task):
    data, grid = make_data(task), varied_grid(family, task)
    x = (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)
    x.flags.writeable = data.y.flags.writeable = False  # so that any write raises
    training = Training(x, data.y, len(data.classes), watch=(x, data.y))
    family.outputs(family.fit_path(training, grid), x, SILENT)
    assert grid == varied_grid(family, task)


@every_case
def test_a_path_equals_separate_fits(family, task):
    data, queries, grid = make_data(task), make_data(task, 20, seed=1).x, varied_grid(family, task)
    for params, together in zip(grid, path_outputs(family, grid, data, queries), strict=True):
        alone = path_outputs(family, [params], data, queries)[0]
        np.testing.assert_allclose(together, alone, rtol=TOLERANCE, atol=TOLERANCE, err_msg=str(params))


def through(validator, job):
    accumulator = ScoreAccumulator(job, len(job.grid))
    for scored in validator.split_scores(SILENT):
        accumulator.add(scored)
    assert accumulator.done == job.plan.count
    return accumulator


@every_case
def test_a_shortcut_equals_the_plain_loop(family, task):
    plain_data = make_data(task, 21)
    situations = [
        (plain_data, "kfold:4", "standard", None),
        (plain_data, "holdout:0.3", "minmax", None),
        (plain_data, "loo", "none", "r2" if task == "regression" else "macro-f"),
        (with_category_and_gaps(plain_data), "kfold:3", "standard", None),
    ]
    for data, cv, scale, score in situations:
        plan = plan_splits(Experiment(cv=cv), Rows(data.y, data.classes))
        for params in varied_grid(family, task):  # one at a time, as some parameters rule a shortcut out
            job = Job(family, [params], data, plan, score_for(score, task), scale, keep_outputs=True)
            if isinstance(shortcut := cross_validator_for(job), PlainCrossValidator):
                continue
            fast, slow = through(shortcut, job), through(PlainCrossValidator(job), job)
            close = {"rtol": TOLERANCE, "atol": 1e-4, "err_msg": f"{cv}, {scale}, {params}"}
            assert fast.failures.keys() == slow.failures.keys() == set()
            np.testing.assert_allclose(fast.outputs()[0], slow.outputs()[0], **close)
            np.testing.assert_allclose(fast.scores().validation, slow.scores().validation, **close)
            if not fast.notes:  # a note owns up to a training score that is measured another way
                np.testing.assert_allclose(fast.scores().train, slow.scores().train, **close)
            refits = (validator.refit(SILENT)[0] for validator in (shortcut, PlainCrossValidator(job)))
            np.testing.assert_allclose(
                *(outputs_of(family, f, data.x, len(data.classes)) for f in refits), **close
            )


class StopAfter:
    """An Event that is set once it has been looked at so many times."""

    def __init__(self, looks):
        self.looks, self.seen = looks, 0

    def is_set(self):
        self.seen += 1
        return self.seen > self.looks


@every_case
def test_fitting_reports_progress_and_can_be_cancelled_at_any_point(family, task, monkeypatch):
    monkeypatch.setattr("mdlgui.engine.base.stoppable.POLL_SECONDS", 60)  # so that only the work looks
    data, grid = make_data(task), varied_grid(family, task)
    x = (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)
    training = Training(x, data.y, len(data.classes))
    whole, fractions = StopAfter(math.inf), []
    family.fit_path(replace(training, monitor=Monitor(whole, lambda share, _: fractions.append(share))), grid)
    assert whole.seen > 0
    assert all(0 <= share <= 1 + 1e-9 for share in fractions)
    for looks in {0, whole.seen // 2, whole.seen - 1}:
        with pytest.raises(Cancelled):
            family.fit_path(replace(training, monitor=Monitor(StopAfter(looks))), grid)


@pytest.mark.parametrize("absent", [0, 1, 2])
@pytest.mark.parametrize("name", [name for name, f in FAMILIES.items() if "classification" in f.tasks])
def test_an_absent_class_is_never_predicted(name, absent):
    family, data, task = FAMILIES[name], make_data("classification"), "classification"
    queries = np.vstack([data.x, 30 * data.x, -30 * data.x])
    outputs = path_outputs(
        family, varied_grid(family, task), data.take(np.flatnonzero(data.y != absent)), queries
    )
    assert not np.isnan(outputs).any()
    assert (outputs.argmax(axis=2) != absent).all()


@every_case
def test_training_rows_with_a_single_target_value_give_that_value(family, task):
    data = replace(make_data(task), y=np.full(48, 1 if task == "classification" else 1.0))
    outputs = path_outputs(family, [base_params(family)], data, data.x)[0]
    if data.classes:
        assert (outputs.argmax(axis=1) == 1).all()
    else:  # a few epochs leave some of the random start
        np.testing.assert_allclose(outputs, 1, atol=0.6 if family.iterative else 1e-9)


@every_case
def test_one_or_two_training_rows_give_a_model_or_a_reason(family, task):
    data = make_data(task)
    for rows in ([0], [data.y.argmin(), data.y.argmax()]):
        for fit in fit_grid(family, varied_grid(family, task), data.take(np.array(rows)), "standard"):
            if isinstance(fit, Failure):
                assert fit.reason.endswith(".")
            else:
                assert not np.isnan(outputs_of(family, fit, data.x, len(data.classes))).any()


@every_case
def test_constant_and_duplicate_columns_do_no_harm(family, task):
    data = make_data(task)
    data = with_column(with_column(data, np.full(data.rows, 0.1)), data.x[:, 0])
    assert np.isfinite(path_outputs(family, varied_grid(family, task), data, data.x)).all()
    assert_learned(family, data)


@every_case
def test_categories_and_gaps_are_handled(family, task):
    data = with_category_and_gaps(make_data(task))
    queries = np.array([[np.nan] * 4, [0, 100, -3, -1], [0, 100, -3, 3]])  # unlisted and unseen levels too
    assert np.isfinite(path_outputs(family, varied_grid(family, task), data, queries)).all()
    assert_learned(family, data)


@every_case
def test_keep_equals_a_fit_to_the_best_inputs(family, task):
    data, base = make_data(task), base_params(family)
    best = replace(data, x=data.x[:, :1], inputs=data.inputs[:1])
    grid = [base | {"keep": 1, "rank": rank} for rank in ("anova", "mutual-information", "forward")]
    *kept, whole = path_outputs(family, [*grid, base | {"keep": 9}], data, data.x)
    for outputs in kept:
        np.testing.assert_allclose(
            outputs, path_outputs(family, [base], best, best.x)[0], rtol=1e-5, atol=1e-5
        )
    np.testing.assert_array_equal(whole, path_outputs(family, [base], data, data.x)[0])


@pytest.mark.parametrize("name", [name for name, f in FAMILIES.items() if "classification" in f.tasks])
def test_images_are_learned_in_single_precision(name):
    data = make_data("classification")
    pixels = np.column_stack([data.x.argsort(axis=0).argsort(axis=0) * 5, np.zeros(data.rows)])
    inputs = tuple(map(Input, "pqrs"))
    assert_learned(
        FAMILIES[name], replace(data, x=pixels.astype(np.uint8), inputs=inputs, image_shape=(2, 2))
    )


def rebuilt(value):
    """A copy made of nothing but what a project file can hold."""
    if dataclasses.is_dataclass(value):
        assert type(value) in STORABLE.values() and value.__dataclass_params__.frozen, type(value)
        return type(value)(**{f.name: rebuilt(getattr(value, f.name)) for f in dataclasses.fields(value)})
    if isinstance(value, np.ndarray):
        assert value.dtype.kind in "biuf"
        return value.copy()
    if type(value) is tuple:
        return tuple(map(rebuilt, value))
    if type(value) is dict:
        assert all(type(key) in (str, int) for key in value)
        return {key: rebuilt(item) for key, item in value.items()}
    assert value is None or isinstance(value, bool | int | float | str), type(value)
    return value


@every_case
def test_models_hold_only_storable_values(family, task):
    data = with_category_and_gaps(make_data(task))
    for fit in fit_grid(family, varied_grid(family, task), data, "standard", watch=data):
        outputs = [outputs_of(family, each, data.x, len(data.classes)) for each in (fit, rebuilt(fit))]
        np.testing.assert_allclose(*outputs, rtol=1e-6, atol=1e-6)


@every_case
def test_a_whole_run_scores_every_candidate(family, task):
    settings = {p.name: SMALL[p.name] for p in family.parameters if p.name in SMALL}
    experiment = Experiment(models=(ModelGrid.of(family.name, **settings),), cv="kfold:3", criteria=("cv",))
    results = evaluate(Study.of(experiment, make_data(task)))
    assert np.isfinite(results.scores.validation).all() and np.isfinite(results.scores.train).all()
    assert all(isinstance(fit, Pipeline) for fit in results.fits)
    if family.iterative:
        history = results.records[0].first_split.model.history
        assert len(history.train) == len(history.validation) > 0


@every_case
def test_the_forecast_grows_with_the_data(family, task):
    classes, grid = 3 * (task == "classification"), varied_grid(family, task)
    small, large = (family.cost(Shape(rows, 3, classes), grid, 5) for rows in (50, 500_000))
    assert 0 < small.seconds < large.seconds < math.inf
    assert 0 < small.peak_bytes < large.peak_bytes < math.inf
