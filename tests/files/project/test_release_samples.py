"""What release 1.2 stored from a table with prepared columns. These files are never made again."""

import numpy as np
import pandas as pd
import pytest

from mdlgui.files.project import load_project
from tests.files.project.sample import SAMPLES
from tests.files.test_prepared_data import run

FOLDER = SAMPLES / "release-1.2"
HOUSES = FOLDER / "houses.csv"


@pytest.mark.parametrize("name", ["price", "dear"])
def test_a_project_of_auto_predicts_as_it_did(name, tmp_path):
    project = load_project(FOLDER / f"{name}.mdlproj")
    assert project.results.compression.bits(project.results.selected) > 0
    assert project.experiment.where == "Area < 155" and any(check.mended for check in project.results.checks)
    run("predict", FOLDER / f"{name}.mdlproj", HOUSES, "-o", tmp_path / "new.csv")
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "new.csv"), pd.read_csv(FOLDER / f"{name}.csv"))


@pytest.mark.parametrize("name", ["log-linear", "naive-bayes", "svm"])
def test_a_code_through_the_steps_decodes(name, tmp_path):
    run("decode", FOLDER / f"{name}.mdlcode", HOUSES, "-o", tmp_path / "y.csv")
    prices = pd.read_csv(HOUSES).price
    expected = prices if name == "log-linear" else np.where(prices > 250, "yes", "no")
    assert pd.read_csv(tmp_path / "y.csv").iloc[:, -1].tolist() == expected.tolist()
