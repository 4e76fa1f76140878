"""The ways in which saved or finished work could be lost, each through the real window."""

import sys
import threading
from dataclasses import replace

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication

from mdlgui.cli import main, starting
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.reporting.summary import summarise
from mdlgui.files.project import Project, load_project, save_project
from mdlgui.gui.project import preferences, saving
from mdlgui.gui.window import Window
from tests.gui.project.acting import Button, answer, box_of, do, opened


@pytest.fixture
def homework(window, data, choose, tmp_path):
    """The file of a finished run on 24 rows, which the window has just saved."""
    opened(window, data)
    window.session.apply(models=(ModelGrid.of("polynomial", degree="0..2"),), cv="kfold:3")
    window.settle()
    choose(tmp_path / "hw.mdlproj")
    do(window, "save")
    return tmp_path / "hw.mdlproj"


@pytest.fixture
def slow_disk(monkeypatch):
    """Saves wait until this is set."""
    ready = threading.Event()

    def save(*arguments):
        assert ready.wait(60)
        save_project(*arguments)

    monkeypatch.setattr(saving, "save_project", save)
    yield ready
    ready.set()


def open_other_data(window):
    QApplication.clipboard().setText("u,v\n" + "".join(f"{u},{u % 7}.5\n" for u in range(12)))
    do(window, "paste")


def rows_in(path):
    project = load_project(path)
    return project.tables[0][1].rows, project.results.data.rows


def test_a_save_from_another_window_is_not_erased_unasked(start, tmp_path):
    path = tmp_path / "hw.mdlproj"
    save_project(Project(Experiment(criteria=("cv",))), path)
    one, two = start(), start()
    for window, notes in ((one, "first"), (two, "second")):
        opened(window, path)
        window.session.set_notes(notes)
    do(one, "save")
    assert box_of(one) is None
    do(two, "save")
    assert "has changed hw.mdlproj" in answer(two, Button.Cancel)
    assert load_project(path).notes == "first" and two.isWindowModified()

    two.close()
    answer(two, Button.Save)
    assert two.isVisible() and box_of(two).button(Button.Save).text() == "&Keep both"
    box_of(two).button(Button.Save).click()
    two.settle()
    assert not two.isVisible()
    assert [load_project(p).notes for p in (path, tmp_path / "hw (2).mdlproj")] == ["first", "second"]


def test_only_changed_contents_raise_the_question(window, homework):
    homework.write_bytes(homework.read_bytes())  # as a synchronised folder does
    do(window, "save")
    homework.unlink()
    do(window, "save")
    assert box_of(window) is None
    save_project(Project(Experiment(), notes="from a script"), homework)
    do(window, "save")
    answer(window, Button.Discard)
    assert rows_in(homework) == (24, 24)
    do(window, "save")
    assert box_of(window) is None


@pytest.mark.parametrize("saved_before", [True, False])
def test_stopping_a_run_keeps_the_last_finished_results(window, homework, qtbot, saved_before):
    session = window.session
    if not saved_before:
        session.apply(seed=5)
    finished = summarise(window.settle())
    session.pick(1)
    session.start(replace(session.experiment, models=(ModelGrid.of("network", epochs="100000"),)))
    qtbot.waitUntil(lambda: session.results.stage == "validating", timeout=60_000)
    do(window, "stop")
    assert not window.findChild(QAction, "export script").isEnabled()
    do(window, "save")
    project = load_project(homework)
    assert (summarise(project.results), project.picked, project.outdated) == (finished, 1, True)
    assert "results of the last finished run" in window.statusBar().currentMessage()
    assert not window.isWindowModified()


def test_part_of_a_stopped_run_does_not_replace_a_finished_one_unasked(window, homework, qtbot):
    session = window.session
    models = ModelGrid.of("linear"), ModelGrid.of("network", epochs="100000")
    session.start(replace(session.experiment, models=models))
    qtbot.waitUntil(lambda: bool(session.results.grids_done), timeout=60_000)
    do(window, "stop")
    do(window, "save")
    assert "holds a finished one" in answer(window, Button.Save)
    assert "when the run was stopped" in window.statusBar().currentMessage()
    kept = [load_project(path).results.candidates for path in (homework, homework.with_stem("hw (2)"))]
    assert [[one.family for one in run] for run in kept] == [["polynomial"] * 3, ["linear"]]


