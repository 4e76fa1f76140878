"""Writing the selected candidate's code to a file, and decoding a file against the open data."""

from functools import partial
from pathlib import Path

import numpy as np

from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.coding.sender import CODES
from mdlgui.engine.data.dataset import recode
from mdlgui.engine.data.edits import apply_edits
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.table import Table
from mdlgui.engine.experiment import Experiment
from mdlgui.engine.run.results import Results
from mdlgui.files import CODE_SUFFIX
from mdlgui.files.builtin import PREFIX
from mdlgui.files.code_file import decode_file, read_code, write_code
from mdlgui.gui.charts.bars import named_bars
from mdlgui.gui.dialogs import ask_to_open, ask_to_save
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.session import Session
from mdlgui.gui.views.base.view import View, Work
from mdlgui.gui.widgets.fields import Choice, small_button

KINDS = f"MDL Lab codes (*{CODE_SUFFIX})"
INTRODUCTION = Page(
    text="The bits in this tab are the size of a real file.\n\n"
    "Write the code saves the targets with the help of the selected model, and decodes them again.\n"
    "Decode a code recovers the targets of such a file from the inputs of the open data."
)


def written_page(path: Path, results: Results, index: int, code: str, monitor: Monitor) -> Page:
    report = write_code(path, results, index, code, monitor=monitor)
    predicted, plain = report.encoded.total, report.encoded.no_model_bits
    sizes: tuple[tuple[str, float, str, str], ...] = (
        ("predicted", predicted, "muted", "The sum of the message's parts."),
        ("this file", 8 * report.file_bytes, "total", "The message, and a header with its checksums."),
        ("no model", plain, "no_model", "By the targets' shares, or mean and spread; with no header."),
        ("gzip", 8 * report.gzip_bytes, "muted", "The targets alone, packed without the inputs' help."),
        ("xz", 8 * report.xz_bytes, "muted", "The same with a stronger packer."),
    )
    names, bits, colours, _ = zip(*sizes, strict=True)
    title = f"{path.name}: a {code} code under {results.label(index)}"
    chart = named_bars(
        title, "bytes", names, [b / 8 for b in bits], colours, [f"{b / 8:,.0f} bytes" for b in bits]
    )
    rows: list[list[Cell]] = [
        [name, size, size // 8 if isinstance(size, int) else size / 8, meaning]
        for name, size, _, meaning in sizes
    ]
    text = (
        f"Saved as {path}. Decoding it from the inputs alone gave back every value of {results.data.target}."
    )
    text += f" Its header and ending add {report.file_bytes - predicted / 8:,.0f} bytes."
    if code == "prequential":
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


class CodeFileView(View):
    """It shows the last file written or decoded, until other data is opened."""

    title = "File"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.code = Choice(lambda _: None, [(code, code) for code in CODES])
        self.write_button = small_button("Write the code…", self._ask_to_write)
        self.decode_button = small_button("Decode a code…", self._ask_to_decode)
        self.add_control("Code", self.code)
        self.add_control("", self.write_button)
        self.add_control("", self.decode_button)
        self._outcome = INTRODUCTION
        session.opened.connect(self._forget)

    def plan(self, results: Results, index: int) -> Work:
        self.write_button.setEnabled(results.stage != "validating")
        outcome = self._outcome
        return lambda _: outcome

    def write(self, path: Path) -> None:
        if (results := self.session.results) is not None:
            self._submit(
                partial(written_page, path, results, self.session.selected, self.code.value),
                "Writing the code",
            )

    def decode(self, path: Path) -> None:
        if (table := self.session.setup.table) is not None:
            self._submit(partial(decoded_page, path, table, self.session.experiment), "Decoding")

    def _submit(self, work: Work, title: str) -> None:
        """In a lane of its own, so that it goes on when the student turns to another tab."""
        self.session.runner.submit("code file", work, self._keep, title=title)

    def _keep(self, page: Page) -> None:
        self._outcome = page
        self._show(page)

    def _forget(self) -> None:
        self._keep(INTRODUCTION)

    def _ask_to_write(self) -> None:
        source = Path(self.session.experiment.data.source.removeprefix(PREFIX))
        if path := ask_to_save(self, "Write the code", source.with_name(source.stem + CODE_SUFFIX), KINDS):
            self.write(path)

    def _ask_to_decode(self) -> None:
        if path := ask_to_open(self, "Decode a code against the open data", KINDS):
            self.decode(path)
