"""The line under the headline, its Review list, and dialogs that must fit the screen."""

import numpy as np
from PySide6.QtCore import QUrl

from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.gui.dialogs import tell


def untidy_table(path):
    """Two row numbers and a constant, which are all left out."""
    noise = np.random.default_rng(0).normal(size=(60, 2)).round(3)
    lines = (f"{row + 1},case{row},7,{x},{x + error}" for row, (x, error) in enumerate(noise))
    path.write_text("\n".join(["id,<b>name</b>,same,x,y", *lines]))
    return Experiment(DataRef(str(path)), models=(ModelGrid("linear"),), criteria=("cv",))


def follow(window, label):
    listed = window.check_strip.pane.text
    listed.anchorClicked.emit(QUrl(listed.document().find(label).charFormat().anchorHref()))
    return window.settle()


def test_what_was_done_is_one_line_and_each_is_undone_in_one_click(window, tmp_path):
    window.session.start(untidy_table(tmp_path / "untidy.csv"))
    inputs, strip = window.settle().data.inputs, window.check_strip
    done = [check for check in window.session.results.checks if check.mended]
    assert len(done) > 1 and strip.message.whole.startswith(f"{len(done)} things were done to the data")
    assert strip.height() < 2 * strip.fontMetrics().height() + 4
    strip.review.click()
    assert all(check.message in strip.pane.text.toPlainText() for check in done)
    undo = next(check for check in done if check.column == "id").mends[0]
    assert [item.name for item in inputs] == ["x"]
    assert "id" in [item.name for item in follow(window, undo.label).data.inputs]
    window.session.undo()
    window.settle()
    assert follow(window, "Use it as it is").experiment.as_is


def test_a_long_message_leaves_its_button_on_the_screen_and_loses_no_word(window):
    text = "\n\n".join(
        f"Column {number} has values that were never seen in training." for number in range(90)
    )
    box = tell(window, "Saved", text)
    assert box.height() < 400 and box.detailedText() == text
    box.close()
