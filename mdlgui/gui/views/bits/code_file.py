"""Writing the selected candidate's code to a file, and decoding a file against the open data."""

from functools import partial
from pathlib import Path
from typing import cast

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.data.dataset import recode
from mdlgui.engine.data.edits import apply_edits
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.reporting.bits import in_bits
from mdlgui.engine.run.results import Results
from mdlgui.files import CODE_SUFFIX
from mdlgui.files.builtin import PREFIX
from mdlgui.files.code_file import decode_file, read_code, write_code
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.dialogs import ask_to_open, ask_to_save
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.theme import GAP
from mdlgui.gui.views.base.look import Look
from mdlgui.gui.views.base.view import Work
from mdlgui.gui.widgets.fields import card
from mdlgui.gui.widgets.layouts import down
from mdlgui.gui.widgets.page_widget import PageWidget

KINDS = f"MDL Lab codes (*{CODE_SUFFIX})"


def written_page(path: Path, results: Results, index: int, code: str, monitor: Monitor) -> Page:
    report = write_code(path, results, index, code, monitor=monitor)
    encoded, kind = report.encoded, "two-part" if code == "two-part" else "prequential"
    shown = encoded.own.total - (encoded.parts["structure"] if kind == "prequential" else 0)
    sizes: tuple[tuple[str, float, str, str], ...] = (
        ("as plotted", shown, "total", "The part that depends on the model."),
        (
            "whole message",
            encoded.total,
            "total",
            "With the names, digits and other rows that all pay alike.",
        ),
        ("this file", 8 * report.file_bytes, "total", "The message, and a header with its checksums."),
        (
            "no model",
            encoded.no_model_bits,
            "no_model",
            "The whole message, by shares or by mean and spread.",
        ),
        ("gzip", 8 * report.gzip_bytes, "muted", "The targets alone, packed without the inputs' help."),
        ("xz", 8 * report.xz_bytes, "muted", "The same with a stronger packer."),
    )
    names, bits, colours, _ = zip(*sizes, strict=True)
    title = f"{path.name}: a {kind} code under {results.label(index)}"
    chart = named_bars(title, "bits", names, bits, colours, list(map(in_bits, bits)))
    rows: list[list[Cell]] = [
        [name, size, size // 8 if isinstance(size, int) else size / 8, meaning]
        for name, size, _, meaning in sizes
    ]
    text = (
        f"Saved as {path}, in {report.file_bytes:,} bytes. Decoding it from the inputs alone gave back every "
        f"value of {results.data.target} that it holds."
    )
    if kind == "prequential":
        text += " It repeats the training, so it may not decode on another kind of computer."
    return Page((chart,), (Sheet(title, ["", "bits", "bytes", "what it is"], rows, digits=6),), text)


def decoded_page(path: Path, table: Table, experiment: Experiment, monitor: Monitor) -> Page:
    table = apply_edits(table, experiment.edits)[0]
    decoded = decode_file(read_code(path), experiment.data, table, monitor)
    texts, sent = decoded.texts(), np.isfinite(decoded.values)
    text = f"{path.name} holds {int(sent.sum()):,} values of {decoded.target}, which match its checksum."
    header, columns = ["row", "decoded"], [range(1, len(texts) + 1), texts]
    if (own := table.by_name().get(decoded.target)) is not None:
        recorded = [cell_text(own, value) for value in own.values.tolist()]
        values = recode(own, decoded.classes) if decoded.classes else np.nan if own.coded else own.values
        different = int((sent & (values != decoded.values)).sum())
        if different:
            text += f" Rows that differ from those in {table.name}: {different:,}."
        else:
            text += f" They all equal those in {table.name}, which played no part in decoding."
        header, columns = [*header, f"in {table.name}"], [*columns, recorded]
    if decoded.unsent:
        text += f" The code is of a subsample, so {decoded.unsent:,} other rows are left empty."
    rows: list[list[Cell]] = [list(row) for row in zip(*columns, strict=True)]
    return Page(sheets=(Sheet(f"{decoded.target}, decoded from {path.name}", header, rows),), text=text)


class CodeFileDialog(QDialog):
    """It opens on the file that has just been written or decoded."""

    def __init__(self, parent: QWidget, page: Page) -> None:
        super().__init__(parent)
        self.page, widget = page, PageWidget(folds=True)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The code's file")
        self.resize(760, 420)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        down(card(widget), buttons, on=self, grows=widget).setContentsMargins(GAP, GAP, GAP, GAP)
        widget.show_page(page)


def _window(session: Session) -> QWidget:
    return cast(QWidget, session.parent())


def _submit(session: Session, work: Work, title: str) -> None:
    """In a lane of its own, so that it goes on when the student turns to another tab."""
    session.runner.submit(
        "code file", work, lambda page: CodeFileDialog(_window(session), page).show(), title=title
    )


def ask_to_write(look: Look, code: str, session: Session) -> None:
    source = Path(look.results.experiment.data.source.removeprefix(PREFIX))
    if path := ask_to_save(
        _window(session), "Write the code", source.with_name(source.stem + CODE_SUFFIX), KINDS
    ):
        _submit(session, partial(written_page, path, look.results, look.index, code), "Writing the code")


def decode(session: Session, path: Path) -> None:
    if (table := session.setup.table) is not None:
        _submit(session, partial(decoded_page, path, table, session.experiment), "Decoding")


def ask_to_decode(session: Session) -> None:
    if path := ask_to_open(_window(session), "Decode a code against the open data", KINDS):
        decode(session, path)
