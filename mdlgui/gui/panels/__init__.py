"""The three panels on the left, which edit the Experiment."""
