"""Separators, quotes, and where the table starts and ends."""

import csv
import gzip
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import read_pasted

CLEAN = "x,size,kind\n1.5,10,big cat\n-2.25,20,dog\n3.5,35,dog\n4,40,big cat\n"
VALUES = {"x": [1.5, -2.25, 3.5, 4], "size": [10, 20, 35, 40], "kind": ["big cat", "dog", "dog", "big cat"]}
HEADER, BODY = CLEAN.split("\n", 1)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SPACED = CLEAN.replace("big cat", '"big cat"').replace(",", "   ")

SAME = {
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": SEMICOLONS,
    "tabs and decimal commas": SEMICOLONS.replace(";", "\t"),
    "spaces": SPACED,
    "spaces and decimal commas": SPACED.replace(".", ","),
    "spaces round commas": CLEAN.replace(",", " , "),
    "single quotes": CLEAN.replace("big cat", "'big cat'").replace("dog", "'dog'"),
    "space after a quote": CLEAN.replace("big cat", '"big cat" '),
    "final separator": CLEAN.replace("\n", ",\n"),
    "final separator on data only": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "final separator on names only": HEADER + ",\n" + BODY,
    "empty first column": "," + CLEAN.replace("\n", "\n,"),
    "blank rows": CLEAN.replace("\n", "\n,,\n  \n"),
    "double spacing": CLEAN.replace("\n", "\n\n"),
    "hint for excel": "sep=;\n" + SEMICOLONS,
    "numpy's header": "# " + CLEAN,
    "numpy's header with spaces": "# " + SPACED,
    "markdown": "|x|size|kind|\n|---|:-:|---|\n"
    + "".join(f"| {r.replace(',', ' | ')} |\n" for r in BODY.splitlines()),
    "line break in a cell": CLEAN.replace("big cat", '"big\ncat"'),
    "no-break space": CLEAN.replace("big cat", "big\xa0cat", 1),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "gzip": gzip.compress(CLEAN.encode()),
}
SKIPPED = {
    "title": ("Pets in town\n" + CLEAN, "1 line above"),
    "title as wide as the table": ("Pets in town\n" + CLEAN.replace(",", "\t"), "1 line above"),
    "title over spaces": ("Pets in town\n" + SPACED, "1 line above"),
    "title with commas": ("Pets, Lisbon, 2024\n\n" + CLEAN, "2 lines above"),
    "title with commas over semicolons": ("Pets, Lisbon, 2024\n" + SEMICOLONS, "1 line above"),
    "export details": ("Exported by,Ana,\nRows,4,\nDate,2024-01-02,\n" + CLEAN, "3 lines above"),
    "comments": ("# pets, by size\n# 4 rows\n" + CLEAN, "2 lines above"),
    "prose with figures": (
        "Survey of pets\nSample: 4 animals\n\n  slope 0.5 0.01\n  offset 2.5 0.3\n\nData: " + SPACED,
        "6 lines above",
    ),
    "group names": ("measures,,class\n" + CLEAN, "1 line above"),
    "units": (f"{HEADER}\nm,kg,\n{BODY}", "line 2"),
    "units over spaces": (SPACED.replace("kind\n", "kind\n(m) (kg) (pet)\n"), "line 2"),
    "no units": (f"{HEADER}\n-,-,\n{BODY}", "line 2"),
    "code fence": (f"```csv\n{CLEAN}```\n", "line 7"),
    "totals": (CLEAN + "Total,105,\n", "line 6"),
    "source": (CLEAN + "\nSource: a survey,,\n", "line 7"),
    "comment among the rows": (CLEAN.replace("3.5", "# second day\n3.5"), "line 4"),
    "joined files": (CLEAN.replace("3.5", HEADER + "\n3.5"), "line 4"),
    "long row": (CLEAN.replace("3.5", "1,2,3,dog\n3.5"), "line 4"),
    "short row among spaces": (SPACED.replace("3.5", "7 dog\n3.5"), "line 4"),
}


