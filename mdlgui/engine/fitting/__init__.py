"""What a model family is, and how one grid of its candidates is taken through the splits."""
