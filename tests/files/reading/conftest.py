import numpy as np
import pytest

from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import read_table


@pytest.fixture
def read(tmp_path):
    """Saves text or bytes as a file, and reads it with the given options."""

    def read(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return read


@pytest.fixture(scope="session")
def cells():
    """A table as {name: values}: floats, text for the other kinds, and None where missing."""

    def plain(column, value):
        if column.kind == "numeric":
            return None if np.isnan(value) else float(value)
        return cell_text(column, value) or None

    return lambda table: {c.name: [plain(c, value) for value in c.values] for c in table.columns}
