"""Draws the gallery's pictures: the first plot of each lesson, before it has given anything away.

python tests/gui/lessons/draw_gallery.py
"""

import time
from dataclasses import replace

from mdlgui.files.builtin import resource
from mdlgui.gui.app import application
from mdlgui.gui.lessons.texts import example_lab, lesson_texts
from mdlgui.gui.plotting.chart import Texts
from mdlgui.gui.plotting.plot import Plot
from mdlgui.gui.session import OPENING
from mdlgui.gui.theme import LIGHT, use_theme
from mdlgui.gui.window import Window

WIDTH, HEIGHT = 400, 120  # twice the size on screen
EDGE = 26  # pixels cut off at the sides, with the frame and the corner's button


def main():
    app = application()
    use_theme(LIGHT)
    window = Window()
    window.lessons.document.after_asking = lambda then: then()
    window.session.begin(OPENING)
    window.show()

    def settle():
        for _ in range(20):
            app.processEvents()
            time.sleep(0.02)
            while not window.session.runner.idle:
                app.processEvents()
                time.sleep(0.02)

    for name in ("example-lab", *lesson_texts()):
        if name in lesson_texts():
            window.lessons.open(name)
        else:
            window.lessons.open_file(example_lab())
        settle()
        chart = next(plot.chart for plot in window.findChildren(Plot) if plot.isVisible())
        marks = [replace(mark, name="") for mark in chart.marks if not isinstance(mark, Texts)]
        across, up = (replace(axis, hidden=True, label="") for axis in (chart.x, chart.y))
        plot = Plot()
        plot.setFixedSize(WIDTH + 2 * EDGE, HEIGHT + 8)
        plot.show_chart(replace(chart, title="", x=across, y=up, marks=marks))
        plot.show()
        settle()
        picture = plot.grab().copy(EDGE, 4, WIDTH, HEIGHT)
        picture.save(str(resource("lessons", f"{name}.png")))
        plot.close()
    window.shell.close_guards.clear()
    window.close()


if __name__ == "__main__":
    main()
