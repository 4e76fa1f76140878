"""Formulas against values worked out by hand, against Python's own arithmetic, and against random text."""

import ast
import math
import operator
import random

import numpy as np
import pytest

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.overview import cell_text
from mdlgui.engine.data.preparing.formulas import computed, kept_by, tied_to_target, with_formulas
from mdlgui.engine.data.preparing.operations import FUNCTIONS
from mdlgui.engine.data.preparing.parsing import FormulaError, parse, written
from mdlgui.files.memory import table_of

PEOPLE = {
    "Name": ["Braund, Mr. Owen", "Ilse, Mrs. Åsa", "Nobody"],
    "Age": [22, 65, None],
    "Sex": ["male", "female", None],
    "1st floor": [2, 0, 4],
    "class": [3, 1, 2],
    "Sepal.Länge": [1.5, 2.5, 3.5],
    "When": np.array(["2024-02-29T13:30", "1969-12-31T23:59", "NaT"], "datetime64[m]"),
    "Size": ["M", "L", "S"],
}
TABLE = with_formulas(table_of(PEOPLE), (), (("Size", ("S", "M", "L")),))


def cells(formula, table=TABLE):
    column = computed(formula, table)
    return [cell_text(column, value) for value in column.values]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("age + class + 1", "26|67|"),
        ("Age / `1st floor`", "11||"),
        (" -class ** 2 × Sepal.Länge", "-13.5|-2.5|-14"),
        ("Age ** 0", "1|1|"),
        ('between(Name, ", ", ".")', "Mr|Mrs|"),
        ("between(Name, '', ',')", "Braund|Ilse|"),
        ("bins(Age, 22, 65)", "22 to under 65|65 and over|"),
        ('"old" if Age > 60 else Sex', "male|old|"),
        ("0 if missing(Age) else Age", "22|65|0"),
        ("Age * (Sex == “male”)", "22|0|"),
        ('Sex + " " + class', "male 3|female 1|"),
        ("Age > 30 or class == 2", "0|1|1"),
        ("Age > 30 and class == 1", "0|1|0"),
        ("not 18 <= Age < 65", "0|1|"),
        ('Size not in ("S", "L")', "1|0|0"),
        ('Size >= "M"', "1|1|0"),
        ("Size * 10", "10|20|0"),
        ('contains(Name, "Mrs") + length(Name)', "16|15|6"),
        ("min(Age, 30, class * 20) + max(1, 2) + round(Sepal.Länge / 3, 1)", "24.5|22.8|"),
        ("log(`1st floor` / 2) + sqrt(abs(-4)) + exp(0) + log1p(0) > 3", "0||1"),
        ("year(When) * 100 + month(When)", "202402|196912|"),
        ("weekday(When) * 100 + hour(When)", "313|223|"),
        ('When > "2000-01-01"', "1|0|"),
        ("(When + 2) - When", "2|2|"),
        ("007", "7|7|7"),
    ],
)
def test_values(formula, expected):
    assert cells(formula) == expected.split("|")


