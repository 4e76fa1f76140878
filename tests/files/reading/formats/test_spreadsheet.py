import io
from datetime import date, datetime

import pandas as pd
import pytest
from openpyxl import Workbook

from mdlgui.engine.base.errors import InputError


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def test_cells_keep_their_values_wherever_the_table_lies(read, cells):
    rows = [
        [],
        [None, "Results"],
        [None, "x", "typed", "ok", "when", 2020],
        [None, 1.234, "1,5", True, date(2024, 1, 31), 0.1 + 0.7],
        [None, 2.345, "2,5", False, datetime(2024, 2, 3, 10, 30), None],
    ]
    table = read(workbook(Data=rows), "book.bin")
    assert cells(table) == {
        "x": [1.234, 2.345],
        "typed": [1.5, 2.5],
        "ok": ["TRUE", "FALSE"],
        "when": ["2024-01-31", "2024-02-03 10:30:00"],
        "2020": [0.1 + 0.7, None],
    }
    assert "Line 3 names the columns." in table.notes
    assert cells(read(workbook(Data=rows), skip_rows=2, decimal=",")) == cells(table)


def test_the_first_sheet_with_a_table_is_read_and_another_can_be_chosen(read, cells):
    book = workbook(Empty=[], About=[["Read me"]], One=[["a", "b"], [1, 2], [3, 4]], Two=[["c", "d"], [5, 6]])
    table = read(book)
    assert list(table.by_name()) == ["a", "b"] and table.sheets == ("Empty", "About", "One", "Two")
    assert "'Two'" in table.warnings[0]
    assert cells(read(book, sheet="two")) == cells(read(book, sheet="4")) == {"c": [5], "d": [6]}
    for sheet, cause in (("Three", "Its sheets are: Empty, About"), ("Empty", "is empty")):
        with pytest.raises(InputError, match=cause):
            read(book, sheet=sheet)


def test_ods(read, cells):
    values = {"x": [1.5, 2.0], "kind": ["não", "sim"]}
    saved = io.BytesIO()
    pd.DataFrame(values).to_excel(saved, engine="odf", index=False)
    assert cells(read(saved.getvalue(), "book.ods")) == values


def test_a_csv_file_that_landed_in_one_column(read, cells):
    assert cells(read(workbook(Data=[["a,b"], ["1,2.5"], ["3,4"]]))) == {"a": [1, 3], "b": [2.5, 4]}


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded(read):
    book, saved = Workbook(), io.BytesIO()
    book.active["A1"], book.active["XFD1048576"] = "x", 1
    book.save(saved)
    with pytest.raises(InputError, match="XFD1048576"):
        read(saved.getvalue())


def test_a_workbook_cut_short_is_refused(read):
    with pytest.raises(InputError, match="damaged"):
        read(workbook(Data=[["a"], [1]])[:900])
