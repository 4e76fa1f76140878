"""Running a selection on a table, and sending its targets there and back."""

import numpy as np
import pytest

from mdlgui.engine.analysis.messages import encode
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.code_file import decode_bytes, file_bytes

CRITERION = {"two-part": "mdl", "prequential": "prequential"}


def _run(table, model, criteria=("mdl",), **options):
    """`model` is as on the command line; every column but the last is an input unless `features` say."""
    name, *settings = model.split()
    grid = ModelGrid(name, tuple(tuple(setting.split("=")) for setting in settings))
    options = {"features": tuple(column.name for column in table.columns[:-1]), "split_column": ""} | options
    target = table.columns[-1].name
    return evaluate(
        prepare(Experiment(target=target, models=(grid,), cv="none", criteria=criteria, **options), table)
    )


def _round_trip(table, model, code="two-part", **options):
    """Checks what must hold of every code, for each candidate. Returns the last Encoded and Decoded."""
    results = _run(table, model, (CRITERION[code],), **options)
    inputs = Table("inputs", table.columns[:-1], pixels=table.pixels)
    for index, shown in enumerate(results.totals(CRITERION[code])):
        encoded = encode(results, index, code)
        content = file_bytes(encoded)
        decoded = decode_bytes(content, inputs)
        assert encoded.total == pytest.approx(shown, rel=1e-6 if code == "two-part" else 1e-3)
        assert shown / 8 - 1 <= len(content) <= shown / 8 * 1.001 + 32
        target, sent = table.columns[-1], ~np.isnan(decoded.values)
        assert decoded.target == target.name
        assert sent.sum() == (~target.missing()).sum() - decoded.unsent
        texts = np.array(decoded.texts(), object)[sent].tolist()
        if target.coded:
            assert texts == [target.levels[position] for position in target.values[sent]]
        else:
            assert list(map(float, texts)) == target.values[sent].tolist()
    return encoded, decoded


@pytest.fixture(scope="session")
def run():
    return _run


@pytest.fixture(scope="session")
def round_trip():
    return _round_trip
