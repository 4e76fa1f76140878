import numpy as np

from mdlgui.engine.scores import SCORES


def test_mistakes_go_by_the_first_maximum_however_the_outputs_are_stored():
    random = np.random.default_rng(0)
    by_class, y = random.integers(0, 3, (4, 6, 200)).astype(float), random.integers(0, 6, 200)
    outputs = by_class.swapaxes(1, 2)
    expected = (outputs.argmax(axis=2) != y).sum(axis=1)
    for stored in (outputs, outputs.copy()):
        np.testing.assert_array_equal(SCORES["error"].statistics(y, stored)[:, 0], expected)
