"""The computations behind the lessons that have a figure of their own."""
