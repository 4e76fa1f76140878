"""Options as people type them, and the manual that lists them."""

import argparse
import json
import re
from inspect import signature
from pathlib import Path

import pytest

import mdlgui
from mdlgui.cli import COMMANDS, command_named, main, window
from mdlgui.engine.models import FAMILIES

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{n % 7},{n * n % 11},{n % 5},{n % 3}\n" for n in range(30))
    Path("d.csv").write_text(f"a,b,c,y\n{rows}")

    def run(line):
        status, printed = main(line.split()), capsys.readouterr()
        if status == 0:
            assert printed.err == ""
            return json.loads(printed.out) if "--json" in line else printed.out
        assert (status, printed.out, printed.err.count("\n")) == (2, "", 1)
        return printed.err

    return run


@pytest.mark.parametrize(
    "line",
    [
        "--cv stratified:3 --features a,b --model knn k=1,3 d.csv",
        "--cv stratified:3 --features a,b --model knn k=1,3 --header ./d.csv",
        "d.csv --cv 3 --features a --features b --model knn k = 1, 3",
        "d.csv --cv 3 --ignore c --ignore y --target y --model knn k=1,3",
    ],
)
def test_spellings_and_places_that_mean_the_same(run, line):
    expected = run("select d.csv --json --cv stratified:3 --features a,b --model knn k=1,3")
    assert run(f"select --json {line}") == expected


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("select d.csv --features a b", "join a list with commas"),
        ("slect d.csv", "A command comes first"),
        ("select d.csv --rows 10", "for generated data"),
        ("select builtin:sine --order 5", "builtin:polynomial"),
        ("select d.csv --test d.csv --test-share 0.2", "one test set"),
        ("select d.csv --model knn k 3", "PARAM=VALUES"),
        ("select d.csv --model polynomial degree=9", "Polynomial: It has more weights"),
        ("inspect work.mdlproj", "is a project"),
    ],
)
def test_an_option_that_cannot_be_followed_is_refused(run, line, words):
    assert words in run(line)


def test_the_score_decides_the_task_of_whole_numbers(run):
    assert run("select d.csv --model knn --json")["task"] == "classification"
    assert run("select d.csv --model knn --json --score rmse")["task"] == "regression"


def test_the_text_names_the_model_and_its_doubts(run):
    assert "Model: Logistic regression." in run("select d.csv --criteria cv")
    text = run("select d.csv --cv none --model knn --model naive-bayes")
    assert "MDL scored 1 of 2 candidates" in " ".join(text.split())
    assert "30 classes in 30 rows" in run("select builtin:sine --task classification --model knn")


@pytest.mark.parametrize("command", [window, *map(command_named, COMMANDS)])
def test_the_reference_lists_every_option(command):
    parser = argparse.ArgumentParser()
    command.configure(parser)
    documented = set(re.findall(r"--[\w-]+", (DOCS / "command-line.md").read_text("utf-8")))
    assert set(re.findall(r"--[a-z][\w-]+", parser.format_usage())) <= documented


def keys_in(value):
    if isinstance(value, list):
        return set().union(*map(keys_in, value))
    if not isinstance(value, dict):
        return set()
    named_by_the_data = ("params", "parts", "class_counts", "importances", "importance_errors")
    return set(value).union(*(keys_in(item) for key, item in value.items() if key not in named_by_the_data))


def test_the_manual_lists_every_json_key_and_keyword(run):
    printed = [
        run("select builtin:gaussians --json --model logistic l2=1 --model knn --nested 2 --test-share 0.2"),
        run("select builtin:sine --json --model linear --model forest trees=3 --cv bootstrap:5"),
        run("inspect d.csv --json"),
        run("encode builtin:sine -o t.mdlcode --json"),
    ]
    pages = "".join((DOCS / name).read_text("utf-8") for name in ("command-line.md", "criteria.md"))
    names = {*keys_in(printed), *signature(mdlgui.select).parameters, *mdlgui.__all__}
    options = {name.replace("-", "_") for name in re.findall(r"`--([\w-]+)", pages)}
    assert names - options - set(re.findall(r"`([\w-]+)[`=]", pages)) == set()


def test_the_manual_names_every_model_and_parameter():
    for family in FAMILIES.values():
        pages = [path.read_text("utf-8") for path in DOCS.glob("*.md")]
        names = {family.name, *(parameter.name for parameter in family.parameters)}
        missing = min((names - set(re.findall(r"[` ]([\w-]+)[`=]", page)) for page in pages), key=len)
        assert not missing, f"no page describes all of {family.name}"


def test_a_file_read_as_one_column_points_to_the_separator(run):
    Path("colons.csv").write_text("a:b\n1:2\n3:4\n")
    assert "--separator" in run("select colons.csv")
