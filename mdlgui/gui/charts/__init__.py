"""Functions from Results to Charts. They run on a worker, so they touch no widget."""
