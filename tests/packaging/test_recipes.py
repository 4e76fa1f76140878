"""The parts of the installer builds that can be checked in a moment. packaging/smoke.py tries the rest."""

import math
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
from importlib import import_module
from importlib.metadata import requires
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
RECIPES = ROOT / "packaging"


@pytest.fixture
def recipe(monkeypatch):
    monkeypatch.syspath_prepend(RECIPES)
    return import_module


def test_every_dependency_has_a_pin_that_satisfies_it(recipe):
    pins = recipe("toolchain").pins()
    for line in tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]:
        requirement = Requirement(line)
        assert pins[requirement.name] in requirement.specifier


def test_what_a_pinned_library_needs_is_pinned_too(recipe):
    """The Windows build installs the pins and nothing else."""
    pinned = {canonicalize_name(name) for name in recipe("toolchain").pins()}
    for name in "scikit-learn", "scipy", "pyqtgraph", "jinja2", "joblib":
        needs = [Requirement(line) for line in requires(name) or ()]
        assert {canonicalize_name(need.name) for need in needs if not need.marker} <= pinned


def test_the_floor_is_the_newest_version_that_a_file_needs_and_not_one_that_it_defines(recipe):
    headers = (
        "Version definitions:\n2 0x00 0x0b792650 GCC_9.0.0\n"
        "Version References:\n  required from libc.so.6:\n"
        "    0x06969188 0x00 05 GLIBC_2.28\n    0x0d696919 0x00 04 GLIBC_2.9\n"
        "  required from libstdc++.so.6:\n    0x0297f871 0x00 03 GLIBCXX_3.4.21\n"
    )
    assert recipe("linux_installers").versions_needed(headers) == {"GLIBC": "2.28", "GLIBCXX": "3.4.21"}


def test_all_missing_tools_are_named_at_once(recipe):
    with pytest.raises(SystemExit, match=r"(?s)Missing: no-a, /no/b\.so\..*sudo apt install a libb$"):
        recipe("toolchain").require({"no-a": "a", sys.executable: "python3", "/no/b.so": "libb"})


def test_an_interrupted_or_outdated_environment_is_made_again(recipe, tmp_path):
    cached, made = recipe("toolchain").cached, []

    def make(folder):
        folder.mkdir()
        made.append(folder)
        if len(made) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cached(tmp_path / "env", "1", make)
    for pins, count in ("1", 2), ("1", 2), ("2", 3):
        cached(tmp_path / "env", pins, make)
        assert len(made) == count


def test_the_uninstaller_names_each_file_before_its_folder(recipe, tmp_path):
    (tmp_path / "Lib").mkdir()
    (tmp_path / "Lib" / "a$b.py").touch()
    script = recipe("windows_installers").removal_script(tmp_path)
    assert script == 'Delete "$INSTDIR\\Lib\\a$$b.py"\nRMDir "$INSTDIR\\Lib"\n'


@pytest.mark.parametrize("path", ["", "C:\\A", "%SystemRoot%;C:\\MDL Lab 2;"])
def test_path_gains_one_entry_and_is_restored(path):
    edited, folder = runpy.run_path(RECIPES / "windows" / "path_entry.py")["edited"], "C:\\MDL Lab"
    added = edited(edited(path, "add", folder.upper() + "\\"), "add", folder)
    assert added == f"{path};{folder}".lstrip(";")
    assert edited(added, "remove", folder) == path


def test_only_rounding_counts_as_a_small_difference(recipe):
    difference = recipe("smoke_checks").difference
    assert difference({"a": [100.0, "x"]}, {"a": [99.0, "x"]}) == pytest.approx(0.01)
    for other in [{"a": [1, 3]}, {"a": [1]}, {"b": [1, 2]}, {"a": [1, None]}]:
        assert difference({"a": [1, 2]}, other) == math.inf


@pytest.fixture
def install(tmp_path):
    """Run the Linux per-user script on a tiny application, for a user whose home is `tmp_path`."""
    if sys.platform != "linux" or os.uname().machine != "x86_64":
        pytest.skip("the installer is for Linux on x86-64")
    tree = shutil.copytree(RECIPES / "linux", tmp_path / "unpacked")
    for folder in "opt/mdlgui/_internal", "opt/mdlgui/licences", "usr/share/applications":
        (tree / folder).mkdir(parents=True)
    (tree / "opt/mdlgui/mdlgui").touch()
    shutil.copy(tree / "mdlgui.desktop", tree / "usr/share/applications")
    variables = {"HOME": str(tmp_path), "USER_PWD": str(tmp_path), "PATH": os.environ["PATH"]}
    return lambda *words: subprocess.run(
        ["sh", *words], cwd=tree, env=variables, capture_output=True, text=True
    )


def test_installing_for_one_user_and_removing_keeps_their_files(install, tmp_path):
    folder, entry = tmp_path / "Zoë's R&D", tmp_path / ".local/share/applications/mdlgui.desktop"
    assert install("install.sh", "2.17", folder.name).returncode == 0
    assert f'"{folder}/mdlgui" %f' in entry.read_text("utf-8")
    (folder / "homework.mdlproj").touch()
    assert install(folder / "uninstall.sh").returncode == 0
    assert [path.name for path in folder.iterdir()] == ["homework.mdlproj"]
    assert not entry.exists()


def test_the_installer_refuses_an_old_system_and_a_folder_in_use(install, tmp_path):
    assert "glibc 9.1 or later" in install("install.sh", "9.1").stderr
    (tmp_path / "work" / "licences").mkdir(parents=True)
    assert "already holds 'licences'" in install("install.sh", "2.17", "work").stderr
    assert not (tmp_path / ".local").exists()