def test_a_mended_test_file_is_read_again(window, homework, tmp_path):
    session, path = window.session, tmp_path / "test.csv"
    for rows in (4, 5):
        path.write_text("x,t\n" + "".join(f"{x}.5,{x}\n" for x in range(rows)))
        session.open_test(DataRef(str(path)))
        assert window.settle().data.test.rows == rows
        do(window, "save")
    do(window, "undo")
    assert session.results.data.test.rows == 4


def test_undo_from_other_data_finds_the_saved_results_again(window, homework, monkeypatch):
    saved = window.session.results
    open_other_data(window)
    monkeypatch.setattr("mdlgui.gui.running.runs.evaluate", lambda *_: pytest.fail("it was rerun"))
    do(window, "undo")
    assert window.session.results is saved


def test_reading_a_changed_file_can_be_undone(window, homework, data):
    session = window.session
    session.apply(models=None, cv=None)  # so that reading again changes no choice
    window.settle()
    do(window, "save")
    saved = session.results
    data.write_text(data.read_text() + "30,1.5\n")
    opened(window, data)
    assert session.results.data.rows == 25 and window.isWindowModified()
    do(window, "undo")
    assert session.results is saved and session.setup.table.rows == 24 and not window.isWindowModified()
    do(window, "redo")
    assert session.results.data.rows == 25


@pytest.mark.parametrize("with_options", [False, True])
def test_changed_data_does_not_replace_the_stored_data_unasked(window, homework, data, with_options):
    opened(window, homework)
    data.write_text(data.read_text() + "30,1.5\n")
    ref = window.session.experiment.data
    if with_options:
        window.session.reread(replace(ref, reading=replace(ref.reading, separator=",")))
        window.settle()
        answer(window, Button.Yes)
    else:
        opened(window, data)
    do(window, "save")
    assert "differs from the data stored" in answer(window, Button.Save)
    assert (rows_in(homework), rows_in(homework.with_stem("hw (2)"))) == ((24, 24), (25, 25))


def test_an_unchanged_file_raises_no_question(window, homework, data):
    opened(window, data)
    do(window, "save")
    assert box_of(window) is None and load_project(homework).experiment.cv is None


def test_other_pasted_cells_are_other_data(window, data, choose, tmp_path):
    choose(tmp_path / "one.mdlproj", tmp_path / "two.mdlproj")
    for cells in (data.read_text(), data.read_text() + "30,1.5\n"):
        QApplication.clipboard().setText(cells)
        do(window, "paste")
        do(window, "save")
    assert [rows_in(tmp_path / name) for name in ("one.mdlproj", "two.mdlproj")] == [(24, 24), (25, 25)]


@pytest.mark.parametrize("command", ["quit", "new", "stop"])
def test_nothing_cancels_a_save_in_progress(window, homework, slow_disk, command):
    window.session.set_notes("last words")
    window.findChild(QAction, "save").trigger()
    window.session.stop() if command == "stop" else window.findChild(QAction, command).trigger()
    assert box_of(window) is None and window.isVisible()
    slow_disk.set()
    window.settle()
    assert load_project(homework).notes == "last words" and box_of(window) is None
    assert window.isVisible() == (command != "quit")
    assert window.session.notes == ("" if command == "new" else "last words")


def test_every_save_in_a_queue_is_written(window, slow_disk, choose, tmp_path):
    paths = [tmp_path / f"{name}.mdlproj" for name in "abc"]
    choose(*paths)
    for path in paths:
        window.session.set_notes(path.stem)
        window.findChild(QAction, "save as").trigger()
    window.close()
    slow_disk.set()
    window.settle()
    assert [load_project(path).notes for path in paths] == list("abc") and not window.isVisible()


