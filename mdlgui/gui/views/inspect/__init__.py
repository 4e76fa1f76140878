"""Inspect: what did it learn, and where is it wrong?"""
