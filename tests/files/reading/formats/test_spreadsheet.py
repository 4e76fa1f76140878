import io
from datetime import date, datetime, timedelta

import pandas as pd
import pytest
from odf import table as odf
from odf.opendocument import OpenDocumentSpreadsheet
from odf.text import P
from openpyxl import Workbook
from openpyxl.styles import Font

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
    assert "'Two'" in table.warnings[0].message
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


def saved(book):
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_far_cells_that_are_empty_or_on_another_sheet_do_no_harm(read, cells):
    book = Workbook()
    for row in (["x", "y"], [1, 2], [3, 4]):
        book.active.append(row)
    book.active["XFD1048576"].font = Font(bold=True)
    other = book.create_sheet("Other")
    other["A1"] = other["XFD1048576"] = 1
    assert cells(read(saved(book))) == {"x": [1, 3], "y": [2, 4]}


def test_a_merged_cell_counts_for_all_that_it_covers_unless_it_is_a_title(read, cells):
    book = Workbook()
    rows = (
        ["Trial"],
        ["kind", "marks"],
        [None, "a", "b"],
        ["oak", 1, 2],
        [None, 3],
        ["elm", 5, 6],
        [None, 7, 8],
    )
    for row in rows:
        book.active.append([None, *row])
    for merged in ("B1:D1", "B2:B3", "C2:D2", "B4:B5", "C5:D5", "B6:B7"):
        book.active.merge_cells(merged)
    assert cells(read(saved(book))) == {
        "kind": ["oak", "oak", "elm", "elm"],
        "a": [1, 3, 5, 7],
        "b": [2, 3, 6, 8],
    }


def test_long_durations_are_days_and_a_spill_error_is_a_gap(read, cells):
    book = Workbook()
    for row in (["took", "y"], [timedelta(hours=6), 1], [timedelta(hours=36), "#SPILL!"], [timedelta(3), 3]):
        book.active.append(row)
    book.active["B3"].data_type = "e"
    assert cells(read(saved(book))) == {"took": [0.25, 1.5, 3], "y": [1, None, 3]}


def test_merged_cells_in_ods(read, cells):
    def cell(text, **spans):
        made = odf.TableCell(valuetype="string", **spans)
        made.addElement(P(text=text))
        return made

    book, sheet = OpenDocumentSpreadsheet(), odf.Table(name="Data")
    sheet.addElement(odf.TableRow(numberrowsrepeated=2))
    for row in (
        [cell("size"), cell("kind")],
        [cell("1"), cell("oak", numberrowsspanned=2)],
        [cell("2"), odf.CoveredTableCell()],
        [cell("3"), odf.TableCell()],
    ):
        sheet.addElement(line := odf.TableRow())
        for element in (odf.TableCell(numbercolumnsrepeated=2), *row):
            line.addElement(element)
    book.spreadsheet.addElement(sheet)
    assert cells(read(saved(book))) == {"size": [1, 2, 3], "kind": ["oak", "oak", None]}


def test_a_heading_merged_over_columns_joins_the_names_below_it(read, cells):
    book = Workbook()
    headings = [["Sepal", None, "Petal", None, "kind"], ["length", "width", "length", "width", None]]
    for row in [*headings, *[[5.1, 3.5, 1.4, 0.2, "a"]] * 4]:
        book.active.append(row)
    for merged in ("A1:B1", "C1:D1", "E1:E2"):
        book.active.merge_cells(merged)
    book.save(saved := io.BytesIO())
    found = cells(read(saved.getvalue()))
    assert list(found) == ["Sepal length", "Sepal width", "Petal length", "Petal width", "kind"]
    assert found["Petal length"] == [1.4] * 4
