import pytest

from mdlgui.engine.base.parameters import Parameter
from mdlgui.engine.models import FAMILIES


@pytest.fixture
def new_parameter(monkeypatch):
    """As a later release might add one: to every family, before the others, and not as an advanced one."""
    novelty = Parameter("novelty", "novelty", "It is new.", 7)
    for family in FAMILIES.values():
        monkeypatch.setattr(type(family), "parameters", (novelty, *family.parameters))
