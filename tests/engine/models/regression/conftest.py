import numpy as np
import pytest

from mdlgui.engine.experiment import ModelGrid
from mdlgui.engine.fitting.family import Training
from mdlgui.engine.models import FAMILIES
from mdlgui.engine.run.candidates import list_candidates


@pytest.fixture
def fit():
    """The models of a grid, typed as on the command line, for inputs that are used as they are."""

    def fit_path(family, x, y, one_hot=(), **settings):
        grid = ModelGrid.of(family, **{name: str(value) for name, value in settings.items()})
        training = Training(np.reshape(x, (len(y), -1)).astype(float), np.asarray(y, float), one_hot=one_hot)
        return FAMILIES[family].fit_path(training, [c.params for c in list_candidates((grid,))])

    return fit_path


@pytest.fixture
def sample():
    """Inputs on unlike scales, and a curved, noisy target."""

    def draw(rows=40, inputs=1, seed=0):
        random = np.random.default_rng(seed)
        u = random.uniform(-1, 1, (rows, inputs))
        y = 2 + np.sin(3 * u[:, 0]) + u[:, -1] * u[:, inputs // 2] + 0.2 * random.normal(size=rows)
        return (u + 0.5) * (1 + np.arange(inputs) % 3), y

    return draw