@pytest.mark.parametrize(
    ("formula", "piece", "said"),
    [
        ("1 + Agee", "Agee", "Did you mean Age?"),
        ("Sex = 'male'", "=", "write =="),
        ("Age ^ 2", "^", r"write \*\*"),
        ("1st floor + 1", "1st floor", "backticks"),
        ("log(Age", "(", "never closed"),
        ("'é' + lgo(Age)", "lgo(Age)", "Did you mean log?"),
        ("1 + Age * Sex", "Age * Sex", "is text"),
        ("bins(Age, class)", "bins(Age, class)", "plain numbers"),
        ("bins(Age, 5, 1)", "bins(Age, 5, 1)", "must rise"),
        ("Age and class", "Age and class", "condition"),
        ("__import__('os')", "__import__('os')", "no function"),
        ("Name.upper()", "Name.upper()", "no function"),
        ("Name[0]", "[", "round brackets"),
        ("Age // 2", "Age // 2", "cannot say"),
        ("-" * 150 + "1", None, "100 steps deep"),
        ("1+" * 1000 + "1", None, "2,000 characters"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_pointed_at(formula, piece, said):
    with pytest.raises(FormulaError, match=said) as caught:
        computed(formula, TABLE)
    assert piece in (None, formula[caught.value.start : caught.value.stop])


def test_random_arithmetic_agrees_with_python():
    chance, signs = random.Random(0), {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul}
    signs[ast.Div] = lambda a, b: a / b if b else math.nan
    row = {"a": 3.0, "b": -0.5}

    def text(depth):
        if depth == 0:
            return chance.choice(["a", "b", "2", "0", "1.5e1"])
        return chance.choice(["{} {} {}", "({} {} {})", "-{}{}{}"]).format(
            text(depth - 1), chance.choice("+-*/"), text(depth - 1)
        )

    def value(node):
        if isinstance(node, ast.BinOp):
            return signs[type(node.op)](value(node.left), value(node.right))
        return (
            -value(node.operand)
            if isinstance(node, ast.UnaryOp)
            else row.get(getattr(node, "id", ""), getattr(node, "value", 0))
        )

    table = table_of({name: [number] for name, number in row.items()})
    for formula in (text(3) for _ in range(200)):
        np.testing.assert_allclose(
            computed(formula, table).values, value(ast.parse(formula, mode="eval").body)
        )


def random_formula(chance, depth):
    atoms = [*map(written, PEOPLE), "0", "2", "1e400", '"M"', '""', '"2024-01-01"']
    if depth == 0 or chance.random() < 0.2:
        return chance.choice(atoms)
    a, b, c = (random_formula(chance, depth - 1) for _ in range(3))
    sign, function = (
        chance.choice(["+", "-", "*", "/", "**", "==", "!=", "<", ">=", "and", "or"]),
        chance.choice(list(FUNCTIONS)),
    )
    forms = f"({a} {sign} {b})", f"({a} if {b} else {c})", f"({a} in ({b}, {c}))", f"(not {a})"
    return chance.choice([*forms, forms[0], f"{function}({', '.join([a, b, c][: chance.randint(1, 3)])})"])


@pytest.mark.filterwarnings("error")
def test_any_text_gives_a_column_or_a_placed_mistake_and_no_row_sees_another():
    chance, computable = random.Random(1), 0
    lone = [
        with_formulas(
            table_of({k: v[row : row + 1] for k, v in PEOPLE.items()}), (), (("Size", ("S", "M", "L")),)
        )
        for row in (0, 1)
    ]
    for _ in range(2500):
        formula = random_formula(chance, 2)
        if chance.random() < 0.4:
            at = chance.randrange(len(formula))
            formula = (
                formula[:at] + chance.choice([*"()[]{}\"'`\\,.:;#@~=!*\0\n é²\ud800", ""]) + formula[at + 1 :]
            )
        try:
            found = cells(formula)
        except FormulaError as error:
            assert 0 <= error.start <= error.stop <= len(formula), formula
        else:
            computable += 1
            assert [cells(formula, table)[0] for table in lone] == found[:2], formula
    assert computable > 500


@pytest.mark.parametrize("name", ["a b", "if", "12", "1e3", "x`y", "größe", "a-b", "lambda", '"q"'])
def test_every_name_can_be_written(name):
    assert list(parse(f"1 + {written(name)}").columns()) == [name]


def test_a_filter_is_a_condition_and_does_not_hold_in_a_gap():
    assert kept_by("Age < 99", TABLE).tolist() == [True, True, False]
    with pytest.raises(FormulaError, match="condition"):
        kept_by("Age", TABLE)


def test_columns_that_a_formula_ties_to_the_target():
    table = with_formulas(
        TABLE, (("a", "Age * 2"), ("b", "a / class"), ("c", "Age + 1"), ("d", "length(Name)"))
    )
    assert set(tied_to_target("b", table)) == {"a", "Age", "class", "c"}
    assert tied_to_target("Age", table) == dict.fromkeys("abc", "is computed from the target")
    with pytest.raises(InputError, match="already"):
        with_formulas(TABLE, (("age", "1"),))
    assert with_formulas(TABLE, (("a", "Age + 1"),), (), (("Age", 65.0),)).column("a").missing()[1]