@pytest.mark.parametrize("form", SAME)
def test_other_ways_to_save_a_table_give_the_same_table(read, cells, form):
    table = read(SAME[form])
    assert (cells(table), table.warnings) == (VALUES, ())


@pytest.mark.parametrize("form", SKIPPED)
def test_what_is_not_data_is_skipped_and_named(read, cells, form):
    text, named = SKIPPED[form]
    table = read(text)
    assert cells(table) == VALUES
    assert named in " ".join(map(str, table.warnings))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2,3\n4,5,6\n", {"column 1": [1, 4], "column 2": [2, 5], "column 3": [3, 6]}),
        ("1,5;2,25\n3,5;4,75\n", {"column 1": [1.5, 3.5], "column 2": [2.25, 4.75]}),
        ("1,5 2,25\n3,5 4,75\n", {"column 1": [1.5, 3.5], "column 2": [2.25, 4.75]}),
        ("?,a\n2,b\n3,a\n4,b\n", {"column 1": [None, 2, 3, 4], "column 2": list("abab")}),
        ("My results\n1 2\n3 4\n", {"My": [1, 3], "results": [2, 4]}),
        ("Results\n1 2\n3 4\n", {"column 1": [1, 3], "column 2": [2, 4]}),
        ("x\n1\n2.5\n", {"x": [1, 2.5]}),
        ("top speed\n1\n2.5\n", {"top speed": [1, 2.5]}),
        ("x\n1,5\n2,5\n3\n", {"x": [1.5, 2.5, 3]}),
        ("x,y\n1,2\n", {"x": [1], "y": [2]}),
        ("x,y\n,2\n1,\n3,4\n", {"x": [None, 1, 3], "y": [2, None, 4]}),
        ("a\tb\n1\t\t2\n3\t4\n5\t6\n7\t8\n", {"a": [1, 3, 5, 7], "b": [2, 4, 6, 8]}),
        ("a\tb\tc\n1\t\t2\n3\t4\t5\n", {"a": [1, 3], "b": [None, 4], "c": [2, 5]}),
        ("n\tlabel\n1\tgroup 1\n2\tgroup 2\n", {"n": [1, 2], "label": ["group 1", "group 2"]}),
        ("n,tags\n1,a;b\n2,c;d\n", {"n": [1, 2], "tags": ["a;b", "c;d"]}),
        ("n;name\n1;Doe, J\n2;Roe, R\n", {"n": [1, 2], "name": ["Doe, J", "Roe, R"]}),
        ('n,size\n1,5"\n2,"Big" Joe\n', {"n": [1, 2], "size": ['5"', "Big Joe"]}),
        ('"a" "b"\n"1" 5 6\n"2" 7 8\n', {"column 1": [1, 2], "a": [5, 7], "b": [6, 8]}),
        (",0,1\n0,5,6\n1,7,8\n", {"column 1": [0, 1], "0": [5, 7], "1": [6, 8]}),
        ("0,1,2\n.5,1,2\n.7,3,4\n", {"0": [0.5, 0.7], "1": [1, 3], "2": [2, 4]}),
        ("land,2019,2020\nPT,1,2\nES,3,4\n", {"land": ["PT", "ES"], "2019": [1, 3], "2020": [2, 4]}),
        ("x,x,X\n1,2,3\n", {"x": [1], "x (2)": [2], "X": [3]}),
        (
            "sky,play\nsun,no\nrain,yes\nsun,no\n",
            {"sky": ["sun", "rain", "sun"], "play": ["no", "yes", "no"]},
        ),
        ("sun,no\nrain,yes\nsun,no\n", {"column 1": ["sun", "rain", "sun"], "column 2": ["no", "yes", "no"]}),
        ("v,g\noops,a\n2,b\n3,a\n4,b\n", {"v": [None, 2, 3, 4], "g": list("abab")}),
        ("v,g\n1,a\noops,b\n3,a\n4,b\n5,a\n", {"v": [1, None, 3, 4, 5], "g": list("ababa")}),
        (
            "g,v\npoor,1\ngood,2\naverage,3\naverage,4\n",
            {"g": ["poor", "good", "average", "average"], "v": [1, 2, 3, 4]},
        ),
        ("g,v,w\na,1,2\nb,3,4\nc,,\n", {"g": list("abc"), "v": [1, 3, None], "w": [2, 4, None]}),
        (
            "a,b,note\n1,2\n3,4\n5,6,odd\n7,8\n",
            {"a": [1, 3, 5, 7], "b": [2, 4, 6, 8], "note": [None, None, "odd", None]},
        ),
    ],
)
def test_small_and_ambiguous_layouts(read, cells, text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("sun,no\nrain,yes\nsun,no\n", "--header yes"),
        ("land,2019,2020\nPT,1,2\nES,3,4\n", "--header no"),
        ("0.5,1.5,class\n" + "1,2,a\n3,4,b\n" * 3, "--header yes"),
        ("a:b\n1:2\n3:4\n", "--separator"),
        ("1 2 3 4 5 6 7\n2.5 3 1 4 1 5 9\n", "--transpose"),
    ],
)
def test_a_doubtful_guess_is_said(read, text, doubt):
    assert doubt in " ".join(map(str, read(text).warnings))


