"""A project reads, and an export replaces, only the files that the user has agreed to."""

from dataclasses import replace

import pytest

from mdlgui.cli import main
from mdlgui.engine.experiment import DataRef, Experiment, ReadOptions
from mdlgui.files.project import Project, load_project, save_project
from mdlgui.files.project.contents import Lab
from mdlgui.files.reading import read_pasted
from tests.gui.project.acting import Button, answer, box_of, do, opened

LAB = Lab(text="# Lab\n\nQuestion: What?\n")
HELD = read_pasted("x,t\n" + "".join(f"{x},{x % 7}.25\n" for x in range(30)), "held", ReadOptions())


def naming(data, way):
    private, own = DataRef(str(data)), DataRef("own.csv")
    quick = Experiment(criteria=("cv",))
    return {
        "data": Project(replace(quick, data=private), lab=LAB),
        "test": Project(replace(quick, data=own, test=private), ((own, HELD),), lab=LAB),
        "read again": Project(
            replace(quick, data=own, test=private), ((own, HELD), (private, HELD)), lab=LAB
        ),
    }[way]


@pytest.mark.parametrize("way", ["data", "test", "read again"])
def test_a_file_that_a_project_names_stays_out_of_what_is_saved(window, data, tmp_path, way):
    save_project(naming(data, way), lab := tmp_path / "lab.mdlproj")
    opened(window, lab)
    if way != "read again":
        assert str(data) in answer(window, Button.Cancel)
    window.project.document.save_to(saved := tmp_path / "mine.mdlproj")
    window.settle()
    assert {table.name for _, table in load_project(saved).tables} <= {"held"}


@pytest.mark.parametrize("way", ["data", "test"])
def test_it_is_read_once_the_user_agrees(window, data, tmp_path, way):
    save_project(naming(data, way), lab := tmp_path / "lab.mdlproj")
    opened(window, lab)
    answer(window, Button.Yes)
    used = window.session.results.data
    assert (used if way == "data" else used.test).rows == 24


def test_other_reading_options_ask_too(window, data, tmp_path):
    ref = DataRef(str(data))
    save_project(Project(Experiment(ref), ((ref, HELD),)), lab := tmp_path / "lab.mdlproj")
    opened(window, lab)
    window.session.reread(replace(window.session.experiment.data, reading=ReadOptions(separator=",")))
    window.settle()
    assert window.session.setup.table.rows == 30
    answer(window, Button.Yes)
    assert window.session.setup.table.rows == 24


@pytest.mark.parametrize("way", ["data", "test"])
def test_the_command_line_refuses(data, tmp_path, capsys, way):
    save_project(naming(data, way), lab := tmp_path / "lab.mdlproj")
    assert main(["select", str(lab)]) == 2
    assert str(data) in capsys.readouterr().err


def test_the_scripts_data_is_not_replaced_unasked(window, choose, tmp_path):
    (beside := tmp_path / "mine.script-data.csv").write_text("my own")
    choose(tmp_path / "mine.py", tmp_path / "mine.py")
    do(window, "export script")
    assert beside.name in answer(window, Button.Cancel)
    assert beside.read_text() == "my own" and not (tmp_path / "mine.py").exists()
    do(window, "export script")
    answer(window, Button.Yes)
    box_of(window).accept()
    assert beside.read_text().startswith("x,t")


def test_hand_in_does_not_replace_a_pdf_unasked(window, choose, tmp_path):
    (essay := tmp_path / "essay.pdf").write_text("my essay")
    window.session.set_lab(LAB)
    choose(tmp_path / "essay.mdlproj")
    window.lessons.labs._hand_in("Ana", "1")
    assert "essay.pdf" in answer(window, Button.Cancel)
    assert essay.read_text() == "my essay"
