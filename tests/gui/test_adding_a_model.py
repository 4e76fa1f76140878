"""A new family works everywhere, and gets a remark where it has no codec, translation or view."""

import json
import runpy

import pytest
from PySide6.QtWidgets import QTabBar

from mdlgui.cli import main
from mdlgui.engine.base.storable import STORABLE, storable
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.models import FAMILIES
from mdlgui.files.project import load_project
from tests.gui.toy_family import Toy, TwoSides

either_task = pytest.mark.parametrize("data", ["builtin:diabetes", "builtin:iris"])


@pytest.fixture(autouse=True)
def toy():
    FAMILIES["toy"] = Toy()
    storable("toy")(TwoSides)
    yield
    del FAMILIES["toy"], STORABLE["toy"]


@either_task
def test_it_is_selected_saved_opened_and_exported(data, tmp_path, capsys):
    project, script, report = (str(tmp_path / name) for name in ("a.mdlproj", "a.py", "a.html"))
    outputs = ["--save", project, "--script", script, "--report", report]
    assert main(["select", data, "--model", "toy", "percent=25,50", "--json", *outputs]) == 0
    candidate = json.loads(capsys.readouterr().out)["candidates"][0]
    assert "Toy has no two-part code" in candidate["unavailable"]["mdl"]
    assert candidate["prequential_bits"] > 0

    results = load_project(tmp_path / "a.mdlproj").results
    assert results.scores.validation[0] == candidate["validation"]
    assert main(["predict", project, data, "-o", str(tmp_path / "p.csv")]) == 0
    assert len((tmp_path / "p.csv").read_text().splitlines()) == results.data.rows + 1
    assert "Toy" in (tmp_path / "a.html").read_text("utf-8")
    assert "no translation" in (tmp_path / "a.py").read_text("utf-8")
    runpy.run_path(script)
    assert "left out" in capsys.readouterr().out


@either_task
def test_it_goes_through_every_tab(window, data):
    window.session.start(Experiment(DataRef(data), models=(ModelGrid.of("toy", percent="25,50"),)))
    assert window.settle().family(0).name == "toy"
    for position in range(window.tabs.count()):
        window.tabs.setCurrentIndex(position)
        window.settle()
        for bar in window.tabs.currentWidget().findChildren(QTabBar):
            for part in filter(bar.isTabVisible, range(bar.count())):
                bar.setCurrentIndex(part)
                window.settle()
    assert window.session.problem is None
