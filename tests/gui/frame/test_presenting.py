"""For a lecture: Present, a plot that fills the window, larger text, the clicker's keys and Play."""

import pytest
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtWidgets import QApplication

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.gui.plotting.marks_item import MarksItem
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.plotting.spotlight import Spotlight
from mdlgui.gui.theme import LIGHT, use_theme
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.views.inspect.tab import MistakesPart

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def press(qtbot, window):
    def press(key, modifier=Qt.KeyboardModifier.NoModifier):
        qtbot.keyClick(QApplication.focusWidget() or window, key, modifier)
        window.settle()

    yield press
    use_theme(LIGHT, 1)


def test_present_enlarges_type_and_lines_and_escape_puts_all_back(window, press):
    plot = window.tabs.tab(SelectionTab).fit.plot
    before = window.size(), window.verdict.headline.fontMetrics().height(), plot.marks.text_font.pointSizeF()
    press(Key.Key_F11)
    assert window.isFullScreen() and window.side.isHidden() and plot.marks.weight > 1.3
    assert window.verdict.headline.fontMetrics().height() > 1.25 * before[1]
    assert plot.marks.text_font.pointSizeF() > 1.25 * before[2]
    press(Key.Key_Escape)
    assert not window.isFullScreen() and window.side.isVisible()
    after = window.size(), window.verdict.headline.fontMetrics().height(), plot.marks.text_font.pointSizeF()
    assert after == before


def test_the_text_is_scaled_by_keys(window, press):
    field = window.data_panel.source
    usual = field.font().pointSizeF()
    press(Key.Key_Plus, CTRL)
    assert field.font().pointSizeF() == pytest.approx(1.1 * usual, rel=0.02)
    press(Key.Key_0, CTRL)
    press(Key.Key_Minus, CTRL)
    assert field.font().pointSizeF() == pytest.approx(usual / 1.1, rel=0.02)


def test_a_plot_fills_the_window_and_still_follows_the_clicker(window, press):
    plot, winner = window.tabs.tab(SelectionTab).fit.plot, window.session.selected
    size = plot.size()
    plot.setFocus()
    press(Key.Key_Return)
    assert plot.width() > 0.9 * window.width()
    for key in (Key.Key_PageDown, Key.Key_PageDown, Key.Key_PageUp):
        press(key)
    assert plot.chart.title == f"Fit: degree {winner + 1}"
    press(Key.Key_Escape)
    assert plot.size() == size and plot.hasFocus()


def test_play_shows_every_value_in_turn_and_stops(qtbot, window):
    slider, seen = window.tabs.tab(SelectionTab).sliders.sliders[0], []
    slider.findChild(QTimer).setInterval(1)
    window.session.results_changed.connect(lambda: seen.append(window.session.selected))
    slider.play.click()
    qtbot.waitUntil(lambda: not slider.playing, timeout=60_000)
    assert seen == list(range(11))


@pytest.mark.parametrize("turns", [[0, 0], [0, 1, 1], [0, 1, 0, 0]])
def test_the_sliders_come_back_alive_after_plots_have_filled_the_window(window, turns):
    tab = window.tabs.tab(SelectionTab)
    plots = tab.fit.plot, tab.curve.page_widget.plots[0]
    for turn in turns:
        plots[turn].toggle_spotlight()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert all(tab.isAncestorOf(part) and part.isVisible() for part in (*plots, tab.sliders))
    tab.sliders.sliders[0].slider.setValue(1)
    window.settle()
    assert window.session.selected == 1


def test_a_plot_that_fills_the_window_goes_back_when_its_page_is_laid_out_anew(qtbot, window):
    view = window.tabs.tab(SelectionTab).curve
    (chart,), plot = view.page.charts, view.page_widget.plots[0]
    plot.toggle_spotlight()
    view.draw(Page((chart,) * 4))
    qtbot.waitUntil(lambda: not window.findChildren(Spotlight))
    assert view.isAncestorOf(plot) and plot.isVisible()
    assert window.tabs.tab(SelectionTab).sliders.isVisible()


def test_present_shows_the_plots_alone_and_loses_no_number_of_ten_classes(window, press, monkeypatch):
    rows = "".join(f"{n % 10 + n / 30000},{n % 7},d{n % 10}\n" for n in range(10_000))
    data, lda = DataRef("digits", pasted="a,b,digit\n" + rows), ModelGrid("lda")
    window.session.start(Experiment(data, models=(lda,), cv="kfold:2", criteria=("cv",), as_is=True))
    window.settle()
    part = window.tabs.turn_to(MistakesPart)
    press(Key.Key_F11)
    window.showNormal()
    window.resize(1280, 720)
    window.settle()
    assert not any(one.isVisible() for one in (window.toolbar, window.menuBar(), window.verdict, window.side))
    fonts, fitting = [], MarksItem._fitting
    monkeypatch.setattr(MarksItem, "_fitting", lambda *asked: fonts.append(fitting(*asked)) or fonts[-1])
    part.page_widget.plots[0].grab()
    assert len(fonts) > 50 and None not in fonts
    press(Key.Key_F11)
    assert window.toolbar.isVisible() and window.verdict.isVisible()
