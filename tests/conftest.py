"""Settings and fixtures for every test."""

import importlib
import os
from pathlib import Path

import pytest
from hypothesis import settings

from mdlgui.cli.qt_check import check_qt
from mdlgui.engine.base.errors import InputError

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process that a test starts compiles the source anew


@pytest.hookimpl(tryfirst=True)
def pytest_configure():
    """Before pytest-qt loads Qt, which would fail without saying what to install."""
    try:
        check_qt()
    except InputError as error:
        pytest.exit(str(error), 2)


settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def one_blas_thread():
    """Tests run in parallel processes on small matrices, where BLAS threads only fight each other."""
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        yield


@pytest.fixture(autouse=True, scope="session")
def no_real_home(tmp_path_factory):
    """Also for the processes that tests start."""
    os.environ["MDLGUI_HOME"] = str(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="session")
def real_data():
    """The folder of public teaching files, which are not part of the project."""
    folder = os.environ.get("MDLGUI_REAL_DATA")
    if not folder:
        pytest.skip("MDLGUI_REAL_DATA is not set")
    return Path(folder)


@pytest.fixture
def auto_by_default():
    """Asked for by tests of what users get when they name no model."""


@pytest.fixture(autouse=True)
def one_sweep_by_default(request, monkeypatch):
    """`auto` takes seconds, so other tests that name no model get the sweep that generated data gets."""
    if "auto_by_default" not in request.fixturenames:
        for module in ("mdlgui.api", "mdlgui.cli.select"):
            monkeypatch.setattr(importlib.import_module(module), "models_for_new", lambda ref: None)
