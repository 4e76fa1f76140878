"""Units, durations and dates in other words; JSON records and zip files."""

import io
import json
import zipfile

import pytest

from mdlgui.engine.base.errors import InputError


def column_of(*cells):
    return "it;y\n" + "".join(f"{cell};{row}\n" for row, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (("185 bhp", "74.5 BHP", "", "90bhp"), [185, 74.5, None, 90]),
        (("1,5 kg", "2,25 kg", "-3 kg"), [1.5, 2.25, -3]),
        (("1\xa0kg", "2\xa0kg", "oops", "4 kg", "5 kg"), [1, 2, None, 4, 5]),
        (("1 year", "2 years", "10 years"), [1, 2, 10]),
        (("1,200.5 sq ft", "900 sq ft", "80 sq ft"), [1200.5, 900, 80]),
        (("Rs. 500", "Rs. 20", "Rs. 7"), [500, 20, 7]),
        (("€950K", "€1.2M", "€0", "€2B"), [950_000, 1_200_000, 0, 2e9]),
        (("19M", "201k", "8.7M"), [19e6, 201e3, 8.7e6]),
        (("5k", "800m", "10k"), None),
        (("2h 50m", "19h", "45m", "1 hr 30 min"), [170, 1140, 45, 90]),
        (("0:56:30", "1:02:00", "0:30:15"), [56.5, 62, 30.25]),
        (("56:30", "1:02:00"), [56.5, 62]),
        (("20140502T000000", "20150131T093000"), ["2014-05-02", "2015-01-31 09:30:00"]),
        (("April 11th, 2021", "Sun, May 2nd, 2021"), ["2021-04-11", "2021-05-02"]),
        (("1st of August 1999", "23rd June 2001"), ["1999-08-01", "2001-06-23"]),
        (("Jan 2020", "March 2021"), ["2020-01-01", "2021-03-01"]),
        (("19:28:00", "02:03:00"), ["19:28:00", "02:03:00"]),
        (("1 kg", "2 lb", "3 kg"), None),
        (("1st", "2nd", "3rd"), None),
        (("T338", "T2", "T5"), None),
        (("3 stars", "4 stars", "5 stars") * 3, None),
    ],
)
def test_what_cells_are_read_as(read, cells, written, expected):
    assert cells(read(column_of(*written)))["it"] == (expected or list(written))
    if expected and "19:28:00" not in written and "0:56:30" not in written:
        assert read(column_of(*written), words_as_written=True).columns[0].coded


def test_a_second_file_with_another_unit_is_not_taken_for_the_same(read, cells):
    notations = (("it", read(column_of("1 kg", "2 kg", "3 kg")).columns[0].notation),)
    table = read(column_of("7 kg", "9", "5 lb"), notations=notations)
    assert cells(table)["it"] == [7, 9, None] and "'5 lb'" in table.warnings[0].message


def test_many_levels_that_recur_are_a_category_and_phrases_are_text(read):
    rows = "".join(f"T{row if row % 2 else row % 8},said thing {row}\n" for row in range(2400))
    assert [column.kind for column in read("town,review\n" + rows).columns] == ["categorical", "text"]


def test_one_warning_serves_all_columns_with_na(read):
    (note,) = read("a,b,c\nNA,x,1\nx,NA,2\nx,NA,3\nx,x,4\n").warnings
    assert note.message.startswith("2 columns, such as 'a', have NA in 3 cells")


RECORDS = [
    {"size": 1.234, "at": {"city": "Faro"}, "ok": True},
    {"size": None, "tags": ["a", "b"], "ok": False},
]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"n": 2, "data": RECORDS}),
    ],
)
def test_json_records(read, cells, text):
    expected = {
        "size": [1.234, None],
        "at.city": ["Faro", None],
        "ok": ["True", "False"],
        "tags": [None, "a; b"],
    }
    assert cells(read(text)) == expected


def zipped(*names):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, "a,b\n1,2\n3,4\n")
    return file.getvalue()


def test_a_zip_that_holds_one_table(read, cells):
    table = read(zipped("d/", "d/README.md", "d/t.csv", "__MACOSX/d/._t.csv"), "d.zip")
    assert cells(table) == {"a": [1, 3], "b": [2, 4]} and "'d/t.csv'" in table.notes[0]
    with pytest.raises(InputError, match=r"2 files .'train.csv', 'test.csv'.. Unpack it"):
        read(zipped("train.csv", "test.csv"))
