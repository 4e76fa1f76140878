import pytest

from mdlgui.files.column_texts import column_texts


@pytest.mark.parametrize(
    ("title", "cells", "texts"),
    [
        ("MSE", [743_123_456.0, 1.0612e9, None], ["743,000,000", "1,060,000,000", "–"]),
        ("MSE", [0.17123, 0.17149, 0.2], ["0.1712", "0.1715", "0.2000"]),
        ("MSE", [0.1 + 0.2, 0.3, 0.99996], ["0.300", "0.300", "1.00"]),
        ("weight", [-2.5, 3e-9, 0.0], ["−2.50e+00", "3.00e−09", "0"]),
        ("± s.e.", [0.01234, 0.01239], ["0.012", "0.012"]),
        ("p", [0.14521, 1e-20, "< 1e-300", float("nan")], ["0.145", "< 0.0001", "< 0.0001", "–"]),
    ],
)
def test_a_column_has_one_format_and_the_digits_that_tell_its_rows_apart(title, cells, texts):
    assert column_texts(title, cells) == texts
