import pytest
from hypothesis import given
from hypothesis import strategies as st

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.experiment import ReadOptions
from mdlgui.files.reading import read_pasted

WORDS = st.text("ab ,%{}'\"\\?@é", min_size=1, max_size=5).filter(lambda w: w == " ".join(w.split()))
NUMBERS = st.floats(allow_nan=False, allow_infinity=False) | st.just(0.0)
HEAD = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"


@st.composite
def arff_files(draw):
    """The text of a file, in any of the forms that Weka accepts, and the values in it."""

    def token(value):
        if not isinstance(value, str):
            return "?" if value is None else repr(value)
        quote = draw(st.sampled_from(["'", '"', ""] if value.isalpha() else ["'", '"']))
        return quote + value.replace("\\", "\\\\").replace(quote or "\0", "\\" + quote) + quote

    case = draw(st.sampled_from([str.lower, str.upper, str.title]))
    comma = draw(st.sampled_from([",", ", ", " ,\t"]))
    rows = draw(st.integers(1, 4))
    lines, values, omitted = ["% about, 'this'", case("@relation") + " 'a b'"], {}, []
    for name in draw(st.lists(WORDS, min_size=1, max_size=4, unique=True)):
        written = draw(st.sampled_from(["numeric", "real", "integer [1,10]", "string", "nominal"]))
        if written == "nominal":
            levels = draw(st.lists(WORDS, min_size=1, max_size=3, unique=True))
            written, cell, zero = (
                "{" + comma.join(map(token, levels)) + "}",
                st.sampled_from(levels),
                levels[0],
            )
        else:
            cell, zero = (WORDS, "") if written == "string" else (NUMBERS, 0)
            written = case(written)
        lines.append(f"{case('@attribute')}\t{token(name)} {written}")
        values[name] = draw(st.lists(cell | st.none(), min_size=rows, max_size=rows))
        omitted.append(zero)
    lines.append(case("@data"))
    for row in zip(*values.values(), strict=True):
        if draw(st.booleans()):
            line = "{" + comma.join(f"{at} {token(v)}" for at, v in enumerate(row) if v != omitted[at]) + "}"
        else:
            line = comma.join(map(token, row))
        lines.append(line + draw(st.sampled_from(["", " % it's a remark", "\n"])))
    return draw(st.sampled_from(["\n", "\r\n"])).join(lines), values


@given(arff_files())
def test_any_valid_file_is_read_back(cells, file):
    text, values = file
    table = read_pasted(text, "file", ReadOptions())
    assert (cells(table), table.warnings) == (values, ())


def test_declared_kinds_hold(read, cells):
    table = read(
        "@RELATION r\n@attribute n integer\n@attribute c{0,1}\n@attribute region {EU,\n NA}\n"
        '@attribute at date "dd/MM/yyyy HH:mm"\n@attribute iso date\n@data\n'
        "1.7,0,NA,'03/02/2024 10:30',2024-02-03T10:30:00\n2 1 EU ? ?\n",
        "named.txt",
    )
    assert [column.kind for column in table.columns] == [
        "numeric",
        "categorical",
        "categorical",
        "date",
        "date",
    ]
    moment = ["2024-02-03 10:30:00", None]
    assert cells(table) == {
        "n": [1.7, 2],
        "c": ["0", "1"],
        "region": ["NA", "EU"],
        "at": moment,
        "iso": moment,
    }


@pytest.mark.parametrize(
    ("rows", "warning"), [("1,a,{2}\n", "weights of 1 row"), ("1,z\n", "'z'"), ("1,a\nx,b\n", "line 6")]
)
def test_what_is_not_as_declared_is_said(read, rows, warning):
    assert warning in read(HEAD + rows).warnings[0].message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "1,a\n2\n", "Line 6"),
        (HEAD + "1,a,b\n", "Line 5"),
        (HEAD + "{2 a}\n", "Line 5"),
        (HEAD + "{0 1, a}\n", "Line 5"),
        (HEAD, "no rows"),
        (HEAD.replace("@data\n", ""), "no @data"),
        (HEAD.replace("@data", "1,a"), "Line 4"),
        (HEAD.replace("numeric", "relational"), "Line 2"),
        (HEAD.replace("numeric", "date") + "soon,a\n", "not written as"),
    ],
)
def test_a_broken_file_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_spaces_and_weights_are_read_as_weka_reads_them(read, cells):
    table = read(
        "@relation r\n@attribute a numeric {0.5}\n@attribute b {x y 'z z'} {2}\n@data\n"
        "1,y {3}\n2 'z z' {0.5}\n{0 3} {2}\n4,x,{2}\n"
    )
    assert cells(table) == {"a": [1, 1, 1, 2, 3, 3, 4, 4], "b": [*"yyy", "z z", *"xxxx"]}
    assert tuple(map(str, table.warnings)) == (
        "The weights of 3 rows are counts: each is read that many times.",
        "The weights of 1 row are not used: each counts once.",
    )


def test_weights_repeat_no_row_to_predict_or_of_an_older_code(read):
    for options in ({"every_row": True}, {"words_as_written": True}):
        assert read(HEAD + "1,a,{5}\n2,b\n", **options).rows == 2
    with pytest.raises(InputError, match="limit"):
        read(HEAD + "1,a,{99999999999}\n")