def test_the_options_override_every_guess(read, cells):
    assert cells(read("a:b\n1:2\n", separator=":")) == {"a": [1], "b": [2]}
    assert cells(read("1,2\n3,4\n", header=True)) == {"1": [3], "2": [4]}
    assert read(CLEAN, header=False).rows == 5
    assert cells(read("7,8,cow\n" + CLEAN, skip_rows=1)) == VALUES
    assert cells(read("x 1 2 3\nt 4 5 6\n", transpose=True)) == {"x": [1, 2, 3], "t": [4, 5, 6]}
    assert cells(read("имя,x\nда,1\n".encode("cp1251"), encoding="cp1251")) == {"имя": ["да"], "x": [1]}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "is empty"),
        ("\n,,\n", {}, "is empty"),
        ("x,y\n", {}, "no rows"),
        ('x,y\n1,"open\n2,b\n3,c\n', {}, "Line 2 opens a quote"),
        ("x,y\n1,5,2,5\n3,5,4,5\n5,5,6,5\n", {}, "names 2 columns, but the rows have 4"),
        ("1 2 3\n4 5\n", {"transpose": True}, "line 2"),
        (CLEAN, {"skip_rows": 9}, "empty below line 9"),
        (CLEAN, {"skip_rows": -1}, "0 or more"),
        (CLEAN, {"separator": "ab"}, "one character"),
        (CLEAN, {"decimal": ";"}, "point or a comma"),
        (CLEAN, {"encoding": "klingon"}, "not an encoding"),
        ("não".encode("cp1252"), {"encoding": "utf-8"}, "not written in utf-8"),
    ],
)
def test_refusals_name_the_cause(read, text, options, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **options)


@pytest.mark.parametrize("last", ["9,9", "9.5,9", "9,?", "300,-1"])
def test_blocks_join_up_whatever_the_last_one_holds(read, cells, monkeypatch, last):
    monkeypatch.setattr("mdlgui.files.reading.text.LINES_BLOCK", 16)
    table = read(
        "Title\r\n\r\na,b\r\n" + "".join(f"{i},{i % 7}\r\n" for i in range(50)) + f"\r\n{last}\r\n\r\n"
    )
    a, b = (None if cell == "?" else float(cell) for cell in last.split(","))
    assert cells(table) == {"a": [*range(50), a], "b": [*(i % 7 for i in range(50)), b]}
    assert "Skipped 1 blank row." in table.notes


WORDS = st.text("abcé ,;|\t\"'", max_size=6).map(lambda text: f"w{text}w")


