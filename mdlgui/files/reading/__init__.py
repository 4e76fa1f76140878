"""Reading tables from files and pasted text."""

from pathlib import Path

from mdlgui.engine.experiment import ReadOptions
from mdlgui.engine.monitor import SILENT, Monitor
from mdlgui.engine.table import Table


def read_table(path: Path, options: ReadOptions, monitor: Monitor = SILENT) -> Table:
    """Read a file, or a folder of IDX files."""
    raise NotImplementedError


def read_pasted(text: str, name: str, options: ReadOptions, monitor: Monitor = SILENT) -> Table:
    raise NotImplementedError
