"""Files that are not tables, or too large; progress and Stop."""

import gzip
import io
import zipfile
from threading import Event

import numpy as np
import pytest

from mdlgui.engine.base.errors import Cancelled, InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import limits, read_pasted, read_table


def zipped(name, data):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return saved.getvalue()


NOT_TABLES = {
    "a picture": b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    "a PDF": b"%PDF-1.7\n1 0 obj\n",
    "a web page": b"\n<!DOCTYPE html>\n<html>a,b</html>",
    "not one list of records": b'{"x": [1, 2], "y": [3, 4]}',
    "not valid JSON on line 2": b'[\n {"x": 1, "y": 2',
    "not text": np.random.RandomState(0).bytes(5000),
    "not hold text|not text": bytes(5000),
    "no table": zipped("paper.pdf", "a,b\n1,2\n"),
    "Stata.*export delimited": b"<stata_dta><header><release>118</release>",
    "a Stata file": b"\x72\x02\x01\x00\x03\x00\x28\x00" + bytes(200),
    "SPSS.*Save As": b"$FL2@(#) IBM SPSS STATISTICS",
    "an R file.*write.csv": gzip.compress(b"RDX3\nX\n\0\0\0\3"),
    "an R file": gzip.compress(b"X\n\0\0\0\3\0\4\2\1"),
    "-v7": b"MATLAB 7.3 MAT-file, Platform: GLNXA64",
    "cut short": gzip.compress(b"a,b\n1,2\n" * 100)[:-9],
}


@pytest.mark.parametrize("cause", NOT_TABLES)
def test_what_is_not_a_table_is_refused(read, cause):
    with pytest.raises(InputError, match=cause):
        read(NOT_TABLES[cause])


def test_a_wrong_path_is_refused(tmp_path):
    for path, cause in ((tmp_path / "absent.csv", "There is no file"), (tmp_path, "no IDX files")):
        with pytest.raises(InputError, match=cause):
            read_table(path, ReadOptions())


@pytest.mark.parametrize("pack", [gzip.compress, lambda data: zipped("xl/sharedStrings.xml", data)])
def test_an_archive_that_unpacks_past_the_limit_is_refused(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(pack(b"1,2\n" * 100_000))


@pytest.mark.parametrize("row", ["1,2,3\n", "1,2,a\n"])
@pytest.mark.parametrize(("limit", "most"), [("MAX_ROWS", 9), ("MAX_COLUMNS", 2), ("MAX_CELLS", 29)])
def test_a_table_past_a_limit_is_refused(read, monkeypatch, row, limit, most):
    monkeypatch.setattr(limits, limit, most + 1)
    assert read(row * 10).rows == 10
    monkeypatch.setattr(limits, limit, most)
    with pytest.raises(InputError, match=f"the limit is {most}"):
        read(row * 10)


def test_ten_thousand_columns(read):
    table = read("\n".join(",".join([cell] * 9999 + [last]) for cell, last in ("1a", "2b", "3a", "4b")))
    assert (table.rows, len(table.columns)) == (4, 10_000)


@pytest.mark.parametrize(
    "head", ["x,y\n", "x,y\n1,?\n", "@relation r\n@attribute x real\n@attribute y real\n@data\n"]
)
def test_reading_reports_progress_and_can_be_stopped(monkeypatch, head):
    monkeypatch.setattr("mdlgui.files.reading.text.LINES_BLOCK", 400)
    stop, seen = Event(), []

    def report(fraction, _):
        seen.append(fraction)
        if fraction > 0.4:
            stop.set()

    with pytest.raises(Cancelled):
        read_pasted(head + "1,2\n" * 5000, "cells", ReadOptions(), Monitor(stop, report))
    assert len(seen) > 10 and max(seen) < 0.5


@pytest.mark.parametrize(
    "form",
    [
        "a,b\n1,x\n2,{}\n",
        'a,b\n1,x\n2,"{}"\n',
        "a,b\n1,2\n2,{}\n",
        "@attribute b string\n@data\n{}\n",
    ],
)
def test_a_cell_past_the_limit_is_refused_with_its_line(read, form):
    with pytest.raises(InputError, match=r"Line 3 .* 1,000,000 characters"):
        read(form.format("7" * 1_000_001))


def test_a_long_cell_within_the_limit_is_kept_whole(read):
    essay = "word, " * 30_000 + "end"
    assert essay in read(f'a,b\n1,x\n2,"{essay}"\n3,y\n').column("b").levels


def test_a_line_past_the_limit_is_refused_before_it_is_split(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE_CHARACTERS", 1000)
    with pytest.raises(InputError, match=r"Line 2 .* too long"):
        read("a,b\n" + "1," * 300_000)
