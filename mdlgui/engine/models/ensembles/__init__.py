"""Forests and gradient boosting: many trees, grown by scikit-learn and kept as our own arrays."""
