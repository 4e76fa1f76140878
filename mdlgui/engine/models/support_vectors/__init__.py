"""Support vector machines, solved by scikit-learn and kept as our own arrays."""
