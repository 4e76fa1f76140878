import json

import pytest

from mdlgui.cli import main


@pytest.fixture
def inspect(tmp_path, capsys):
    def inspect(text, *options):
        path = tmp_path / "table.csv"
        path.write_text(text, encoding="utf-8")
        assert main(["inspect", str(path), "--json", *options]) == 0
        return json.loads(capsys.readouterr().out)

    return inspect


def test_json_describes_every_column(inspect):
    found = inspect("id,when,x,class\n1,2024-01-31,1.5,a\n2,2024-02-01,?,b\n3,,4.5,a\n")
    assert (found["rows"], found["target"], found["class_counts"]) == (3, "class", {"a": 2, "b": 1})
    keys = ("name", "kind", "role", "missing", "mean", "max")
    assert [tuple(column[key] for key in keys) for column in found["columns"]] == [
        ("id", "numeric", "ignored", 0, 2, 3),
        ("when", "date", "input", 1, None, "2024-02-01"),
        ("x", "numeric", "input", 1, 3, 4.5),
        ("class", "categorical", "target", 0, None, None),
    ]


def test_the_options_reach_the_reader(inspect):
    options = "--separator tab --decimal comma --encoding utf-8 --header yes --skip-rows 1 --target a"
    options += " --missing-marks=-200 --not-missing NA --kind c=categorical"
    found = inspect("9\t9\t9\na\tb\tc\n1.500\tNA\t1\n-200\tEU\t2\n", *options.split())
    a, b, c = found["columns"]
    assert (a["role"], a["mean"], b["levels"], c["levels"]) == ("target", 1500, ["EU", "NA"], ["1", "2"])
    assert inspect("1 2 3\n4 5 6\n", "--transpose")["rows"] == 3


def test_the_text_form(capsys):
    assert main(["inspect", "builtin:iris"]) == 0
    text = capsys.readouterr().out
    assert "150 rows, 5 columns" in text and "4.3 to 7.9, mean 5.84333" in text and "setosa (50)" in text


@pytest.mark.parametrize("options", [["--kind", "x"], ["--header", "maybe"], ["--target", "nothing"]])
def test_a_bad_option_exits_2_with_a_message(capsys, options):
    assert main(["inspect", "builtin:iris", *options]) == 2
    assert capsys.readouterr().err.startswith("mdlgui: ")


@pytest.mark.parametrize("saved", ['"{}"', '"{}";;', "{};"])
def test_lines_that_a_spreadsheet_saved_as_one_cell_are_split_again(inspect, saved):
    lines = ["x,kind,y", "1.5,a,3", "2.5,b,4", "4,a,8.5"]
    assert inspect("\n".join(map(saved.format, lines)))["columns"] == inspect("\n".join(lines))["columns"]
    assert inspect("\n".join(map(saved.format, ["1,5", "2,5"])))["columns"][0]["mean"] == 2
