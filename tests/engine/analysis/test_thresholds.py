"""ROC and precision-recall curves against scikit-learn, and thresholds against counting."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from mdlgui.engine.analysis.thresholds import Thresholds

SCORES = st.sampled_from([0.0, 0.2, 0.5, 1.0]) | st.floats(-9, 9, width=32)
ROWS = st.lists(st.tuples(SCORES, st.booleans()), max_size=20).map(
    lambda rows: [(0.5, True), (0.3, False), *rows]
)


@given(ROWS)
def test_curves_and_areas_equal_scikit_learns(rows):
    scores, positive = map(np.array, zip(*rows, strict=True))
    curve = Thresholds.of(scores, positive)
    expected = metrics.roc_curve(positive, scores, drop_intermediate=False)
    np.testing.assert_allclose([curve.false_positive_rate, curve.recall, curve.levels], expected)
    np.testing.assert_allclose(
        curve.precision[:0:-1], metrics.precision_recall_curve(positive, scores)[0][:-1]
    )
    assert curve.roc_area == pytest.approx(metrics.roc_auc_score(positive, scores))
    assert curve.average_precision == pytest.approx(metrics.average_precision_score(positive, scores))


@given(ROWS, SCORES)
def test_a_threshold_gives_the_counted_matrix_and_none_beats_the_least_error(rows, threshold):
    scores, positive = map(np.array, zip(*rows, strict=True))
    curve = Thresholds.of(scores, positive)
    expected = metrics.confusion_matrix(positive, scores >= threshold)
    np.testing.assert_array_equal(curve.matrix(curve.position_by(threshold)), expected)
    best = curve.threshold_at(curve.least_error(0.5))
    assert ((scores >= best) != positive).sum() == min(
        ((scores >= t) != positive).sum() for t in [*scores, 10]
    )
    positions = list(range(len(curve.levels)))
    assert [curve.position_by(curve.threshold_at(position)) for position in positions] == positions
