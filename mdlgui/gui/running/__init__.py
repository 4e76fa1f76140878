"""From a choice to its results: the workers, and the setting up and starting of runs."""
