"""Questions put to finished Results: comparisons, thresholds, learning curves."""
