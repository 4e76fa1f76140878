"""The parts of the window around the panels and the tabs."""
