"""From a column's cells to its kind and values."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import SILENT, Monitor
from mdlgui.engine.data.preparing.calendar import SERIAL_OF_1970, SERIAL_OF_2100
from mdlgui.engine.data.preparing.forms import holds_times_of_day, is_free, kind_of_words
from mdlgui.engine.data.roles import names_identifier
from mdlgui.engine.data.spelling import TRUTH_WORDS, spelling_key
from mdlgui.engine.data.table import KINDS, NUMBERS, WORDS, Column, Kind, number_text
from mdlgui.engine.experiment import DATE_ORDERS, ReadOptions
from mdlgui.files.reading import dates
from mdlgui.files.reading.cells import MISSING_NUMBERS, MISSING_WORDS, tidy
from mdlgui.files.reading.levels import coded_batches, coded_column, numbers_as_labels
from mdlgui.files.reading.measures import (
    MINUTES,
    SHORTENED,
    UNIT_MARK,
    are_durations,
    may_be_ratios,
    minutes,
    most_strays,
    plain_date,
    shared_unit,
    without_unit,
)
from mdlgui.files.reading.numbers import (
    AMBIGUOUS,
    Numbers,
    is_number,
    parse_number,
    proven_decimal,
    read_numbers,
)
from mdlgui.files.reading.remarks import Remarks, counted, quoted

MOST_CATEGORIES = 1000
STRAY_SHARE = 0.1  # a column of numbers may hold this share of other cells, which count as missing


def column_names(header: Sequence[str], remarks: Remarks) -> list[str]:
    """Tidy, never empty and all different."""
    names: dict[str, None] = {}
    repeats: Counter[str] = Counter()
    for position, cell in enumerate(header, 1):
        name = written = tidy(cell) or f"column {position}"
        while name in names:
            repeats[written] += 1
            name = f"{written} ({repeats[written] + 1})"
        if name != written:
            remarks.warn(f"Column {position} is also named '{written}', so it is called '{name}'.")
        names[name] = None
    return list(names)


def chosen_kinds(names: list[str], options: ReadOptions, remarks: Remarks) -> dict[str, Kind]:
    """The user's kinds, by exact column name. A test file shares them, so an unknown name is no error."""
    known = {str(position): name for position, name in enumerate(names, 1)}
    known |= {name.casefold(): name for name in names} | {name: name for name in names}
    kinds: dict[str, Kind] = {}
    for key, kind in options.kinds:
        if kind not in KINDS:
            raise InputError(f"'{kind}' is not a kind of column. Choose from {', '.join(KINDS)}.")
        if name := known.get(key) or known.get(key.casefold()):
            kinds[name] = kind
        else:
            remarks.warn(f"There is no column '{key}' to read as {kind}.")
    return kinds


