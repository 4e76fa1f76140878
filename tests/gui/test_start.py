"""What the window does, and leaves undone, before its first plot."""

import json
import os
import subprocess
import sys

FIRST_PLOT = """
import json, os, sys
from mdlgui.cli import main
from mdlgui.gui.plotting.marks_item import MarksItem
def paint(self, *arguments):
    if self.chart.marks:
        print(json.dumps(list(sys.modules)), flush=True)
        os._exit(0)
MarksItem.paint = paint
main([])
"""
LATER = ("sklearn", "scipy", "psutil", "jinja2", "mdlgui.api", "mdlgui.files.script", "mdlgui.cli.select")


def test_the_first_plot_waits_for_no_library_that_it_does_not_need(tmp_path):
    environment = os.environ | {"MDLGUI_HOME": str(tmp_path), "QT_QPA_PLATFORM": "offscreen"}
    ran = subprocess.run(
        [sys.executable, "-c", FIRST_PLOT], env=environment, capture_output=True, timeout=120
    )
    imported = json.loads(ran.stdout)
    assert "mdlgui.gui.views.choose.tab" in imported
    assert [name for name in LATER if name in imported] == []


def test_rows_that_join_a_panel_late_take_their_places(qtbot, window):
    panel = window.validation_panel
    panel.more.click()
    window.settle()
    fields = [panel.scheme, panel.count, panel.score, panel.groups, panel.repeats, panel.nested]
    assert all(field.isVisible() for field in fields)
    assert sorted(fields, key=lambda field: field.y()) == fields
    panel.more.click()
    assert [field for field in fields if field.isVisible()] == fields[:3]


def test_qt_does_not_keep_the_source_of_later_modules():
    code = "import linecache, mdlgui.gui.window, tomllib; print(tomllib.__file__ in linecache.cache)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
