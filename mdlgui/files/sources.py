"""From a DataRef to its Table, whatever kind of source it names."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.dataset import Input
from mdlgui.engine.data.table import NUMBERS, WORDS, Column, Table
from mdlgui.engine.experiment import DataRef, Experiment, ReadOptions
from mdlgui.files.builtin import builtin_name, load_builtin


class FileNotPicked(InputError):
    """A project names a file that it does not hold, or that would have to be read again."""

    def __init__(self, ref: DataRef) -> None:
        super().__init__(
            f"The project names the file {os.path.abspath(ref.source)}, which is read only if you choose it. "
            "If it is the data that you mean, open that file itself."
        )
        self.ref = ref


def load_table(ref: DataRef, monitor: Monitor = SILENT, inputs_only: bool = False) -> Table:
    if ref.pasted is None and (name := builtin_name(ref)) is not None:
        return load_builtin(name, ref, monitor)
    from mdlgui.files.reading import read_pasted, read_table  # the window's first example needs no reader

    if ref.pasted is not None:
        return read_pasted(ref.pasted, ref.source, ref.reading, monitor)
    if not ref.picked:
        raise FileNotPicked(ref)
    return read_table(Path(ref.source), ref.reading, monitor, inputs_only)


def load_tables(
    experiment: Experiment, monitor: Monitor = SILENT, known: Mapping[DataRef, Table] | None = None
) -> tuple[Table, Table | None]:
    """The data and the separate test file, if any; tables in `known` are not read again."""
    known = known or {}
    table = known.get(experiment.data) or load_table(experiment.data, monitor)
    if experiment.test is None:
        return table, None
    wanted = as_second_file(experiment.test, experiment.data.reading, table.columns)
    test = known.get(experiment.test)
    if test is not None and test.read_with not in (None, wanted.reading):
        # The training data has been read in another way since. A project's test set stays as it was stored.
        with suppress(InputError):
            test = load_table(wanted, monitor)
    return table, test or load_table(wanted, monitor)


def as_second_file(ref: DataRef, first: ReadOptions, columns: Iterable[Column | Input]) -> DataRef:
    """`ref`, to be read so that its cells mean what they meant in these columns of the training data.

    Where the table lies is each file's own matter. Options given for the second file win.
    """
    notations = {column.name: column.notation or (WORDS if column.levels else NUMBERS) for column in columns}
    names = {name.casefold() for name in notations}
    given = ref.reading
    kinds = [pair for pair in first.kinds if pair[0].casefold() in names and pair not in given.kinds]
    reading = replace(
        given,
        missing_marks=given.missing_marks or first.missing_marks,
        not_missing=given.not_missing or first.not_missing,
        kinds=(*kinds, *given.kinds),
        notations=tuple(notations.items()),
        whole_percents=first.whole_percents,
        words_as_written=first.words_as_written,
        usual_encoding=first.encoding or given.usual_encoding,
    )
    return replace(ref, reading=reading)
