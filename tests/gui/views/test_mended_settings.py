"""In the window a mend is an ordinary setting: it outlasts other edits, and its control can end it."""

import pytest

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.gui.panels.validation import ValidationPanel
from tests.engine.checks.test_checks import FAULTS

KNN = ModelGrid.of("knn", k="1")


@pytest.fixture
def begin(window, tmp_path):
    def begin(frame):
        frame.to_csv(path := tmp_path / "table.csv", index=False)
        window.session.start(Experiment(DataRef(str(path)), target="y", models=(KNN,), criteria=("cv",)))
        window.settle()
        return window.session.results

    return begin


@pytest.mark.parametrize(
    ("fault", "scheme", "setting", "column"),
    [
        ("groups patient_id: numbers", "kfold:3", "groups", "patient_id"),
        ("time-order day: shuffled", "forward:3", "order_by", "day"),
    ],
)
def test_a_mend_outlasts_a_change_of_folds(window, begin, fault, scheme, setting, column):
    assert getattr(begin(FAULTS[fault]).experiment, setting) == column
    window.session.apply(cv=scheme)
    window.settle()
    assert getattr(window.session.setup.resolved, setting) == column


def test_the_panel_ends_a_mend(window, begin):
    begin(FAULTS["duplicates None: a tenth twice"])
    window.settle()
    panel = window.findChild(ValidationPanel)
    assert panel.groups.currentText() == "identical rows"
    for as_is in (True, False):
        panel.as_is.click()
        window.settle()
        assert (window.session.setup.resolved.groups is None) == as_is
    panel.groups.setCurrentIndex(0)
    panel.groups.activated.emit(0)
    window.settle()
    assert window.session.setup.resolved.groups is None
