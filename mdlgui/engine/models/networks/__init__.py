"""The fitted network and its trainer."""
