"""Calling scikit-learn, which trains the forests, gradient boosting and the support vector machines.

It takes about a second to import, so that waits for the first fit. What it learns is copied into our own
arrays, and nothing but training needs it.
"""

import importlib
import re
import warnings
from collections.abc import Callable
from functools import cache
from threading import Lock
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.one_thread import one_thread
from mdlgui.engine.base.stoppable import detached

T = TypeVar("T")

WRITTEN_WITH = "written with"  # among the parameters of a stored code: the release that trained it

_importing = Lock()  # two threads that import one package at once can meet it half made

# Our own warning about too many classes says it once, and not for every fit.
warnings.filterwarnings("ignore", "The number of unique classes is greater than 50%")


@cache
def _load() -> tuple[Any, Any]:
    """The package, and the control of the OpenMP library that comes with it."""
    for part in ("ensemble", "svm", "tree"):
        importlib.import_module(f"sklearn.{part}")
    return importlib.import_module("sklearn"), ThreadpoolController().select(user_api="openmp")


def with_scikit_learn(work: Callable[[Any], T], monitor: Monitor) -> T:
    """The result of `work(sklearn)`, on one core. The work must check `monitor` between its steps.

    Compiled code cannot be interrupted, so Stop leaves the step in hand, such as one tree, to end by itself.
    """

    def run() -> T:
        with _importing:
            sklearn, openmp = _load()
        # The parameters and the rows have been checked already.
        with (
            one_thread(),  # also SciPy's BLAS, which may only just have been loaded
            openmp.limit(limits=1),
            sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
        ):
            return work(sklearn)

    return detached(run, monitor)


def release_of(sklearn: Any) -> tuple[int, ...]:
    """The three numbers of its release, such as (1, 6, 1)."""
    return tuple(map(int, [*re.findall(r"\d+", sklearn.__version__), "0"][:3]))


def scikit_learn_release(monitor: Monitor) -> tuple[int, ...]:
    return with_scikit_learn(release_of, monitor)