@dataclass(frozen=True)
class ColumnReader:
    """Reads the columns of one table. `lines` gives each row's line number, for messages."""

    options: ReadOptions
    lines: Sequence[int] | Array
    remarks: Remarks
    monitor: Monitor
    _two_ways: dict[str, tuple[str, Column]] = field(default_factory=dict)  # an example, and month first

    def guess_all(self, names: list[str], columns: list[list[str]], usual_decimal: str) -> list[Column]:
        """`usual_decimal` is the mark that goes with the separator, or empty if either does.

        Uses up `columns`.
        """
        kinds = chosen_kinds(names, self.options, self.remarks)
        units = {
            name: self._drop_unit(name, chunks, kinds.get(name))
            for name, chunks in zip(names, columns, strict=True)
        }
        numeric = [
            self._may_be_numbers(name, chunks, kinds.get(name))
            for name, chunks in zip(names, columns, strict=True)
        ]
        proven = [
            (self.options.decimal or proven_decimal(chunks, self.monitor)) if wanted else None
            for chunks, wanted in zip(columns, numeric, strict=True)
        ]
        in_use = set(filter(None, proven))
        if "," in in_use:
            self.remarks.notes.append(f"Numbers have a decimal comma{' or point' if '.' in in_use else ''}.")
        # A second file that plainly has the other mark was saved elsewhere, and is judged by itself.
        departs = any({mark, self._precedent(n)} == {".", ","} for n, mark in zip(names, proven, strict=True))
        read = []
        for position, (name, chunks) in enumerate(zip(names, columns, strict=True)):
            self.monitor.advance(position / len(names))
            column, kind = None, kinds.get(name)
            if numeric[position] and kind != "date":
                follows = self._precedent(name) in (".", ",") and not departs
                marks = {self._precedent(name)} if follows else in_use
                decimal = proven[position] or self._settle_decimal(name, chunks, marks, usual_decimal)
                column = self.numbers(name, chunks, decimal or ".", "numeric" if units[name] else kind)
                column = column and self._unless_serial_dates(replace(column, notation=decimal))
            if column and units[name]:
                column = _as_plain_as_words(
                    replace(column, notation=column.notation + UNIT_MARK + units[name])
                )
            read.append(column or self.guess_words(name, chunks, kind))
            chunks.clear()
        return self._settle_date_order(read)

    def _drop_unit(self, name: str, chunks: list[str], kind: Kind | None) -> str:
        """Takes the one unit of a column such as 185 bhp out of its chunks, and returns it."""
        if kind not in (None, "numeric") or self.options.words_as_written or self._is_copied(name):
            return ""
        if self._notation(name):
            unit = self._notation(name).partition(UNIT_MARK)[2]
        else:
            cells = map(str.strip, chunks[0].split("\n", 300)[:300])
            present = [cell for cell in cells if cell.casefold() not in MISSING_NUMBERS]
            unit = "" if all(map(is_number, present[:5])) else shared_unit(present)
        if not unit:
            return ""
        bare = [without_unit(chunk, unit) for chunk in self._checked(chunks, 1)]
        if not (
            kind or self._notation(name)
        ):  # the first cells may mislead, in a table sorted by this column
            found = read_numbers(bare, ".", self._number_marks(), self.monitor)
            if sum(not is_number(cell) for cell in found.strays.values()) > most_strays(len(found.values)):
                return ""
        chunks[:] = bare
        how = (
            "with K a thousand and M a million"
            if unit == SHORTENED
            else f"without their unit, {quoted(unit)}"
        )
        self.remarks.notes.append(f"Column '{name}' is read as numbers, {how}.")
        return unit

    def _may_be_numbers(self, name: str, chunks: list[str], kind: Kind | None) -> bool:
        if kind == "numeric" or self._held_numbers(name):
            return True
        if kind is None and self._precedent(name) == WORDS:
            return False
        return not self._is_copied(name) and self._starts_with_numbers(chunks)

    def _held_numbers(self, name: str) -> bool:
        """In the training data."""
        return self._precedent(name) in (".", ",", NUMBERS)

    def _is_copied(self, name: str) -> bool:
        """An identifier goes into the predictions as it is written, so 007 must not become 7."""
        return self.options.every_row and not self._precedent(name) and names_identifier(name)

    @cached_property
    def _notations(self) -> dict[str, str]:
        return {name.casefold(): way for name, way in self.options.notations} | dict(self.options.notations)

    def _precedent(self, name: str) -> str:
        """The `_notation`, without any unit."""
        mark, united, _ = self._notation(name).partition(UNIT_MARK)
        return mark or (NUMBERS if united else "")

    def _notation(self, name: str) -> str:
        """How the training data wrote this column; empty if this is no second file."""
        return self._notations.get(name) or self._notations.get(name.casefold(), "")

    def numbers(self, name: str, chunks: list[str], decimal: str, kind: Kind | None) -> Column | None:
        """None if too many cells are not numbers, unless `kind` insists."""
        whole_percents = name.casefold() in map(str.casefold, self.options.whole_percents)
        marks = self._number_marks() | (MISSING_NUMBERS if self._held_numbers(name) else frozenset())
        found = read_numbers(chunks, decimal, marks, self.monitor, whole_percents)
        as_trained = self._held_numbers(name) and not np.isnan(found.values).all()
        if found.strays and kind != "numeric" and (kind or not (as_trained or self._tolerable(name, found))):
            return None
        if found.strays:
            row, cell = next(iter(found.strays.items()))
            self.remarks.warn(
                f"Column '{name}' holds numbers, but {quoted(cell)} on line {self.lines[row]} is not one. "
                f"Read as missing: {counted(len(found.strays), 'such cell')}.",
                name,
            )
        if found.units:
            self._remark_on_units(name, found, whole_percents)
        return self.of_values(name, found.values, kind)

    def _remark_on_units(self, name: str, found: Numbers, whole_percents: bool) -> None:
        alike = found.units.most_common(1)[0][1] == np.count_nonzero(~np.isnan(found.values))
        say = self.remarks.notes.append if alike else partial(self.remarks.warn, column=name)
        which = "its" if alike else "some"
        if "%" in found.units and not whole_percents:
            say(f"Column '{name}' has a % on {which} numbers, and 80% is read as 0.8.")
        if dropped := [unit for unit in found.units if unit != "%" or whole_percents]:
            say(f"Column '{name}' is read without the {' and '.join(dropped)} on {which} numbers.")

    def of_values(self, name: str, values: Array, kind: Kind | None) -> Column:
        """A column of numbers, with the user's missing codes and choice of kind applied."""
        for mark in self.options.missing_marks:
            code = parse_number(mark, self.options.decimal or ".") or parse_number(mark, ",")
            if code and (marked := values == code[0]).any():
                values = np.where(marked, np.nan, values)
        column = Column(name, "numeric", values)
        return column if kind is None or kind == "numeric" else numbers_as_labels(column, kind, self.monitor)

    def words(self, name: str, chunks: list[str], kind: Kind, marks: frozenset[str]) -> Column:
        """A coded column, in which `marks` and the user's own are missing."""
        marks = marks.difference(self.options.not_missing).union([""], map(tidy, self.options.missing_marks))
        labels: list[str] = []
        parts = []
        na_cells = 0
        for codes, cells in coded_batches(chunks, self.monitor):
            tidied = [tidy(cell) for cell in cells]
            if "NA" in tidied:
                na_cells += int(np.array([label == "NA" for label in tidied])[codes].sum())
            parts.append(codes + len(labels))
            labels += ["" if label in marks else label for label in tidied]
        if na_cells and "NA" in marks and "NA" not in self.options.missing_marks:
            self.remarks.warn_of_na(name, na_cells)
        column = coded_column(name, kind, np.concatenate(parts), labels, self.monitor)
        while labels:  # letting go of millions at once would freeze the window
            del labels[-10_000:]
        return column

    def dated(self, column: Column, parse: Callable[[str], float]) -> Column:
        """A coded column as dates. Raises ValueError if `parse` does."""
        moments = np.append(np.fromiter(map(parse, self._checked(column.levels)), float), np.nan)
        return Column(column.name, "date", moments[column.values])

    def _checked(self, cells: Sequence[str], every: int = 2000) -> Iterator[str]:
        for start in range(0, len(cells), every):
            self.monitor.check()
            yield from cells[start : start + every]

    def _number_marks(self) -> frozenset[str]:
        marks = MISSING_NUMBERS.difference(map(str.casefold, self.options.not_missing))
        return marks.union([""], (mark.strip().casefold() for mark in self.options.missing_marks))

    def _starts_with_numbers(self, chunks: list[str]) -> bool:
        marks = self._number_marks()
        cells = (cell.strip() for chunk in chunks for cell in self._checked(chunk.split("\n")))
        first = list(islice((cell for cell in cells if cell.casefold() not in marks), 200))
        if not first:  # a column of nothing but None, or of + and -, holds words
            return all(cell.strip() in MISSING_WORDS for cell in set(chunks[0].split("\n")))
        return all(map(is_number, first[:5])) or 4 * sum(map(is_number, first)) >= len(first)

    def _settle_decimal(self, name: str, chunks: list[str], in_use: set[str], usual: str) -> str:
        """For a column that does not show which mark it uses: as the other columns, else as it looks.

        Empty if no cell has a mark and the rest of the file does not tell.
        """
        doubts = (AMBIGUOUS.search(chunk) for mark in ",." for chunk in chunks if mark in chunk)
        example = next((found[0] for found in doubts if found), None)
        if example is None:
            return next(iter(in_use)) if len(in_use) == 1 else ""
        written = example[-4]
        decimal = next(iter(in_use)) if len(in_use) == 1 else "." if usual == "." and not in_use else written
        if decimal != written or not (
            in_use == {written} or (written == "." and usual != "," and not in_use)
        ):
            other = "," if decimal == "." else "."
            value, alternative = (
                number_text((parse_number(example, m) or (0,))[0]) for m in (decimal, other)
            )
            self.remarks.warn(
                f"In column '{name}', {example} is ambiguous: it is read as {value}, but could be "
                f"{alternative}. If so, set the mark.",
                name,
                option=f"--decimal {'comma' if other == ',' else 'point'}",
            )
        return decimal

    def _tolerable(self, name: str, found: Numbers) -> bool:
        """Are the stray cells slips in a column of numbers, and not a sign of categories or codes?"""
        numbers = found.values[~np.isnan(found.values)]
        strays, spellings = len(found.strays), len(set(found.strays.values()))
        few_whole = len(np.unique(numbers[:10_000])) <= 10 and not (numbers % 1).any()
        if few_whole and strays > spellings:  # 0, 1, 2, 3+
            tolerable = False
        else:
            tolerable = strays < len(numbers) and (spellings <= 2 or strays <= STRAY_SHARE * len(numbers))
        if not tolerable and len(numbers) >= strays:
            row, cell = next(iter(found.strays.items()))
            self.remarks.warn(
                f"Column '{name}' mixes numbers with other cells, such as {quoted(cell)} on line "
                f"{self.lines[row]}, so it is not read as numbers. Its kind can be changed.",
                name,
                option="--kind",
            )
        return tolerable

    def guess_words(self, name: str, chunks: list[str], kind: Kind | None) -> Column:
        column = self.words(name, chunks, "text", MISSING_WORDS)
        if kind is None and self._is_copied(name):
            return column
        if kind is None and self._precedent(name) == WORDS:
            return replace(column, kind="categorical" if len(column.levels) <= MOST_CATEGORIES else "text")
        if kind in (None, "date") and (found := self._dates_or_durations(column, kind)):
            return found
        if kind == "date":
            raise InputError(f"Column '{name}' cannot be read as dates. Write them all like 2024-01-31.")
        if kind == "text":
            return column
        if kind is None and is_free(len(column.levels), int(np.count_nonzero(column.values >= 0))):
            return replace(column, kind=kind_of_words(column), plain=False)
        return self._compare_spellings(replace(column, kind="categorical"))

    def _dates_or_durations(self, column: Column, kind: Kind | None) -> Column | None:
        if self._precedent(column.name) == MINUTES:
            return self._minutes(column)
        found = self._guess_dates(column) or (None if kind else self._durations(column))
        if self.options.words_as_written or not column.levels:
            return found
        guessing = not (kind or self._precedent(column.name))
        if found is None:
            if dates.is_date(plain_date(column.levels[0])):
                found = self._guess_dates(
                    replace(column, levels=tuple(map(plain_date, self._checked(column.levels))))
                )
            found = found or (self._minutes(column) if guessing and not may_be_ratios(column) else None)
            return found and _as_plain_as_words(found)
        times_of_day = holds_times_of_day(found)
        if (
            guessing
            and times_of_day
            and are_durations(found, column.levels)
            and (took := self._minutes(column))
        ):
            return replace(took, plain=False)
        return found

    def _minutes(self, column: Column) -> Column | None:
        if (found := self._dated_as(column, MINUTES, minutes)) is None:
            return None
        example = f"{quoted(column.levels[-1])} is {minutes(column.levels[-1]):.4g}"
        self.remarks.notes.append(f"Column '{column.name}' holds durations, read as minutes: {example}.")
        return replace(found, kind="numeric")

    def _guess_dates(self, column: Column) -> Column | None:
        """In the order that was asked for, or that the training data had, wherever the cells allow it."""
        precedent = self._precedent(column.name)
        wanted = self.options.date_order or (precedent if precedent in DATE_ORDERS else "")
        notations = dates.NOTATIONS
        if wanted:
            notations = {wanted: notations.get(wanted, dates.SHORT_YEAR_FIRST)} | notations
        fitting = (self._dated_as(column, notation, parse) for notation, parse in notations.items())
        found = next(filter(None, fitting), None)
        if found is None or found.notation not in DATE_ORDERS:
            return found and replace(found, notation=dates.ANY_ORDER)
        if re.match(r"\d*\W*[^\W\d]", column.levels[0]):  # a month's name says nothing of 01/02
            return replace(found, notation=dates.ANY_ORDER)
        if wanted and found.notation != wanted:
            source = "as asked" if self.options.date_order else "as in the training data"
            self.remarks.warn(
                f"The dates in column '{column.name}' cannot have the {wanted}, {source}, so they are read "
                f"with the {found.notation}. See that this is right.",
                column.name,
            )
        elif not wanted and found.notation == "day first":
            other = self._dated_as(column, "month first", dates.NOTATIONS["month first"])
            if other is not None:
                self._two_ways[column.name] = column.levels[-1], other
        return found

    def _dated_as(self, column: Column, notation: str, parse: Callable[[str], float]) -> Column | None:
        try:
            return replace(self.dated(column, parse), notation=notation) if column.levels else None
        except ValueError:
            return None

    def _unless_serial_dates(self, column: Column) -> Column:
        """A date that has lost its format in a spreadsheet shows as a number, such as 45627."""
        if column.coded or self._precedent(column.name) not in (*DATE_ORDERS, dates.ANY_ORDER):
            return column
        numbers = column.values[~column.missing()]
        if not len(numbers):
            return column
        found = f"Column '{column.name}' held dates in the training data, but has {number_text(numbers[0])}."
        if SERIAL_OF_1970 <= numbers.min() <= numbers.max() < SERIAL_OF_2100:
            self.remarks.warn(f"{found} Such numbers are read as a spreadsheet's dates.", column.name)
            return Column(column.name, "date", column.values - SERIAL_OF_1970)
        self.remarks.warn(f"{found} Such numbers count as days since 1970; write them as dates.", column.name)
        return column

    def _settle_date_order(self, columns: list[Column]) -> list[Column]:
        """Dates that can be read two ways follow the file's other dates; failing that, the day is first."""
        proven = {c.notation for c in columns if c.name not in self._two_ways} & {"day first", "month first"}
        if proven == {"month first"}:
            return [self._two_ways[c.name][1] if c.name in self._two_ways else c for c in columns]
        for name, (example, _) in self._two_ways.items() if len(proven) != 1 else ():
            self.remarks.warn(
                f"In column '{name}', dates such as {example} are read with the day first, but could have "
                "the month first. If so, set the date order.",
                name,
                option="--date-order month-first",
            )
        return columns

    def _durations(self, column: Column) -> Column | None:
        """Hours, minutes and seconds that are no time of day, because some reach 24 hours."""
        found = self._dated_as(column, "", dates.duration)
        if found:
            self.remarks.notes.append(f"Column '{column.name}' holds durations, which are read as days.")
        return found and replace(found, kind="numeric")

    def _compare_spellings(self, column: Column) -> Column:
        """True and TRUE are one category. Other near twins may differ (Aa, aa), so they get a warning."""
        first: dict[str, str] = {}
        labels: list[str] = []
        twins = None
        for level in self._checked(column.levels):
            key = spelling_key(level)
            earlier = first.setdefault(key, level)
            labels.append(earlier if key in TRUTH_WORDS else level)
            twins = twins or (labels[-1] != earlier and (earlier, level))
        if twins:
            self.remarks.warn(
                f"Column '{column.name}' has both {quoted(twins[0])} and {quoted(twins[1])}, which count as "
                "different categories. If they mean the same, spell them alike in the file.",
                column.name,
            )
        return coded_column(column.name, column.kind, column.values, labels, self.monitor)


def _as_plain_as_words(column: Column) -> Column:
    """A named model takes it unasked if its cells, as words, would make an ordinary category."""
    present = column.values[~column.missing()]
    return replace(column, plain=not is_free(len(np.unique(present)), len(present)))


def read_as_cells(column: Column, notation: str, remarks: Remarks) -> Column:
    """A data frame's column of strings: as dates, durations or numbers with a unit, if a file's would be."""
    cells = np.array([*map(tidy, column.levels), ""], object)[column.values]
    options = ReadOptions(notations=((column.name, notation),) if notation else ())
    reader = ColumnReader(options, range(1, len(cells) + 1), own := Remarks(), SILENT)
    (found,) = reader.guess_all([column.name], [["\n".join(cells)]], ".")
    if found.coded:
        return replace(column, kind=found.kind, plain=True) if found.plain is False else column
    if not (notation or found.kind == "date" or found.notation == MINUTES or UNIT_MARK in found.notation):
        return column  # plain numbers were judged already, and may be a category by their type
    remarks.notes += own.notes
    remarks.warnings += own.warnings
    return replace(found, plain=len(column.levels) < len(column.values))  # as words, it would name the rows
