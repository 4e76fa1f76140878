"""The quick look that spares most inputs the full test for a leak must never clear one that fails it."""

import numpy as np
import pytest

from mdlgui.engine.checks import leak


def derived_columns(y, random):
    mistyped, gappy = y.copy(), -np.exp(y)
    mistyped[: len(y) // 60] = random.normal(size=len(y) // 60)
    gappy[random.random(len(y)) < 0.4] = np.nan
    bands = np.digitize(y, np.quantile(y, np.linspace(0, 1, 9)[1:-1]))
    noisy = (y + random.normal(0, noise, len(y)) for noise in (0.001, 0.02, 0.5))
    return [y**3, y.round(1), y.round(), mistyped, gappy, random.permutation(8)[bands] * 1.0, *noisy]


@pytest.mark.parametrize("rows", [25, 120, 2000])
def test_it_agrees_with_the_full_test(rows):
    random = np.random.default_rng(rows)
    y = random.normal(size=rows)
    leaking = [x for x in derived_columns(y, random) if leak._follows(x, y, leak._ranks(y), False)]
    assert len(leaking) >= 2
    assert not any(leak._plainly_unrelated(x, y) for x in leaking)
    assert leak._plainly_unrelated(random.normal(size=rows), y) == (rows > 25)
