"""The steps that turn a date, a text or a large category into columns that a model can use."""
