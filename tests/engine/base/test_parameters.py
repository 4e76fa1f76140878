import numpy as np
import pytest

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.parameters import Parameter

COUNT = Parameter("k", "k", "", 5, low=1)
PENALTY = Parameter("l2", "λ", "", 0.0, "float")
LAYERS = Parameter("hidden", "hidden", "", 16, "layers", low=1)


@pytest.mark.parametrize(
    ("parameter", "text", "values"),
    [
        (COUNT, "3", (3,)),
        (COUNT, "1, 3;5 5", (1, 3, 5)),
        (COUNT, "2 .. 4,9", (2, 3, 4, 9)),
        (COUNT, "1..100:3", (1, 10, 100)),
        (PENALTY, "0,1E-2..1:3", (0, 0.01, 0.1, 1)),
        (LAYERS, "8, 64 X 32", (8, "64x32")),
    ],
)
def test_values_as_typed(parameter, text, values):
    assert parameter.parse(text) == values


def test_a_log_range_is_numpys():
    np.testing.assert_allclose(PENALTY.parse("1e-8..1e2:30"), np.logspace(-8, 2, 30), rtol=1e-13)


@pytest.mark.parametrize(
    ("parameter", "text", "words"),
    [
        (COUNT, "0", "at least 1"),
        (COUNT, "2.5", "whole number"),
        (COUNT, "5..1", "smaller end first"),
        (COUNT, "1..1e12", "1 to 10,000 values"),
        (COUNT, "1-10", "range such as 1..10"),
        (PENALTY, "nan", "at least 0"),
        (PENALTY, "0,01", "decimals with a point"),
        (PENALTY, "0..1:5", "starts above 0"),
        (PENALTY, "0.1..0.5", "how many values"),
    ],
)
def test_a_bad_value_says_how_to_write_it(parameter, text, words):
    with pytest.raises(InputError, match=words):
        parameter.parse(text)
