"""Numbers, missing marks, dates and kinds, each decided for a whole column."""

import pytest

from mdlgui.engine.base.errors import InputError


@pytest.fixture
def column(read, cells):
    """Reads cells as the column 'v' beside a counter. Gives its kind, its values and all warnings."""

    def column(written, separator="\t", **options):
        lines = [f"{row}{separator}{cell}\n" for row, cell in enumerate(written.split("|"))]
        table = read(f"n{separator}v\n" + "".join(lines), **options)
        return table.column("v").kind, cells(table)["v"], " ".join(map(str, table.warnings))

    return column


@pytest.mark.parametrize(
    ("written", "values"),
    [
        ("1,125|0,435|2", [1.125, 0.435, 2]),
        ("1,125|2,5", [1.125, 2.5]),
        ("1,125|1,234.5", [1125, 1234.5]),
        ("1,125|2,000,000", [1125, 2e6]),
        ("1.125|1.234,5", [1125, 1234.5]),
        ("1.125|2.250", [1.125, 2.25]),
        ("1\xa0234,5|12 000", [1234.5, 12000]),
        ("1'234.5|12,34,567", [1234.5, 1234567]),
        ("1,5E-03|+2|,5", [0.0015, 2, 0.5]),
        ("−1.5|(2.5)|3.5-|１２", [-1.5, -2.5, -3.5, 12]),
        ("$1,200.50|-$3|$ 4", [1200.5, -3, 4]),
        ("12,5 %|7 %", [0.125, 0.07]),
        ("1|?|NA|n/a||-|#DIV/0!|NaN|2", [1, *[None] * 7, 2]),
    ],
)
def test_numbers_as_people_write_them(column, written, values):
    assert column(written) == ("numeric", values, "")


@pytest.mark.parametrize(
    ("written", "separator", "decimal", "guessed", "told"),
    [
        ("4,500|1,250", "\t", ".", [4.5, 1.25], [4500, 1250]),
        ("4,500|1,250", ";", ".", [4.5, 1.25], [4500, 1250]),
        ("4.500|1.250", ";", ",", [4.5, 1.25], [4500, 1250]),
        ('"4,500"|"1,250"', ",", ",", [4500, 1250], [4.5, 1.25]),
    ],
)
def test_an_ambiguous_mark_is_said_and_can_be_set(column, written, separator, decimal, guessed, told):
    _, values, warning = column(written, separator)
    assert values == guessed and "ambiguous" in warning
    assert column(written, separator, decimal=decimal) == ("numeric", told, "")


def test_the_other_columns_settle_an_ambiguous_one(read, cells):
    table = read("a;b;c\n0,5;4,500;1.250\n1,5;1,250;2.000\n")
    assert cells(table) == {"a": [0.5, 1.5], "b": [4.5, 1.25], "c": [1250, 2000]}
    assert len(table.warnings) == 1 and "1.250" in table.warnings[0].message


@pytest.mark.parametrize("stray", ["about 3", "2,5", "inf", "1_0", "<0.01", "10²", "1e999"])
def test_a_stray_cell_among_numbers_is_named_with_its_line(column, stray):
    kind, values, warning = column(f"1.5|2.5|{stray}|4.5|5.5")
    assert (kind, values) == ("numeric", [1.5, 2.5, None, 4.5, 5.5])
    assert f"'{stray}' on line 4" in warning


def test_a_unit_on_some_numbers_only_is_said(column):
    assert "some numbers" in column("12%|0.5|7%")[2]


@pytest.mark.parametrize(
    "written", ["0|1|2|3+|0|3+|1", "10-14|15-19|10-14", "None|Na|K|-", "1st|2nd|1st", "+|-|+"]
)
def test_categories_that_look_like_numbers_or_gaps(column, written):
    assert column(written)[:2] == ("categorical", written.split("|"))


def test_spellings_of_one_category(column):
    assert column("True|TRUE|false|não|na\u0303o")[1:] == (["TRUE", "TRUE", "false", "não", "não"], "")
    _, values, warning = column("Porto|porto|Faro|Faro")
    assert values == ["Porto", "porto", "Faro", "Faro"] and "'Porto' and 'porto'" in warning


@pytest.mark.parametrize(
    "written",
    [
        "2024-01-31|2024-02-03",
        "2024/01/31|2024/2/3",
        "31/01/2024|03/02/2024",
        "1/31/24|2/3/24",
        "31.01.2024|3.2.2024",
        "31 Jan 2024|3-Feb-24",
        "January 31, 2024|Feb 3, 2024",
        "2024-01-31T01:00:00+01:00|2024-02-03T00:00:00Z",
    ],
)
def test_dates(column, written):
    assert column(written + "|") == ("date", ["2024-01-31", "2024-02-03", None], "")


def test_times_and_doubtful_dates(column):
    assert column("1/31/2024 2:30 PM|2/3/2024 12:05 AM")[1] == ["2024-01-31 14:30:00", "2024-02-03 00:05:00"]
    assert column("18.00.00|00.00.00")[:2] == ("date", ["18:00:00", "00:00:00"])
    _, values, warning = column("01/02/2024|03/04/2024")
    assert values == ["2024-02-01", "2024-04-03"] and "month first" in warning


def test_the_users_own_missing_marks(column):
    assert column("1|-200|-200.0|x", missing_marks=("-200", "x")) == ("numeric", [1, None, None, None], "")
    assert column("1|-200|3", missing_marks=("-200",))[1] == [1, None, 3]
    assert column("a|unknown|b", missing_marks=("unknown",))[1] == ["a", None, "b"]


def test_the_users_own_kinds(column):
    assert column("1|2.0|10|2", kinds=(("V", "categorical"),))[:2] == ("categorical", ["1", "2", "10", "2"])
    assert column("a|b|c|7", kinds=(("2", "numeric"),))[:2] == ("numeric", [None, None, None, 7])
    assert column("a|b|a", kinds=(("v", "text"),))[0] == "text"
    assert "no column 'w'" in column("1|2", kinds=(("w", "text"),))[2]
    with pytest.raises(InputError, match="cannot be read as dates"):
        column("1|2", kinds=(("v", "date"),))


def test_many_different_words_are_text_with_sorted_levels(read, cells):
    names = [f"u{number * 7919 % 12007}" for number in range(12007)]
    table = read("name,x\n" + "".join(f"{name},1\n" for name in names))
    assert (table.column("name").kind, table.column("name").levels) == ("text", tuple(sorted(names)))
    assert cells(table)["name"] == names


@pytest.mark.parametrize(
    ("order", "date"),
    [("day first", "2003-02-01"), ("month first", "2003-01-02"), ("year first", "2001-02-03")],
)
def test_the_date_order_can_be_set(read, cells, order, date):
    table = read("when,t\n01/02/03,1\n01/02/03,2\n", date_order=order)
    assert (cells(table)["when"], table.warnings) == ([date, date], ())


def test_the_other_dates_settle_an_ambiguous_column(read, cells):
    table = read("start,end\n01/02/2024,01/25/2024\n01/03/2024,02/14/2024\n")
    assert (cells(table)["start"], table.warnings) == (["2024-01-02", "2024-01-03"], ())


def test_durations_of_a_day_or_more_are_numbers_but_ratios_are_not(read, cells):
    table = read("took,mix\n06:00:00,50:50\n36:00:00,60:40\n2 days 12:00:00,50:50\n")
    assert cells(table) == {"took": [0.25, 1.5, 2.5], "mix": ["50:50", "60:40", "50:50"]}
