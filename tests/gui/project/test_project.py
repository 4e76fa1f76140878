"""Projects, autosave, what is remembered, and the files to hand in, through the real window."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAction, QDropEvent
from PySide6.QtWidgets import QApplication

from mdlgui.cli import main
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.reporting.summary import summarise
from mdlgui.files.project import Project, load_project, save_project
from mdlgui.gui import session as session_module
from mdlgui.gui.theme import DARK, LIGHT, theme_of, use_theme
from mdlgui.gui.views.choose.tab import SelectionTab
from mdlgui.gui.window import Window
from tests.gui.project.acting import Button, answer, box_of, do, opened


def test_saved_work_comes_back_without_its_file_and_without_a_rerun(
    window, data, choose, tmp_path, qtbot, monkeypatch
):
    session = window.session
    opened(window, data)
    assert not window.isWindowModified() and data.name in window.windowTitle()
    session.apply(cv="loo")
    results = window.settle()
    session.pick(2)
    session.set_pinned((results,))
    editor = window.show_notes()
    qtbot.keyClicks(editor, "<b>why</b>")
    assert window.isWindowModified()
    choose(tmp_path / "hw.v2")
    do(window, "save")
    assert not window.isWindowModified() and "hw.v2.mdlproj" in window.windowTitle()

    do(window, "new")
    assert (editor.toPlainText(), session.pinned, session.experiment) == ("", (), session_module.OPENING)
    assert not window.isWindowModified()
    data.unlink()
    with monkeypatch.context() as patched:
        patched.setattr("mdlgui.gui.running.runs.evaluate", lambda *_: pytest.fail("it was rerun"))
        opened(window, tmp_path / "hw.v2.mdlproj")
    assert summarise(session.results) == summarise(results)
    assert (session.picked, len(session.pinned), editor.toPlainText()) == (2, 1, "<b>why</b>")
    assert not (session.outdated or window.isWindowModified() or session.can_undo)

    session.apply(cv="kfold:3")
    assert window.settle().study.plan.count == 3
    do(window, "save")
    assert load_project(tmp_path / "hw.v2.mdlproj").results.experiment.cv == "kfold:3"


def test_closing_asks_about_unsaved_work(window, choose, tmp_path):
    window.session.set_notes("mine")
    assert not window.close()
    answer(window, Button.Cancel)
    assert not window.close()
    choose(tmp_path / "nowhere" / "a.mdlproj")
    answer(window, Button.Save)
    assert "folder does not exist" in answer(window, Button.Ok)
    assert window.isVisible() and not window.close()
    choose(tmp_path / "a.mdlproj")
    answer(window, Button.Save)
    assert not window.isVisible() and load_project(tmp_path / "a.mdlproj").notes == "mine"


def test_new_asks_too_and_undo_clears_the_mark(window):
    window.session.apply(seed=4)
    do(window, "undo")
    assert not window.isWindowModified()
    do(window, "redo")
    do(window, "new")
    assert window.session.experiment.seed == 4
    answer(window, Button.Discard)
    assert window.session.experiment.seed == 0


def test_other_data_is_not_saved_over_the_project(window, data, choose, tmp_path):
    choose(tmp_path / "one.mdlproj", tmp_path / "two.mdlproj")
    do(window, "save")
    opened(window, data)
    do(window, "save")
    assert load_project(tmp_path / "one.mdlproj").experiment.data.source == "builtin:sine"
    assert load_project(tmp_path / "two.mdlproj").experiment.data.source == str(data)


def test_a_dropped_project_opens(window, tmp_path):
    save_project(Project(Experiment(), notes="dropped"), tmp_path / "a.MDLPROJ")
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(tmp_path / "a.MDLPROJ")])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(
        window.windowHandle(), QDropEvent(QPointF(), Qt.DropAction.CopyAction, dragged, *keys)
    )
    window.settle()
    assert window.session.notes == "dropped"


def test_a_damaged_project_leaves_the_work_alone(window, tmp_path):
    results = window.session.results
    (tmp_path / "bad.mdlproj").write_bytes(b"PK")
    opened(window, tmp_path / "bad.mdlproj")
    assert "damaged" in answer(window, Button.Ok)
    assert window.session.results is results


def test_results_of_earlier_choices_are_kept_and_marked(window, choose, tmp_path, capsys):
    window.session.start(Experiment(cv="loo"), "never")
    choose(tmp_path / "a.mdlproj")
    do(window, "save")
    do(window, "new")
    opened(window, tmp_path / "a.mdlproj")
    assert window.session.outdated and window.session.results.experiment.cv == "kfold:10"
    assert main(["select", str(tmp_path / "a.mdlproj")]) == 0
    assert "changed after its last run" in capsys.readouterr().err


CRASHING = """
import sys
from pathlib import Path
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.base.monitor import SILENT
from mdlgui.files.project import Project
from mdlgui.gui.project.slot import Slot

