"""What every layer needs, with no statistics in it: arrays, errors, progress, parameters, storing."""