def test_a_failed_save_keeps_the_window_open(window, slow_disk, choose, tmp_path):
    choose(tmp_path / "nowhere" / "a.mdlproj")
    window.findChild(QAction, "save").trigger()
    window.close()
    slow_disk.set()
    window.settle()
    assert "folder does not exist" in answer(window, Button.Ok) and window.isVisible()


def test_notes_and_pinned_runs_do_not_follow_to_other_data_unnoticed(window, homework, data):
    session, notice = window.session, window.project.carried_over
    assert not notice.isVisible()
    pinned = (session.results,)
    session.set_notes("about the first table")
    session.set_pinned(pinned)
    open_other_data(window)
    assert notice.isVisible() and f"notes and pinned run from {data.name}" in notice.text.text()
    notice.buttons["Leave them behind"].click()
    answer(window, Button.Discard)
    assert (session.notes, session.pinned, notice.isVisible()) == ("", (), False)
    do(window, "undo")
    assert (session.notes, session.pinned, notice.isVisible()) == ("about the first table", pinned, False)
    do(window, "redo")
    notice.buttons["Keep them"].click()
    assert (session.notes, notice.isVisible()) == ("about the first table", False)


def test_settings_and_the_named_project_are_read_on_workers(qtbot, tmp_path, monkeypatch):
    threads = []

    def watched(function):
        return lambda *arguments: threads.append(threading.current_thread()) or function(*arguments)

    def until_idle(_):
        [window] = [w for w in QApplication.topLevelWidgets() if isinstance(w, Window) and w.isVisible()]
        qtbot.waitUntil(lambda: window.session.runner.idle, timeout=60_000)
        assert (window.session.notes, window.project.recent.paths) == ("mine", [path])
        window.shell.close_guards.clear()
        window.close()
        window.deleteLater()
        return 0

    path = tmp_path / "a.mdlproj"
    save_project(Project(Experiment(criteria=("cv",)), notes="mine"), path)
    settings = watched(preferences.QSettings)
    settings.Format = preferences.QSettings.Format
    monkeypatch.setattr(preferences, "QSettings", settings)
    monkeypatch.setattr(starting, "load_project", watched(load_project))
    monkeypatch.setattr(QApplication, "exec", until_idle)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setenv("MDLGUI_HOME", str(tmp_path / "home"))
    assert main([str(path)]) == 0
    assert len(threads) >= 3 and threading.main_thread() not in threads
    assert "geometry" in (tmp_path / "home" / "settings.ini").read_text()


def test_two_windows_share_their_recent_files(start, tmp_path):
    one, two = start(), start()
    for window, name in ((one, "a.csv"), (two, "b.csv")):
        window.project.recent.add(tmp_path / name)
        window.settle()
    one.shell.menus["File"].aboutToShow.emit()
    one.settle()
    assert [path.name for path in one.project.recent.paths] == ["b.csv", "a.csv"]


def test_edited_notes_are_saved_before_they_are_left_behind(window, homework):
    window.session.set_notes("written after the last save")
    open_other_data(window)
    window.project.carried_over.buttons["Leave them behind"].click()
    assert homework.name in answer(window, Button.Save)
    assert window.session.notes == ""
    stored = load_project(homework)
    assert stored.notes == "written after the last save" and stored.results is not None
    assert stored.experiment.data != window.session.experiment.data


def test_notes_typed_while_a_project_loads_are_not_dropped_unasked(window, homework):
    window.project.document.open(homework)
    window.session.set_notes("typed meanwhile")
    window.settle()
    assert "Save your work" in answer(window, Button.Cancel)
    assert window.session.notes == "typed meanwhile"


def test_of_two_windows_that_save_at_once_one_is_asked(start, tmp_path):
    path, one, other = tmp_path / "shared.mdlproj", start(), start()
    one.project.document.save_to(path)
    one.settle()
    opened(other, path)
    for window, notes in ((one, "one"), (other, "other")):
        window.session.set_notes(notes)
    for window in (one, other):
        window.project.document.save()
    one.settle(), other.settle()
    (asked,) = [window for window in (one, other) if box_of(window)]
    answer(asked, Button.Save)
    assert {load_project(saved).notes for saved in tmp_path.glob("shared*")} == {"one", "other"}
