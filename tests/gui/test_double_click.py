"""Starting from the desktop, where nobody reads standard output or error."""

import sys

import pytest
from PySide6.QtWidgets import QApplication, QMessageBox

from mdlgui.cli import main
from mdlgui.gui.window import Window


@pytest.fixture(params=["windows", "linux"])
def double_click(request, qtbot, tmp_path, monkeypatch):
    """Returns all that the window says about problems, once it has settled."""
    said = []

    def until_idle(app):
        [window] = [w for w in QApplication.topLevelWidgets() if isinstance(w, Window) and w.isVisible()]
        qtbot.waitUntil(lambda: window.session.runner.idle, timeout=60_000)
        for box in window.findChildren(QMessageBox):
            said.append(box.text())
            box.close()
        said.append(window.data_panel.problem.text())
        window.shell.close_guards.clear()
        window.close()
        window.deleteLater()
        return 0

    def start(*words):
        with monkeypatch.context() as patch:
            patch.setattr(QApplication, "exec", until_idle)
            patch.setattr(sys, "excepthook", sys.excepthook)
            patch.setenv("MDLGUI_HOME", str(tmp_path / "home"))
            if request.param == "windows":
                patch.setattr(sys, "stdout", None)
                patch.setattr(sys, "stderr", None)
            else:
                patch.setenv("MDLGUI_DESKTOP", "1")
            assert main(list(map(str, words))) == 0
        return "".join(said)

    return start


def test_a_sound_project_opens_without_a_word(double_click, tmp_path):
    assert main(["select", "builtin:sine", "--save", str(tmp_path / "a.mdlproj")]) == 0
    assert double_click(tmp_path / "a.mdlproj") == ""


@pytest.mark.parametrize(
    ("name", "content", "word"), [("a.mdlproj", b"PK\3\4", "damaged"), ("a.csv", b"", "empty")]
)
def test_a_bad_file_is_explained_in_the_window(double_click, tmp_path, name, content, word):
    (tmp_path / name).write_bytes(content)
    assert word in double_click(tmp_path / name)


def test_a_fault_at_the_start_is_logged_and_shown(double_click, tmp_path, monkeypatch):
    monkeypatch.setattr("mdlgui.cli.window.starting_project", lambda arguments: 1 / 0)
    assert "fault in MDL Lab" in double_click()
    assert "ZeroDivisionError" in (tmp_path / "home" / "errors.log").read_text()


def test_a_terminal_gets_the_message_and_no_window(tmp_path, capsys):
    (tmp_path / "a.mdlproj").write_bytes(b"PK\3\4")
    assert main([str(tmp_path / "a.mdlproj")]) == 2
    assert "damaged" in capsys.readouterr().err
