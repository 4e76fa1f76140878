"""The parts of Inspect that explain a model by its inputs."""
