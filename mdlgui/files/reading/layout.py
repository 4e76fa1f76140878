"""Where a table starts among its first rows, and which row names the columns."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading.cells import MISSING_NUMBERS, Row, tidy
from mdlgui.files.reading.dates import is_date
from mdlgui.files.reading.numbers import is_number
from mdlgui.files.reading.remarks import Remarks, counted, lines_named, quoted

PROFILED_COLUMNS = 60  # enough to tell names from data, however wide the table


@dataclass(frozen=True)
class Layout:
    """`header` has a cell for each column, empty if there are no names. The data starts at `first_line`.

    `kinds` and `roles` are what the file itself declares, by the column's place, and `missing_marks` are
    those of its format. `headings` are the lines from `first_line` on that hold no data, such as units.
    """

    header: list[str]
    first_line: int
    kinds: dict[int, str] = field(default_factory=dict)
    roles: dict[int, str] = field(default_factory=dict)
    missing_marks: tuple[str, ...] = ()
    headings: tuple[int, ...] = ()


@lru_cache(maxsize=4096)
def sort_of(cell: str) -> Literal["missing", "value", "word"]:
    """A value is a number or a date."""
    cell = cell.strip()
    if cell.casefold() in MISSING_NUMBERS:
        return "missing"
    return "value" if is_number(cell) or is_date(cell) else "word"


def filled(cells: list[str]) -> list[str]:
    return [cell for cell in map(str.strip, cells) if cell]


def extent(cells: list[str]) -> int:
    """The number of cells, without the empty ones at the end."""
    return next((len(cells) - back for back, cell in enumerate(reversed(cells)) if cell.strip()), 0)


def is_rule(cells: list[str]) -> bool:
    """A drawn line, as under the names of a Markdown table."""
    drawn = filled(cells)
    return bool(drawn) and all(len(cell) >= 3 and not cell.strip("-=:+_") for cell in drawn)


def are_trained_names(cells: list[str], options: ReadOptions) -> bool:
    """Whether this is a second file, and most of these cells are words that name the first one's columns."""
    trained = {name.casefold() for name, _ in options.notations}
    known = [tidy(cell).casefold() in trained and sort_of(cell) == "word" for cell in filled(cells)]
    return 2 * sum(known) > len(known)


def usual_width(rows: list[Row]) -> int:
    """The number of cells in the table's rows. Rows in a run count most, and so do values: prose has few."""
    votes: Counter[int] = Counter()
    for (above, before), (line, cells) in pairwise([(-1, []), *rows]):
        in_run = len(before) == len(cells) and line == above + 1
        values = sum(sort_of(cell) == "value" for cell in cells[:8]) / len(cells[:8])
        votes[len(cells)] += round((2 + 6 * values) * (4 if in_run else 1))
    width = votes.most_common(1)[0][0]
    # In a table of very few rows, a ragged one must not outvote the names.
    return len(rows[0][1]) if len(rows) <= 3 and len(rows[0][1]) > width else width


def find_layout(
    rows: list[Row],
    name: str,
    has_header: bool | None,
    may_skip: bool,
    spaced: bool,
    every_row: bool,
    remarks: Remarks,
) -> Layout:
    """`rows` are the first ones that are not blank. `spaced` tells that runs of spaces separate the cells."""
    ruled = {line for line, cells in rows[1:] if is_rule(cells)}
    rows = [row for row in rows if row[0] not in ruled]
    survey = _Survey(rows, spaced)
    top, named = survey.find_top() if may_skip else (0, survey.names_columns(0))
    if has_header is None:
        survey.say_doubts(top, named, remarks)
    named = named if has_header is None else has_header
    if top and (named or not every_row):
        remarks.warn(
            f"Skipped {counted(rows[top][0] - 1, 'line')} above the table, "
            f"starting with {quoted(' '.join(rows[0][1]))}."
        )
    if not named:
        remarks.notes.append("There is no row of names, so the columns are numbered.")
        return Layout([""] * survey.width, rows[0 if every_row else top][0])
    line, header = rows[top][0], survey.header(top)
    remarks.notes.append(f"Line {line} names the columns.")
    if len(header) < survey.used:
        if len(header) < survey.used - 1 or not survey.has_row_names():
            raise InputError(
                f"Line {line} of {name} names {counted(len(header), 'column')}, but the rows have "
                f"{survey.used} cells. Check the separator and the names, or skip that line if it is a "
                "title.",
                option="--skip-rows",
            )
        header = ["", *header]
        remarks.warn(
            f"Line {line} has one name too few, so the first column is taken to hold the rows' own names."
        )
    below = top + 1
    while below < min(top + 3, len(rows) - 1) and survey.is_subheading(below):
        below += 1
    if below > top + 1 and (joined := _joined_names(header, rows[top + 1][1])):
        remarks.notes.append(f"Line {rows[top + 1][0]} completes the names that are repeated.")
        header, top = joined, top + 1
    headings: tuple[int, ...] = ()
    if every_row:  # only words in place of numbers are sure enough a sign
        headings = tuple(rows[at][0] for at in range(top + 1, below) if survey.statistics(at)[1])
        below = top + 1
    if extra := rows[top + 1 : below]:
        remarks.warn(
            f"Skipped {lines_named([row[0] for row in extra])} under the names, as more headings: "
            f"{quoted(' '.join(extra[0][1]))}."
        )
    header = header[: max(extent(header), survey.width)]
    first_line = rows[below - 1][0] + 1
    return Layout(
        header + [""] * (survey.width - len(header)), first_line + (first_line in ruled), headings=headings
    )


