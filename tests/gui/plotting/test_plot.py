import re

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from mdlgui.gui.plotting.axes import log_ticks, round_ticks
from mdlgui.gui.plotting.chart import Axis, Cells, Chart, Line, Points
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.theme import DARK, LIGHT, use_theme


@pytest.fixture
def plot(tidy):
    plot = Plot()
    plot.resize(400, 300)
    plot.show()
    yield plot
    plot.close()
    plot.deleteLater()


def colour_at(plot, x, y):
    return plot.grab().toImage().pixelColor(plot.position_of(x, y)).name()


@pytest.mark.parametrize("size", [2, 80])
def test_cells_are_not_transposed_or_flipped(plot, size):
    values = np.zeros((size, size))
    values[: size // 2, size // 2 :] = 1
    plot.show_chart(Chart("", Axis(), Axis(inverted=True), [Cells(values, "grey")]))
    low, high = size / 4 - 0.5, 3 * size / 4 - 0.5
    assert plot.position_of(high, low).y() < plot.position_of(low, high).y()
    assert (colour_at(plot, high, low), colour_at(plot, low, high)) == (
        LIGHT.roles["ink"],
        LIGHT.roles["paper"],
    )


def test_marks_land_on_a_logarithmic_axis_and_follow_the_theme(plot):
    marks = [
        Points([1e-4, 1e-2, 1], [1, 2, 3], 12, colour="train"),
        Line([1e-4, 1], [1, 1e300], framed=False),
    ]
    plot.show_chart(Chart("", Axis(log=True), Axis(), marks))
    left, middle, right = (plot.position_of(x, 2) for x in (1e-4, 1e-2, 1))
    assert abs(left.x() + right.x() - 2 * middle.x()) <= 2
    assert plot.data_at(QPointF(middle)) == pytest.approx((1e-2, 2), rel=0.05)
    assert colour_at(plot, 1e-2, 2) == LIGHT.roles["train"]
    use_theme(DARK)
    QApplication.processEvents()
    assert colour_at(plot, 1e-2, 2) == DARK.roles["train"]


def test_labels_stay_text(plot):
    plot.show_chart(Chart("", Axis("a<b & <i>c</i>"), Axis(), []))
    assert plot.axes[0].label.toPlainText().strip() == "a<b & <i>c</i>"


def test_ticks_say_their_own_value():
    assert [text for _, text in round_ticks(0.09, 0.31, 4)] == ["0.1", "0.2", "0.3"]
    assert [text for _, text in round_ticks(-0.2, 2.2, 9, whole=True)] == ["0", "1", "2"]
    assert [text for _, text in log_ticks(-8.1, 0.1, 3)] == ["10⁻⁶", "0.001", "1"]
    for low, high in ((1e9 + 0.1, 1e9 + 0.9), (1e-9, 3e-9), (-2e7, 5e12)):
        for position, text in round_ticks(low, high, 6):
            written = re.sub("(×|^|(?<=−))10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", lambda at: "e" if at[1] else "1e", text)
            assert float(written.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))) == pytest.approx(
                position, abs=(high - low) * 1e-3
            )


@pytest.mark.parametrize("density", [1, 2])
def test_many_points_are_stamped_where_few_would_be_drawn(plot, monkeypatch, density):
    x, y = np.random.default_rng(0).uniform(size=(2, 300))
    plot.show_chart(Chart("", Axis(), Axis(), [Points(x, y, 9, colour="ink")]))

    def darkness(stamp_above):
        monkeypatch.setattr("mdlgui.gui.plotting.marks_item.STAMP_ABOVE", stamp_above)
        image = QImage(400 * density, 300 * density, QImage.Format.Format_Grayscale8)
        with QPainter(image) as painter:
            plot.paint_onto(painter, QRectF(image.rect()), vector=False)
        return 255.0 - np.frombuffer(image.constBits(), np.uint8).reshape(300 * density, -1)

    stamped, drawn = darkness(200), darkness(1000)
    assert stamped.sum() == pytest.approx(drawn.sum(), rel=0.05)
    assert np.abs(stamped - drawn).sum() < 0.15 * drawn.sum()


def test_during_a_drag_a_label_rides_on_its_line(plot):
    def label_at(height, obstacle):
        line = Line([0, 1], [height, height], name="fit")
        crowd = Points(np.linspace(*obstacle, 50), np.full(50, height), 12)
        plot.show_chart(Chart("", Axis(limits=(0, 1)), Axis(limits=(0, 1)), [line, crowd]))
        return plot.marks.label_places()[line].center()

    before = label_at(0.3, (0, 0.5))
    plot.marks.steady = True
    during = label_at(0.6, (0.5, 1))
    plot.marks.steady = False
    after = label_at(0.6, (0.5, 1))
    assert during.x() == pytest.approx(before.x())
    assert before.y() - during.y() == pytest.approx(0.3 * plot.marks.height())
    assert after.x() < plot.marks.width() / 2 < before.x()