@given(
    st.lists(
        st.tuples(st.floats(allow_nan=False, allow_infinity=False), WORDS, st.integers(-999, 999)), min_size=3
    ),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(cells, rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([("x", "word", "n"), *rows])
    x, words, n = map(list, zip(*rows, strict=True))
    table = read_pasted(text.getvalue(), "cells", ReadOptions())
    assert cells(table) == {"x": x, "word": [" ".join(word.split()) for word in words], "n": n}


@given(
    st.text("ab1.,;\t \n\n\"'#-?", max_size=40),
    st.sampled_from([None, True, False]),
    st.sampled_from([None, 0, 1]),
    st.booleans(),
)
def test_any_text_gives_a_table_or_a_message(text, header, skip_rows, transpose):
    try:
        table = read_pasted(
            text, "cells", ReadOptions(header=header, skip_rows=skip_rows, transpose=transpose)
        )
    except InputError:
        return
    assert table.rows > 0 and np.ptp([len(column.values) for column in table.columns]) == 0


@pytest.mark.parametrize("names", ["# of rooms,area", "# rooms,# baths"])
def test_a_hash_that_means_number_stays_in_the_name(read, names):
    assert list(read(f"{names}\n4,91\n5,107\n").by_name()) == names.split(",")


def test_questions_under_the_names_of_a_table_of_words_are_no_answers(read):
    answers = "yes,tea\nno,tea\nyes,coffee\nno,coffee\n" * 2
    table = read("Q1,Q2\nDo you smoke?,What you drink most\n" + answers)
    assert (table.rows, table.column("Q1").levels) == (8, ("no", "yes"))
    assert "line 2" in " ".join(map(str, table.warnings))
    assert read("Q1,Q2\nmaybe,water\n" + answers).rows == 9


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("price", ["£{},000", "{}\xa0000\xa0€"])
def test_prices_are_text_however_odd_they_look(read, cells, encoding, price):
    text = "n\tprice\n" + "".join(f"0.5\t{price.format(row)}\n" for row in range(1, 200))
    table = read(text.encode(encoding))
    assert cells(table)["price"] == [1000 * row for row in range(1, 200)]
    assert ("Windows-1252" in " ".join(map(str, table.warnings))) == (encoding == "cp1252")


def test_a_guessed_encoding_is_shown_with_what_it_gives(read):
    assert (
        "If letters look wrong" in read("city,n\nWrocław,1\nOpole,2\n".encode("cp1250")).warnings[0].message
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16"])
def test_the_first_accent_may_come_late_and_across_two_blocks(read, monkeypatch, encoding):
    monkeypatch.setattr("mdlgui.files.reading.content.BLOCK", 64)
    for shift in range(4):
        text = f"n,word\r\n1,{'a' * shift}b\r\n" + "2,b\r\n" * 21 + "3,éééééééééé\r\n" * 4
        assert read(text.encode(encoding)).column("word").levels[-1] == "é" * 10


@pytest.mark.parametrize("word", ["dog", '"dog"'])
@pytest.mark.parametrize(
    "odd", ["", ",,", "x,size,kind", "# note,,", "1,2", "1,2,3,4", '1,2,"a\nb"', '1,2, "a"', '²,<1,5"']
)
def test_an_odd_line_in_a_long_file_is_read_as_in_a_short_one(read, cells, monkeypatch, word, odd):
    rows = "".join(f"{row / 8},{row if row % 7 else 'NA'},{word}\n" for row in range(600))
    text = f"{HEADER}\n{rows}{odd}\n{rows}Total,1,\n"
    with monkeypatch.context() as row_by_row:
        row_by_row.setattr("mdlgui.files.reading.formats.splitting.CellSplitter._columns", lambda *_: None)
        expected = read(text)
    monkeypatch.setattr("mdlgui.files.reading.text.LINES_BLOCK", len(rows) - 100)
    table = read(text)
    assert (cells(table), table.notes, table.warnings) == (cells(expected), expected.notes, expected.warnings)
    assert cells(table)["size"][:600] == [row if row % 7 else None for row in range(600)]


@pytest.mark.parametrize(
    ("second", "rows"),
    [("Response,Response,Response", 12), ("Gender,Faculty,Happy", 12), ("other,music,yes", 13)],
)
def test_labels_under_the_names_of_a_survey_are_no_answers_but_rare_answers_are(read, second, rows):
    assert read(f"Q1,Q2,Q3\n{second}\n" + "male,law,yes\nfemale,arts,no\n" * 6).rows == rows
