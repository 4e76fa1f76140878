"""A selection that was made and saved in Python opens in the window."""

from sklearn.datasets import load_iris
from sklearn.model_selection import StratifiedShuffleSplit

import mdlgui
from tests.gui.project.acting import do, opened


def test_a_splitters_rows_can_be_left_and_returned_to(window, tmp_path):
    cv = StratifiedShuffleSplit(3, train_size=30, test_size=30)
    found = mdlgui.select(*load_iris(return_X_y=True), models="naive-bayes", cv=cv, criteria="cv")
    found.save(tmp_path / "a.mdlproj")
    opened(window, tmp_path / "a.mdlproj")
    scheme = window.validation_panel.scheme
    assert scheme.currentText() == "Splits given in Python" and not window.session.outdated
    for name, splits in (("holdout", 1), ("given", 3)):
        scheme.choose(name)
        do(window, "run")
        assert window.session.results.study.plan.count == splits
    assert window.session.results.scores.validation[0] == found.best_score
