"""The entropy coders behind the bit counts."""