slot = Slot(Path(sys.argv[1]))
slot.write(Project(Experiment(seed=9), notes="two hours"), "a<b.csv", SILENT)
print("saved", flush=True)
sys.stdin.read()
"""


def test_work_is_offered_after_a_kill_and_only_then(start, tmp_path, choose):
    folder = tmp_path / "home" / "autosave"
    command = [sys.executable, "-c", CRASHING, folder]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as other:
        assert other.stdout.readline() == "saved\n"
        os.utime(next(folder.glob("*.lock")), (0, 0))  # however long its window has been open
        assert not start().project.autosave.isVisible()
        other.kill()
    undecided = start()
    assert "a<b.csv" in undecided.project.autosave.text.text()
    assert QApplication.activeModalWidget() is None
    undecided.close()
    window = start()
    window.project.autosave.buttons["Recover"].click()
    window.settle()
    assert (window.session.notes, window.session.results.experiment.seed) == ("two hours", 9)
    assert window.isWindowModified() and not window.project.autosave.isVisible()
    choose(tmp_path / "a.mdlproj")
    do(window, "save")
    assert list(folder.iterdir()) == []


def test_two_windows_autosave_apart_and_tidy_up(start, tmp_path):
    def notes():
        return sorted(load_project(path).notes for path in (tmp_path / "home").rglob("*.mdlproj"))

    one = start()
    one.session.set_notes("one")
    one.settle()
    two = start()
    assert not two.project.autosave.isVisible()
    two.session.set_notes("two")
    two.settle()
    assert notes() == ["one", "two"]
    one.close()
    answer(one, Button.Discard)
    assert notes() == ["two"]


def test_a_damaged_autosave_can_be_deleted(start, tmp_path):
    (folder := tmp_path / "home" / "autosave").mkdir(parents=True)
    (folder / "old.mdlproj").write_bytes(b"")
    window = start()
    window.project.autosave.buttons["Recover"].click()
    window.settle()
    assert "damaged" in answer(window, Button.Ok)
    window.project.autosave.buttons["Delete it"].click()
    window.settle()
    assert list(folder.iterdir()) == []


def test_layout_theme_and_recent_files_are_remembered(start, data, qtbot):
    first = start()
    usual, height = first.splitter.sizes()[0], first.height()
    do(first, "theme dark")
    opened(first, data)
    first.resize(790, 700)
    first.settle()
    wider = usual + 10  # the tabs must still fit beside it
    first.splitter.setSizes([wider, sum(first.splitter.sizes()) - wider])
    first.close()
    use_theme(LIGHT)
    second = start()
    assert (second.splitter.sizes()[0], second.height(), theme_of(second)) == (wider, 700, DARK)
    second.project.recent.menu.aboutToShow.emit()
    entry = second.project.recent.menu.actions()[0]
    assert "R&&D" in entry.text()
    entry.trigger()
    second.settle()
    assert second.session.results.data.rows == 24
    do(second, "reset layout")
    assert (second.splitter.sizes()[0], second.height(), theme_of(second)) == (usual, height, LIGHT)


def test_the_settings_of_the_first_release_still_hold(start, tmp_path):
    (home := tmp_path / "home").mkdir()
    shutil.copy(Path(__file__).with_name("settings-version-1.ini"), home / "settings.ini")
    window = start()
    assert theme_of(window) is DARK and window.splitter.sizes()[0] == 290
    assert window.width() <= max(window.screen().size().width(), window.minimumSizeHint().width())
    tab = window.tabs.tab(SelectionTab)
    assert tab.fit.height() > 0.8 * tab.height()  # the table had a third of the tab


def test_a_home_that_cannot_be_written_is_no_obstacle(start, tmp_path, choose):
    (tmp_path / "file").touch()  # not even an administrator can make a folder in it
    window = start(tmp_path / "file" / "home")
    window.session.set_notes("mine")
    window.settle()
    assert box_of(window) is None and "no autosave" in window.statusBar().currentMessage()
    choose(tmp_path / "a.mdlproj")
    do(window, "save")
    assert window.close() and load_project(tmp_path / "a.mdlproj").notes == "mine"


def test_the_script_and_the_predictions_follow_the_picked_candidate(window, data, choose, tmp_path):
    opened(window, data)
    window.session.pick(0)  # degree 0, which predicts the mean
    (tmp_path / "new.csv").write_text("x\n3\n10\n")
    choose(tmp_path / "new.csv", tmp_path / "out.csv", tmp_path / "held.csv", tmp_path / "s.py", data)
    do(window, "predict")
    predicted = [float(line.split(",")[1]) for line in (tmp_path / "out.csv").read_text().splitlines()[1:]]
    assert predicted == pytest.approx([window.session.results.data.y.mean()] * 2)
    do(window, "export held-out")
    assert len((tmp_path / "held.csv").read_text().splitlines()) == 25
    do(window, "export script")
    assert "s.script-data.csv" in answer(window, Button.Ok)
    do(window, "export held-out")
    assert "would overwrite the input" in answer(window, Button.Ok)


def test_a_file_that_was_read_again_cannot_be_handed_in_before_it_is_run(window, data):
    opened(window, data)
    data.write_text(data.read_text() + "30,1.5\n")
    window.session.open(window.session.experiment.data, "never")
    window.settle()
    assert not window.findChild(QAction, "export script").isEnabled()


def test_typing_in_the_notes_takes_the_editing_keys(window, qtbot):
    window.session.apply(seed=4)
    window.settle()
    editor = window.show_notes()
    editor.setFocus()
    QApplication.clipboard().setText("pasted")
    qtbot.keyClick(editor, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    assert window.session.notes == "pasted"
    qtbot.keyClick(editor, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert (window.session.notes, window.session.experiment) == ("", Experiment(seed=4))


def test_the_command_line_opens_projects_and_writes_outputs(qtbot, data, tmp_path, monkeypatch):
    seen = []

    def until_idle(*_):
        [window] = [w for w in QApplication.topLevelWidgets() if isinstance(w, Window) and w.isVisible()]
        qtbot.waitUntil(lambda: window.session.runner.idle, timeout=60_000)
        seen.append((window.windowTitle(), window.isWindowModified(), window.session.results.experiment.cv))
        window.shell.close_guards.clear()
        window.close()
        window.deleteLater()
        return 0

    monkeypatch.setattr(QApplication, "exec", until_idle)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.chdir(tmp_path)
    for words in ([data, "--cv", "loo", "--save", "p.mdlproj"], ["p.mdlproj", "--script", "s.py"]):
        assert main(list(map(str, words))) == 0
    assert main(["p.mdlproj", "--cv", "kfold:3"]) == 0
    title = "p.mdlproj[*] – MDL Lab"
    assert seen == [(title, False, "loo"), (title, False, "loo"), (title, True, "kfold:3")]
    assert "LeaveOneOut" in Path("s.py").read_text()


@pytest.mark.parametrize("name", ["version-1", "release-1.1", "percents-1.1"])
def test_a_released_projects_results_are_those_of_its_choices(window, name):
    opened(window, Path(__file__).parents[2] / f"files/project/samples/{name}.mdlproj")
    assert window.session.results is not None and not window.session.outdated
    assert "earlier choices" not in window.verdict.state.text()
