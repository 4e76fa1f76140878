import io

import numpy as np
import pytest
from sklearn.datasets import dump_svmlight_file

from mdlgui.engine.base.errors import InputError


@pytest.mark.parametrize("options", [{"zero_based": False}, {"comment": "made", "query_id": [1] * 40}])
def test_what_scikit_learn_writes_is_read_back(read, monkeypatch, options):
    monkeypatch.setattr("mdlgui.files.reading.text.LINES_BLOCK", 200)
    random = np.random.default_rng(0)
    x = random.normal(size=(40, 3)).round(6) * (random.random((40, 3)) < 0.5)
    x[0] = 0
    y = random.choice([-1, 1], 40)
    dump_svmlight_file(x, y, saved := io.BytesIO(), **options)
    table = read(saved.getvalue())
    assert table.target == table.columns[0].name
    np.testing.assert_allclose([column.values for column in table.columns], [y, *x.T], rtol=1e-15)


@pytest.mark.parametrize(
    ("last", "cause"), [("1 2:oops", "Line 3"), ("1,2 1:1", "Line 3"), ("1 900000:1", "columns")]
)
def test_refusals(read, last, cause):
    with pytest.raises(InputError, match=cause):
        read(f"1 1:0.5 3:2\n-1 2:0.1\n{last}\n")


def test_a_number_and_a_time_are_two_columns(read):
    assert [column.kind for column in read("1 10:30\n2 11:45\n").columns] == ["numeric", "date"]


@pytest.mark.parametrize("first", ["1,2 1:0.5 3:2", "cat 1:1 2:3.5", "1 1:nan 2:3"])
def test_rows_that_the_format_does_not_allow_are_not_read_as_another_table(read, first):
    with pytest.raises(InputError, match=r"Line 1 .* LIBSVM"):
        read(f"{first}\n{first}\n0 1:2 3:4\n")
