import sys

import pytest

from mdlgui.cli import main, qt_check


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings all that it needs")
def test_a_missing_library_is_named_with_its_package(monkeypatch, capsys):
    monkeypatch.setenv("QT_QPA_PLATFORM", "xcb")
    monkeypatch.setattr(qt_check, "_loads", lambda library: library != "libxcb-cursor.so.0")
    assert main([]) == 2
    assert capsys.readouterr().err.endswith("sudo apt install libxcb-cursor0\n")
