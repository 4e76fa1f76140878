"""MDL Lab: which model should I choose, and why?

The names in `__all__` are the public interface. Everything else may change between releases.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mdlgui.engine.base.errors import InputError
from mdlgui.version import __version__

if TYPE_CHECKING:
    from mdlgui.api import select
    from mdlgui.selection import Selection

__all__ = ["InputError", "Selection", "__version__", "select"]


def __getattr__(name: str) -> Any:
    """The Python interface is imported when it is first used, so that the window need not wait for it."""
    if name not in __all__:
        raise AttributeError(f"module 'mdlgui' has no attribute '{name}'")
    return getattr(import_module("mdlgui.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
