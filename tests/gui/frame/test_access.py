"""The window on a small screen, without a mouse, through a screen reader, and to a colour-blind eye."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QScrollBar, QWidget

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.gui.theme import DARK, LIGHT
from mdlgui.gui.views import TABS
from mdlgui.gui.views.base.parts import PartedTab
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.widgets.focus_order import tab_stops

SMALL_SCREEN = (1280, 648)  # 1280 × 720, less a task bar and a title bar
EIGHT = tuple(
    ModelGrid.of(family, **settings)
    for family, settings in {
        "knn": {"k": "1..5"},
        "tree": {"depth": "1..3"},
        "logistic": {"l2": "0.1..10:3"},
        "naive-bayes": {},
        "lda": {},
        "qda": {},
        "svm": {},
        "forest": {"trees": "5"},
    }.items()
)


@pytest.fixture
def small(window):
    window.resize(*SMALL_SCREEN)
    window.settle()
    return window


def run_eight_models(window):
    window.session.start(Experiment(DataRef("builtin:iris"), models=EIGHT, cv="kfold:3", criteria=("cv",)))
    return window.settle()


def every_screen(window):
    for entry in TABS:
        tab = window.tabs.turn_to(entry.kind())
        assert tab.title == entry.title
        parted = isinstance(tab, PartedTab)
        for position in range(tab.bar.count() if parted else 1):
            if parted and not tab.bar.isTabVisible(position):
                continue
            if parted:
                tab.bar.setCurrentIndex(position)
            window.settle()
            yield tab.current.title if parted else tab.title


def spoken_name(widget):
    """On Linux Qt gives a list's present value as its name."""
    if isinstance(widget, QComboBox):
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


@pytest.mark.parametrize("classes", [False, True])
def test_every_screen_fits_and_its_controls_are_named_and_reached_by_tab(small, classes):
    if classes:
        run_eight_models(small)
    for title in every_screen(small):
        assert small.size().toTuple() == SMALL_SCREEN, title
        stops = list(tab_stops(small))
        assert [stop for stop in stops if not spoken_name(stop)] == [], title
        controls = [
            widget
            for widget in small.findChildren(QWidget)
            if isinstance(widget, QAbstractButton | QComboBox | QAbstractSlider)
            and not isinstance(widget, QScrollBar)
            and widget.isVisible()
            and widget.isEnabled()
        ]
        missed = {spoken_name(control) for control in controls if control not in stops}
        assert missed <= {"Fill the window", "Scroll Left", "Scroll Right"}, title  # Enter and the arrows


def test_the_tab_key_goes_round_the_whole_first_screen(qtbot, window):
    stops, visited = list(tab_stops(window)), []
    stops[-1].setFocus()
    for _ in stops:
        qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        visited.append(QApplication.focusWidget())
    assert visited == stops


def test_eight_models_leave_the_three_panels_in_view(small):
    run_eight_models(small)
    assert small.side.verticalScrollBar().maximum() == 0


def test_the_reasons_leave_the_leaderboard_its_names_and_arrows_go_through_it(qtbot, small):
    results, tab = run_eight_models(small), small.tabs.tab(SelectionTab)
    small.verdict.why.click()
    small.settle()
    assert "How it was chosen" in small.verdict.reasons.text.toPlainText()
    plot = tab.leaderboard.page_widget.plots[0]
    names = [text for _, text in plot.chart.y.ticks]
    assert len(plot.axes[1].tickValues(*plot.axes[1].range, plot.box.height())[0][1]) == 8
    assert small.size().toTuple() == SMALL_SCREEN
    qtbot.keyClick(plot, Qt.Key.Key_Down)
    assert results.family(small.session.selected).title == names[1]


def as_a_deuteranope_sees(colour):
    """CIELAB coordinates after the matrix of Machado, Oliveira and Fernandes (2009), at full severity."""
    rgb = np.array(QColor(colour).getRgbF()[:3])
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    seen = np.array([[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]) @ linear
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(to_xyz @ seen.clip(0, 1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_the_series_colours_stay_apart_under_deuteranopia(theme):
    seen = map(as_a_deuteranope_sees, theme.series)
    assert min(np.linalg.norm(one - other) for one, other in combinations(seen, 2)) > 15
