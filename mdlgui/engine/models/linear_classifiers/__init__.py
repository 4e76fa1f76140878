"""Classifiers whose score for each class is linear in the weights."""
