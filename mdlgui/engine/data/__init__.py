"""From a table as it was read to the prepared inputs that a model learns from."""
