"""One run from start to end: the Study, its evaluation, the Results and the choice among them."""
