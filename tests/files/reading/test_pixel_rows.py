import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mdlgui.files.reading.images import pixel_rows

PIXEL = st.integers(0, 255).map(str)
ODD = st.sampled_from(["", "256", "999", "1000", "0007", "007", "-1", " 1", "1.5", "1;2", "1,2", "é", "٣"])
ROWS = st.lists(st.lists(PIXEL | ODD, min_size=1, max_size=3), min_size=1, max_size=3)


@settings(max_examples=400)
@given(ROWS)
def test_it_reads_exactly_the_rows_of_bare_bytes(rows):
    lines, width = [",".join(row) for row in rows], len(rows[0])
    cells = [line.split(",") for line in lines]
    plain = all(
        len(row) == width and all(c.isascii() and c.isdigit() and len(c) < 4 and int(c) < 256 for c in row)
        for row in cells
    )
    found = pixel_rows(lines, ",", width)
    assert (None if found is None else found.tolist()) == (np.array(cells, int).tolist() if plain else None)


def test_every_byte():
    values = np.random.default_rng(0).permutation(1024).reshape(4, 256) % 256
    lines = [";".join(map(str, row)) for row in values]
    np.testing.assert_array_equal(pixel_rows(lines, ";", 256), values)
