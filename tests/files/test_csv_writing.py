import csv

import numpy as np
import pytest

from mdlgui.files.csv_writing import spreadsheet_text, write_csv


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "\t=1", " =1", "-"])
def test_formulas_become_text(text):
    assert spreadsheet_text(text) == "'" + text


@pytest.mark.parametrize("text", ["<LOD", "a=b", "-1", "+1", "-1.5e-3", ""])
def test_harmless_text_is_untouched(text):
    assert spreadsheet_text(text) == text


def test_a_file_reads_back(tmp_path):
    path = tmp_path / "a.csv"
    write_csv(path, ["R²", "=x", "c"], [[-0.1 - 0.2, 'a,"b"\nc', None], [np.float64(2), -3, float("nan")]])
    with path.open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["R²", "'=x", "c"],
            ["-0.30000000000000004", 'a,"b"\nc', ""],
            ["2", "-3", ""],
        ]
    assert path.read_bytes().count(b"\xef\xbb\xbf") == 1