def _joined_names(upper: list[str], lower: list[str]) -> list[str] | None:
    """Under a heading that spans columns, as Sepal does over length and width, it takes both to name one."""
    uses = Counter(filled(upper))
    if len(lower) != len(upper) or max(uses.values(), default=0) < 2:
        return None
    names = [f"{a} {b}" if uses[a.strip()] > 1 else a for a, b in zip(upper, lower, strict=True)]
    return names if len(set(filled(names))) == len(filled(names)) else None


class _Survey:
    """The columns that hold values are known from the later rows. A row of names has words in them."""

    def __init__(self, rows: list[Row], spaced: bool) -> None:
        self.rows, self.spaced = rows, spaced
        self.width = usual_width(rows)
        self.regular = [cells for _, cells in rows if len(cells) == self.width]
        self.later = self.regular[len(self.regular) // 3 or len(self.regular) > 1 :]
        self.used = max(map(extent, self.later))
        half = PROFILED_COLUMNS // 2
        self.positions = sorted({*range(self.width)[:half], *range(self.width)[-half:]})
        sorts = {
            position: Counter(sort_of(cells[position]) for cells in self.later) for position in self.positions
        }
        self.valued = [position for position, seen in sorts.items() if seen["value"] >= max(1, seen["word"])]

    def header(self, index: int) -> list[str]:
        """A row as names, without a lead-in such as '#' or 'Data:'."""
        first, *rest = self.rows[index][1]
        if self.spaced and len(rest) == self.width and (first in "#%" or first.endswith(":")):
            return rest
        # numpy puts '# ' before the names, but in '# of rooms' it means "number".
        counts = re.match("(?i)# (of|de) ", first) or any(cell.lstrip().startswith("# ") for cell in rest)
        return [first if counts else first.removeprefix("# "), *rest]

    def statistics(self, index: int) -> tuple[int, int]:
        """How many values and how many words a row has in the columns of values."""
        cells = self.header(index)
        sorts = [sort_of(cells[position]) for position in self.valued if position < len(cells)]
        return sorts.count("value"), sorts.count("word")

    def find_top(self) -> tuple[int, bool]:
        """The index of the table's first row, and whether it holds names."""
        indices = range(len(self.rows))
        if not self.valued:
            typical = sorted(len(filled(cells)) for cells in self.later)[len(self.later) // 2]
            enough = min(typical, max(2, typical - 1))
            top = next(index for index in indices if len(filled(self.rows[index][1])) >= enough)
            return top, self.names_columns(top)
        plain = [self._is_plain(index) for index in indices]
        run = next((i for i in indices if plain[i : i + 3] == [True] * 3), None)
        top = run if run is not None else plain.index(True) if any(plain) else 0
        # Climb from the first run of plain data, over rows with gaps or slips, to the fullest row of names.
        best, most = None, 0
        for index in reversed(range(top)):
            cells = self.header(index)
            if best is not None and self.rows[index + 1][0] > self.rows[index][0] + 1:
                break
            if self.names_columns(index):
                names = len(set(filled(cells))) - cells[0].rstrip().endswith(":")
                names -= any(cell.strip()[:1] in ("(", "[") for cell in cells)
                if self._fits(cells) and (names > most or (names == most and not self.spaced)):
                    best, most = index, names
            elif self._may_be_data(index):
                top = index if best is None else top
            elif best is not None or not any(map(self._is_plain, range(max(0, index - 1), index))):
                break
        if best is None and top == 1 and not self.spaced and self._is_short_header(0):
            return 0, True
        return (top, self.names_columns(top)) if best is None else (best, True)

    def names_columns(self, index: int) -> bool:
        cells = self.header(index)
        if not self.valued:
            others = [row[1] for row in self.rows[index + 1 :] if len(row[1]) == len(cells)]
            recurring = [
                any(o[p] == cells[p] != "" for o in others) for p in self.positions if p < len(cells)
            ]
            return 3 * sum(recurring) < len(recurring)
        values, words = self.statistics(index)
        return words >= max(values, 1) or self._has_numbers_as_names(index)

    def is_subheading(self, index: int) -> bool:
        """A second row of names, or of units; not a row of data whose only number is mistyped."""
        if self._asks_questions(index):
            return True
        values, words = self.statistics(index)
        cells = self.rows[index][1]
        bare = len(filled(cells)) < self.used or any(cell.strip()[:1] in ("(", "[") for cell in cells)
        dashes = not any(cell.strip(" -–") for cell in cells)  # for "no unit"
        return dashes or (values == 0 and words >= (1 if bare else 2))

    def _asks_questions(self, index: int) -> bool:
        """Survey tools put a question or a label under each name, where it is none of the answers."""
        cells = self.rows[index][1]
        below = [other for _, other in self.rows[index + 1 :] if len(other) == len(cells)]
        if self.statistics(index)[0] or not below:
            return False
        unlike = []  # for each column whose answers repeat
        closed = 0  # columns in which no answer is given just once, so that a new one would be a surprise
        for position in (position for position in self.positions if position < len(cells)):
            cell, answers = cells[position].strip(), Counter(filled([other[position] for other in below[1:]]))
            if cell and answers and 2 * len(answers) <= len(below):
                asks = cell.endswith(("?", ":", "}")) and len(cell) > 5
                longer = " " in cell and len(cell) > 1.5 * max(map(len, answers))
                if cell in answers or cell == below[0][position].strip():
                    return False
                unlike.append(2 if asks else 1 if longer else 0)
                closed += min(answers.values()) > 1
        return closed >= 3 or sum(unlike) >= max(2, len(unlike) / 2)

    def has_row_names(self) -> bool:
        first = [cells[0].strip() for cells in self.later]
        return len(set(first)) == len(first) and all(c.isdecimal() or sort_of(c) == "word" for c in first)

    def say_doubts(self, top: int, named: bool, remarks: Remarks) -> None:
        values, words = self.statistics(top)
        if not self.valued:
            cause = "The table holds only text"
        elif named and values > words:
            cause = "The first row looks like numbered names"
        elif not named and self._has_lone_word(top):
            cause = "The first row has a word that no other row has"
        else:
            return
        taken, option = ("names", "no") if named else ("data", "yes")
        remarks.warn(
            f"{cause}, and line {self.rows[top][0]} is taken as {taken}. "
            f"If that is wrong, change the header setting.",
            option=f"--header {option}",
        )

    def _has_lone_word(self, index: int) -> bool:
        """In a column of few categories, as the 'class' of: 0.5, 1.0, class."""
        cells, others = self.rows[index][1], self.regular[1:]
        for position in self.positions:
            if position < len(cells) and sort_of(cells[position]) == "word":
                seen = {other[position] for other in others}
                if cells[position] not in seen and 3 * len(seen) <= len(others):
                    return True
        return False

    def _is_plain(self, index: int) -> bool:
        values, words = self.statistics(index)
        return len(self.rows[index][1]) == self.width and words == 0 < values

    def _may_be_data(self, index: int) -> bool:
        cells = self.rows[index][1]
        values, words = self.statistics(index)
        if self.spaced or len(cells) != self.width:
            return values > words if len(cells) == self.width else sort_of(cells[0]) != "word" or values > 1
        return values > 0 or len(filled(cells)) > 1

    def _fits(self, cells: list[str]) -> bool:
        """Could these be the names of all columns? A title fills few cells."""
        if self.spaced:
            return len(cells) == self.width or (len(cells) == self.width - 1 > 1 and self.has_row_names())
        enough = 2 * len(filled(cells)) > self.used or not cells[0].strip()
        return enough and (len(cells) >= self.used or (len(cells) == self.used - 1 and self.has_row_names()))

    def _is_short_header(self, index: int) -> bool:
        """Names right above rows that have more cells, as when decimal commas are not quoted."""
        line, cells = self.rows[index]
        return (
            len(filled(cells)) > 1 and self.rows[index + 1][0] == line + 1 and self.statistics(index)[0] == 0
        )

    def _has_numbers_as_names(self, index: int) -> bool:
        """0, 1, 2, ... as pandas writes them; years; or rising numbers beside a word, such as wavelengths."""

        def rising(cells: list[str]) -> list[int]:
            numbers = [int(cell) for cell in filled(cells) if cell.isdecimal() and len(cell) < 10]
            whole = len(numbers) == sum(sort_of(cell) == "value" for cell in cells)
            return numbers if whole and all(a < b for a, b in pairwise(numbers)) else []

        cells = self.rows[index][1][:PROFILED_COLUMNS]
        numbers = rising(cells)
        below = [row[1][:PROFILED_COLUMNS] for row in self.rows[index + 1 : index + 21]]
        if len(numbers) < 2 or not below or (index and self._fits(self.header(index - 1))):
            return False
        if numbers == list(range(len(numbers))):
            whole = all(cell.isdecimal() for row in below for cell in filled(row) if sort_of(cell) == "value")
            return len(numbers) >= 5 or not cells[0].strip() or (len(numbers) >= 3 and not whole)
        years = numbers[0] >= 1900 and numbers[-1] <= 2100 and min(rising(below[0]), default=0) < 1900
        return years or (len(numbers) >= 3 and self.statistics(index)[1] > 0)
