from fractions import Fraction

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

from mdlgui.engine.coding import exact


def test_functions_agree_with_libm():
    x = np.linspace(-60, 60, 4001)
    assert_allclose(exact.exp(x), np.exp(x), rtol=1e-13)
    assert_allclose(exact.log(np.exp(x)), x, atol=1e-13)
    assert_allclose(exact.cos_turns(x), np.cos(2 * np.pi * x), atol=1e-12)
    levels = np.arange(-100, 100)
    assert_allclose(exact.from_level(levels), 2.0 ** (levels / 8), rtol=1e-14)


def test_total_adds_from_first_to_last():
    values = np.random.default_rng(0).normal(size=1000) * 10.0 ** np.arange(-10, 10).repeat(50)
    running = 0.0
    for value in values.tolist():
        running += value
    assert exact.total(values) == running


def test_a_product_does_not_depend_on_the_order_of_its_sums():
    random = np.random.default_rng(0)
    values = random.normal(size=(20, 900))
    whole = random.integers(-4000, 4000, (900, 7))
    order = random.permutation(900)
    found = exact.product(values, whole)
    assert_array_equal(found, exact.product(values[:, order], whole[order]))
    assert_array_equal(found[3:4], exact.product(values[3:4], whole))
    true = sum(Fraction(value) * int(weight) for value, weight in zip(values[0], whole[:, 0], strict=True))
    assert abs(found[0, 0] - float(true)) < 1e-3
