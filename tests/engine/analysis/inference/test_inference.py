"""Standard errors and tests against the textbook's formulas, and what is said where they do not hold."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

from mdlgui.engine.analysis.inference.bands import mean_intervals
from mdlgui.engine.analysis.inference.coefficients import coefficient_table
from mdlgui.engine.analysis.inference.nested_tests import input_tests, sequential_tests
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import Dataset, Input
from mdlgui.engine.experiment import Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import Study

ROWS = 150


def sample(classes=0):
    random = np.random.default_rng(0)
    a, b, kind = random.normal(size=ROWS), random.normal(size=ROWS), random.integers(3, size=ROWS)
    y = a + 0.3 * a**2 + (kind == 2) + 1.5 * random.normal(size=ROWS)
    y = y.argsort().argsort() * classes // ROWS if classes else y
    x, inputs = (
        np.column_stack([50 + 9 * a, b / 20, kind]),
        (Input("a"), Input("b"), Input("kind", tuple("pqr"))),
    )
    return Dataset(x, y, inputs, "t", np.arange(ROWS), tuple("xyz"[:classes]))


def with_input(data, values, name="more"):
    return replace(data, x=np.column_stack([data.x, values]), inputs=(*data.inputs, Input(name)))


def run(data, model, scale="standard", **settings):
    experiment = Experiment(
        models=(ModelGrid.of(model, **settings),), cv="none", scale=scale, criteria=("cv",)
    )
    return evaluate(Study.of(experiment, data))


def book_design(x):
    return np.column_stack([np.ones(len(x)), x[:, :2], x[:, 2:3] == [1, 2]])


def least_squares(design, y):
    weights, (squares,), *_ = np.linalg.lstsq(design, y)
    return weights, squares / (len(y) - len(weights)) * np.linalg.inv(design.T @ design), squares


@pytest.mark.parametrize("scale", ["standard", "none", "minmax"])
def test_a_linear_table_is_in_the_files_units_with_a_reference_level(scale):
    data = sample()
    table = coefficient_table(run(data, "linear", scale), 0)
    weights, covariance, _ = least_squares(book_design(data.x), data.y)
    errors = np.sqrt(covariance.diagonal())
    assert table.terms == ["intercept", "a", "b", "kind = q", "kind = r"] and table.references == {
        3: "p",
        4: "p",
    }
    assert table.estimate[0] == pytest.approx(weights) and table.standard_error[0] == pytest.approx(errors)
    assert table.p[0] == pytest.approx(2 * stats.t.sf(np.abs(weights / errors), ROWS - 5), rel=1e-6, abs=0)
    assert table.high[0] == pytest.approx(weights + stats.t.ppf(0.975, ROWS - 5) * errors)
    assert table.notes == []


def test_a_polynomial_leaves_out_the_powers_of_a_level():
    data = sample()
    table, plane = coefficient_table(run(data, "polynomial", degree="2"), 0), book_design(data.x)
    design = np.column_stack([plane, plane[:, 1:2] * plane[:, 1:], plane[:, 2:3] * plane[:, 2:]])
    weights, covariance, _ = least_squares(design, data.y)
    known = np.isfinite(table.estimate[0])
    assert table.estimate[0, known] == pytest.approx(weights, rel=1e-6)
    assert table.standard_error[0, known] == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)


@pytest.mark.parametrize("classes", [2, 3])
def test_a_logistic_table_has_the_log_odds_against_the_first_class(classes):
    data = sample(classes)
    table, design = coefficient_table(run(data, "logistic"), 0), book_design(data.x)
    peer = LogisticRegression(C=np.inf, solver="newton-cg", tol=1e-10).fit(design[:, 1:], data.y)
    weights = np.column_stack([peer.intercept_, peer.coef_])
    assert table.estimate == pytest.approx(weights if classes == 2 else weights[1:] - weights[0], rel=1e-4)
    shares = peer.predict_proba(design[:, 1:])[:, 1:]
    information = sum(
        np.kron(np.diag(p) - np.outer(p, p), np.outer(x, x)) for p, x in zip(shares, design, strict=True)
    )
    assert table.standard_error.ravel() == pytest.approx(
        np.sqrt(np.linalg.inv(information).diagonal()), rel=1e-4
    )
    assert (table.baseline, table.outputs) == ("x", ["y", "z"][: classes - 1])


def test_a_repeated_input_has_no_numbers_and_a_nearly_repeated_one_a_warning():
    data = sample()
    plain = coefficient_table(run(data, "linear"), 0)
    table = coefficient_table(run(with_input(data, data.x[:, 0] - 3 * data.x[:, 1]), "linear"), 0)
    assert (
        table.p[0, :5] == pytest.approx(plain.p[0]) and np.isnan([table.estimate[0, 5], table.p[0, 5]]).all()
    )
    assert "already determine more" in table.notes[0]
    near = coefficient_table(run(with_input(data, data.x[:, 0] + np.sin(np.arange(ROWS))), "linear"), 0)
    assert "nearly determine a, more" in near.notes[0]


def test_separable_classes_have_no_p_values():
    data = sample(2)
    results = run(replace(data, y=(data.x[:, 0] > 50).astype(int)), "logistic")
    table = coefficient_table(results, 0)
    assert np.isnan([table.estimate, table.p]).all() and "separate the classes" in table.notes[0]
    with pytest.raises(InputError, match="separate"):
        input_tests(results, 0)


def test_a_level_with_one_class_loses_its_p_value_and_the_rest_keep_theirs():
    data = sample(2)
    certain = data.x[:, 2] == 2
    table = coefficient_table(run(replace(data, y=np.where(certain, 1, data.y)), "logistic"), 0)
    others = coefficient_table(run(data.take(np.flatnonzero(~certain)), "logistic"), 0)
    assert np.isnan(table.p[0, 4]) and "kind = r" in table.notes[0]
    assert table.p[0, :4] == pytest.approx(others.p[0], rel=1e-5)


def test_an_exact_fit_chosen_inputs_and_a_penalty_have_no_p_values():
    data = sample()
    exact = coefficient_table(run(replace(data, y=1 + 2 * data.x[:, 0]), "linear"), 0)
    assert exact.estimate[0, :2] == pytest.approx([1, 2]) and np.isnan(exact.p).all()
    chosen = coefficient_table(run(data, "linear", keep="1"), 0)
    assert np.isfinite(chosen.estimate).all() and np.isnan(chosen.p).all() and "flatter" in chosen.notes[0]
    with pytest.raises(InputError, match="penalty"):
        coefficient_table(run(data, "linear", l2="1"), 0)


def test_a_category_is_tested_as_a_whole():
    data = sample()
    results, design = run(data, "linear"), book_design(data.x)
    tests = {test.name: test for test in input_tests(results, 0)}
    whole, without = (least_squares(columns, data.y)[2] for columns in (design, design[:, :3]))
    statistic = (without - whole) / 2 / (whole / (ROWS - 5))
    assert (tests["kind"].statistic, tests["kind"].p) == pytest.approx(
        (statistic, stats.f.sf(statistic, 2, ROWS - 5))
    )
    assert tests["b"].p == pytest.approx(coefficient_table(results, 0).p[0, 2])
    assert tests["every input"].deviance == pytest.approx(ROWS * data.y.var())


def test_only_nested_fits_are_tested_against_each_other():
    tests = sequential_tests(run(sample(), "splines", knots="2..5", degree="1"), 1)
    assert [test.name for test in tests] == ["a constant", "knots 2", "knots 3", "knots 5"]
    noise = tests[3].deviance / (ROWS - tests[3].weights)
    assert tests[2].statistic == pytest.approx((tests[1].deviance - tests[2].deviance) / 2 / noise)


def test_the_band_is_the_textbooks_and_is_absent_where_no_row_settles_it():
    data = sample()
    _, covariance, squares = least_squares(book_design(data.x), data.y)
    at = book_design(queries := data.x[:4] * [1.2, 3, 1])
    variance, reach = np.einsum("ri,ij,rj->r", at, covariance, at), stats.t.ppf(0.975, ROWS - 5)
    for_mean, for_row = mean_intervals(run(data, "linear"), 0).half_widths(queries)
    assert for_mean == pytest.approx(reach * np.sqrt(variance))
    assert for_row == pytest.approx(reach * np.sqrt(variance + squares / (ROWS - 5)))

    gap = Dataset(
        np.array([[0.0], [1], [8], [9]]), np.array([1.0, 2, 4, 7]), (Input("x"),), "t", np.arange(4)
    )
    widths, _ = mean_intervals(run(gap, "splines", knots="4", degree="0"), 0).half_widths(
        np.array([[1.0], [5]])
    )
    assert np.isfinite(widths).tolist() == [True, False]


def test_a_picked_degree_has_no_p_values_but_the_chain_of_degrees_is_still_tested():
    experiment = Experiment(
        models=(ModelGrid.of("polynomial", degree="1..3"),), cv="kfold:5", criteria=("cv",)
    )
    results = evaluate(Study.of(experiment, sample()))
    table = coefficient_table(results, results.selected)
    assert np.isnan(table.p).all() and "was picked because" in table.notes[0]
    with pytest.raises(InputError, match="was picked because"):
        input_tests(results, results.selected)
    assert all(np.isfinite(test.p) for test in sequential_tests(results, results.selected)[1:])
    assert np.isfinite(coefficient_table(results, 2).p).any()


def test_intervals_are_doubted_only_where_the_noise_is_plainly_uneven():
    data = sample()
    noise = np.random.default_rng(1).normal(size=ROWS)
    even, fanning = (
        run(replace(data, y=data.x[:, 0] + size * noise), "linear") for size in (1, data.x[:, 0] ** 4 / 1e6)
    )
    assert not mean_intervals(even, 0).doubt
    assert "assume noise of one size" in mean_intervals(fanning, 0).doubt
    assert mean_intervals(fanning, 0).doubt in coefficient_table(fanning, 0).notes
