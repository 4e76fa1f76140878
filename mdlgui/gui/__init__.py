"""The window."""

import builtins
from importlib import import_module

# PySide6 replaces Python's import function, for a snake_case spelling of Qt that we do not use. Its own reads
# and keeps the source of every later module, which slows the start and the first use of scikit-learn.
_usual_import = builtins.__import__
import_module("PySide6.QtCore")
builtins.__import__ = _usual_import
