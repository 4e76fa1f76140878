import itertools
import math
import subprocess
import sys

import numpy as np
import pytest
from scipy import integrate, optimize, stats
from sklearn.linear_model import Lasso
from sklearn.preprocessing import StandardScaler

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT
from mdlgui.engine.demonstrations import penalties, regularity, typed_matrix
from mdlgui.engine.demonstrations.boundary import TwoClasses
from mdlgui.engine.demonstrations.evidence_spread import spread
from mdlgui.engine.experiment import DataRef
from mdlgui.files.sources import load_table


@pytest.mark.parametrize(
    "text",
    [
        "7 2\n4 1",
        "[[7, 2], [4, 1]]",
        "[[7 2]\n [4 1]]",
        "7\t2\r\n4\t1\r\n",
        "7;2\n4;1",
        "[7 2; 4 1]",
        "\n7,2\n\n4,1",
    ],
)
def test_a_matrix_is_read_however_it_is_typed(text):
    assert typed_matrix.read_matrix(text).tolist() == [[7, 2], [4, 1]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "a line of counts"),
        ("7 2\n4", "row 2 has 1"),
        ("1,091 2\n4 1", "as 1000"),
        ("7 -2\n4 1", "'-2' in row 1"),
        ("7 2\n4 0.5", "'0.5' in row 2"),
        ("7 2\n4 " + "9" * 30, "at most 12 digits"),
        ("0 0\n0 0", "nothing to score"),
    ],
)
def test_a_faulty_matrix_is_explained(text, cause):
    with pytest.raises(InputError, match=cause):
        typed_matrix.read_matrix(text)


def test_the_lazy_classifiers_keep_the_examples():
    matrix = typed_matrix.read_matrix(typed_matrix.DIGITS)
    totals = [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]
    assert (matrix.sum(axis=1).tolist(), matrix.trace(), matrix[:, 9].sum()) == (totals, 8966, 997)
    eager, shy = typed_matrix.all_positive(matrix, 9), typed_matrix.one_positive(matrix, 9)
    assert eager[:, 9].tolist() == eager.sum(axis=1).tolist() == shy.sum(axis=1).tolist() == totals
    assert shy[:, 9].tolist() == [0] * 9 + [1]


@pytest.mark.parametrize(("prior", "distance"), [(0.5, 2), (0.9, 1), (0.05, 0.5), (0.3, 6)])
def test_the_least_error_is_the_area_under_the_lower_density(prior, distance):
    classes, x = TwoClasses(prior, distance), np.linspace(-12, 12, 100_001)
    first, second = prior * stats.norm.pdf(x, -distance / 2), (1 - prior) * stats.norm.pdf(x, distance / 2)
    np.testing.assert_allclose(classes.joint(x), [first, second])
    assert classes.error(classes.best_boundary) == pytest.approx(np.trapezoid(np.minimum(first, second), x))
    assert classes.error(1.2) == pytest.approx(np.trapezoid(np.where(x < 1.2, second, first), x), abs=1e-4)


def test_each_program_prints_its_string():
    zoomed = regularity.Viewport().towards(160, 170)
    specimens = [regularity.mandelbrot(zoomed), regularity.quoted("0110")]
    for length in (60, regularity.LONGEST):
        specimens += [
            make(length) for make in (regularity.repeated, regularity.pi_digits, regularity.e_digits)
        ]
    script = "\nprint()\n".join(specimen.program for specimen in specimens)
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert printed.stdout.split() == [specimen.text for specimen in specimens]


def test_the_digits_are_the_known_ones():
    pi = regularity.pi_digits(regularity.LONGEST).text
    assert pi.startswith(str(math.pi).replace(".", ""))
    assert pi.index("999999") == 762  # the Feynman point
    assert regularity.e_digits(60).text.startswith(str(math.e).replace(".", ""))


def test_roughness_is_the_integral_of_the_squared_slope():
    weights = np.random.default_rng(0).normal(size=6)
    slope = np.polynomial.Polynomial(weights).deriv()
    assert penalties.roughness(weights) == pytest.approx(integrate.quad(lambda x: slope(x) ** 2, 0, 1)[0])
    assert penalties.roughness(penalties.read_weights("5")) == 0
    assert penalties.roughness(penalties.read_weights("0, 0, −1")) == pytest.approx(4 / 3)


@pytest.mark.parametrize("text", ["", "1,5 2", "nan", "1e400", "x", "1 " * 9])
def test_doubtful_weights_are_refused(text):
    with pytest.raises(InputError, match="weights"):
        penalties.read_weights(text)


@pytest.mark.parametrize("p", [1, 1.5, 2, 4])
@pytest.mark.parametrize("free", [(0.4, 1.7), (-1.5, 1.2), (0.2, -0.1)])
def test_the_best_point_of_the_ball_is_the_constrained_minimum(p, free):
    free = np.array(free)
    budget = {"type": "ineq", "fun": lambda w: 1 - (np.abs(w) ** p).sum()}
    found = optimize.minimize(penalties.excess_error, free / 4, (free,), constraints=budget, tol=1e-12)
    best = penalties.best_in_ball(free, p)
    np.testing.assert_allclose(best, found.x, atol=1e-3)
    excess = penalties.excess_error(best, free)
    np.testing.assert_allclose(
        penalties.excess_error(penalties.contour(free, excess), free), excess, atol=1e-12
    )


def test_the_zeros_of_l1_are_those_of_the_lasso():
    table = load_table(DataRef("builtin:diabetes"), SILENT)
    *inputs, y = (column.values for column in table.columns)
    x = StandardScaler().fit_transform(np.column_stack(inputs))
    lassos = (Lasso(s / 2 / len(y), tol=1e-10, max_iter=10**5).fit(x, y) for s in penalties.STRENGTHS)
    zeros = (penalties.weight_paths(table, "l1", SILENT) == 0).sum(axis=1)
    assert zeros.tolist() == [sum(m.coef_ == 0) for m in lassos]
    assert penalties.weight_paths(table, "l2", SILENT).all()


def test_the_evidence_is_the_mean_likelihood_of_a_models_rules():
    found, words = spread(0.1), list(itertools.product("AB", repeat=7))
    for model, most in enumerate((1, 2, 6)):
        rules = [word for word in words if len(list(itertools.groupby(word))) - 1 <= most]
        for data in ("AABBBAA", "ABABBAB"):
            fits = [
                math.prod(0.9 if a == b else 0.1 for a, b in zip(rule, data, strict=True)) for rule in rules
            ]
            assert found.evidence[model, found.position_by(data)] == pytest.approx(np.mean(fits))
            assert found.fit[model, found.position_by(data)] == pytest.approx(max(fits))
    np.testing.assert_allclose(found.evidence.sum(axis=1), 1)
