"""What cannot be run is refused with its reason: it neither hangs nor ends in a fault."""

import pytest

from mdlgui.cli import main


@pytest.mark.parametrize("folds", ["1", "0", "-1"])
def test_too_few_outer_folds(capsys, folds):
    assert main(["select", "builtin:iris", f"--nested={folds}"]) == 2
    assert "needs 2 to 150 outer folds" in capsys.readouterr().err


def test_the_bootstrap_with_one_group_left(tmp_path, capsys):
    (path := tmp_path / "a.csv").write_text(
        "g,x,y\n" + "".join(f"{'abc'[n % 3]},{n},{n * n}\n" for n in range(30))
    )
    options = ["--model", "linear", "--groups", "g", "--cv", "bootstrap", "--nested", "2"]
    assert main(["select", str(path), *options]) == 2
    assert "at least 2 groups" in capsys.readouterr().err


def test_nested_folds_with_no_inner_validation_are_compared_with_guessing(capsys):
    assert main(["select", "builtin:iris", "--model", "lda", "--cv", "none", "--nested", "3"]) == 0
    assert "guessing gets 67% wrong" in " ".join(capsys.readouterr().out.split())


@pytest.mark.parametrize("last", ["9999-12-31 23:59:59.997", "31/12/9999 23:59:59.9999999"])
def test_the_last_day_of_the_calendar_is_a_date(tmp_path, capsys, last):
    first = "2020-01-13" if "-" in last else "13/01/2020"
    (path := tmp_path / "a.csv").write_text(f"until,x,y\n{first},0,0.5\n{last},3,4.5\n{first},1,2.5\n")
    assert main(["inspect", str(path)]) == 0
    assert "2020-01-13 to 9999-12-31 23:59:59" in capsys.readouterr().out
