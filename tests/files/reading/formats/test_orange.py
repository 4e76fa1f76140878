import pytest

from mdlgui.engine.data.roles import guess_roles

ROWS = "1\t4.5\t7\tx\n2\t5.5\t8\ty\n1\t6.5\t9\tx\n"


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize(
    "heading",
    [
        "plant\tsize\ttag\tplot\nd\tc\tc\td\nclass\t\tmeta\t\n",
        "plant\tsize\ttag\tplot\n1 2\tcontinuous\tcontinuous\tx y\nclass\tunit=cm\tignore\n",
        "plant\tsize\ttag\tplot\ncD\tC\tmC\t\n",
        "cD#plant\tC#size\tmC#tag\tplot\n",
    ],
)
def test_types_and_flags_set_the_kinds_and_roles(read, cells, heading, separator):
    table = read((heading + ROWS).replace("\t", separator))
    assert cells(table) == {
        "plant": list("121"),
        "size": [4.5, 5.5, 6.5],
        "tag": [7, 8, 9],
        "plot": list("xyx"),
    }
    roles = guess_roles(table)
    assert (roles.target, roles.inputs, table.warnings) == ("plant", ("size", "plot"), ())


@pytest.mark.parametrize("flags", ["\t\tclass", "\t\t", ""])
def test_a_table_of_words_with_or_without_flags(read, flags):
    table = read(f"sky\twind\tplay\nd\td\td\n{flags}\nsun\tcalm\tyes\nrain\tcalm\tno\n")
    assert (table.rows, table.column("sky").levels) == (2, ("rain", "sun"))


@pytest.mark.parametrize("rows", ["c,d\nm,w\nc,d\n", "a b,c\n\nc,d\nc,d\n", "d,c\nx,y\nd,c\n"])
def test_data_in_single_letters_is_no_heading(read, rows):
    assert read("cap,stalk\n" + rows, header=True).rows == 3


@pytest.mark.parametrize("above", ["", "# From the greenhouse\n"])
def test_one_letter_flags_under_a_comment_and_oranges_missing_mark(read, cells, above):
    table = read(f"{above}plant\tsize\nd\tc\nc\ti\noak\t4.5\n~\t~\nelm\t6\n")
    assert cells(table) == {"plant": ["oak", None, "elm"], "size": [4.5, None, 6]}
    assert (table.target, table.set_aside) == ("plant", (("size", "ignore"),))


@pytest.mark.parametrize("flags", ["", "\n", "\t\t\t\n"])
@pytest.mark.parametrize(
    "types", ["1 2\tc\tc\tx y z", "discrete\tcontinuous\tcontinuous\tdiscrete", "1 2\t\t\t"]
)
def test_types_and_lists_of_values_need_no_flags(read, cells, types, flags):
    table = read(f"plant\tsize\ttag\tplot\n{types}\n{flags}{ROWS}")
    assert cells(table) == {"plant": [*"121"], "size": [4.5, 5.5, 6.5], "tag": [7, 8, 9], "plot": [*"xyx"]}
    assert not table.warnings


@pytest.mark.parametrize("rows", ["C,D\nA,B\nS,T\n", "new york,c\nparis,a\nrome,b\n", "C,mS\nB,a\nA,b\n"])
def test_data_that_looks_like_a_second_row_stays_data(read, rows):
    assert read("first,second\n" + rows, header=True).rows == 3
