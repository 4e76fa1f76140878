"""Cross-validating regression without fitting each split from its rows."""
