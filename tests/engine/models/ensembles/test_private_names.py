"""Each private name of scikit-learn is there, is named in one module only, and has a way out."""

import re
import sys
import tomllib
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import sklearn.ensemble

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.models.ensembles import private_names as private
from tests.engine.models.fitted_paths import fit, made_up_rows

ROOT = Path(__file__).parents[4]


@pytest.mark.parametrize("name", private.TREE_BUILDER + private.LOSSES)
def test_each_name_is_there_and_the_answers_are_the_same_without_it(name, monkeypatch):
    assert private.has_all(sklearn, (name,))
    x, y, queries = made_up_rows(3)
    usual = fit("boosting", x, y, rounds=3).outputs(queries)
    # The estimators keep what they have imported, as they would if the name had moved.
    monkeypatch.delattr(f"sklearn.{name}" if name in private.LOSSES else f"sklearn.{name.rpartition('.')[0]}")
    np.testing.assert_allclose(fit("boosting", x, y, rounds=3).outputs(queries), usual, atol=1e-12)


def test_the_histogram_estimator_has_its_parts_and_their_lack_is_explained(monkeypatch):
    x, y, _ = made_up_rows(0)
    fitted = sklearn.ensemble.HistGradientBoostingRegressor(max_iter=1).fit(x, y)
    assert private.has_all(fitted, ("_get_loss", "_predictors", "_baseline_prediction"))
    assert set(private.NODE_FIELDS) <= set(fitted._predictors[0][0].nodes.dtype.names)
    monkeypatch.setattr(private, "NODE_FIELDS", ("renamed",))
    with pytest.raises(InputError, match="this release of scikit-learn"):
        fit("boosting", x, y, rounds=1, form="histogram")


def test_no_other_module_uses_one_and_only_known_releases_are_installed():
    use = re.compile(r"\b(sklearn|estimator|solver|ensemble)(\.\w+)*\._[a-z]")
    users = [path.name for path in (ROOT / "mdlgui").rglob("*.py") if use.search(path.read_text("utf-8"))]
    assert users == ["private_names.py"]
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]
    assert "scikit-learn>=1.6,<{}.{}".format(*private.FIRST_UNKNOWN_RELEASE) in needs


def test_histogram_boosting_side_by_side_leaves_the_warning_filters_alone():
    x = np.random.default_rng(0).normal(size=(300, 40))
    fit("boosting", x, x[:, 0], rounds=1, form="histogram")  # importing adds filters
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with warnings.catch_warnings(record=True) as caught, ThreadPoolExecutor(4) as pool:
        before = list(warnings.filters)
        try:
            list(pool.map(lambda _: fit("boosting", x, x[:, 0], rounds=1, form="histogram"), range(12)))
        finally:
            sys.setswitchinterval(usual)
        assert warnings.filters == before and not caught
