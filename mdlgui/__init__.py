"""MDL Lab: which model should I choose, and why?

The names in `__all__` are the public interface. Everything else may change between releases.
"""

from mdlgui.api import select
from mdlgui.engine.base.errors import InputError
from mdlgui.selection import Selection
from mdlgui.version import __version__

__all__ = ["InputError", "Selection", "__version__", "select"]
