"""From a formula's text to its tree. The text is never run as code.

Python's own parser finds the structure, but it is shown only a skeleton, in which every number, quoted text
and name is a row of underscores of the same length:

    log(`Lot Area`) > 9.5 and Zone == "RL"
    ___(__________) > ___ and ____ == ____

So a column may be called 1stFlrSF, Sepal.Length or class, and the tree's positions are the text's.
Each node is then checked against the list of what is allowed, as it is copied into a tree of `Term`s.
"""

import ast
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from mdlgui.engine.base.errors import InputError

MOST_CHARACTERS, MOST_DEPTH = 2000, 100
KEYWORDS = ("and", "or", "not", "if", "else", "in")

_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.])")
_ATOM = re.compile(rf"""{_NUMBER.pattern}|[\w.]+|"[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’|`(?:[^`]|``)+`""")
_LOOKALIKES = str.maketrans("−×÷\n\r\t\xa0", "-*/    ")
_OPERATORS: dict[type, str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.Pow: "**",
    ast.USub: "minus",
    ast.Not: "not",
    ast.And: "and",
    ast.Or: "or",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
}
_STRAY = re.compile(r"[^\w +\-*/(),<>=!]|(?<![<>=!])=(?!=)|!(?!=)")
_HINTS = {
    "=": "To compare, write ==.",
    "^": "For a power, write **.",
    "&": "Write 'and' in place of &.",
    "|": "Write 'or' in place of |.",
    "!": "Write 'not', or != to compare.",
    **dict.fromkeys("\"'“‘`", "This quote is never closed."),
    **dict.fromkeys(
        "[]", "Use round brackets. A column's name goes in backticks if it needs them: `Lot Area`."
    ),
}


class FormulaError(InputError):
    """The mistake is in the characters from `start` to `stop`."""

    def __init__(self, message: str, start: int, stop: int) -> None:
        super().__init__(message)
        self.start, self.stop = start, stop


@dataclass(frozen=True)
class Term:
    """`text` is a number's digits, a quote's content, or the name of a column, function or operator."""

    kind: Literal["number", "quote", "column", "function", "operator"]
    text: str
    start: int
    stop: int
    parts: tuple["Term", ...] = ()

    def mistake(self, message: str) -> FormulaError:
        return FormulaError(message, self.start, self.stop)

    def columns(self) -> Iterator[str]:
        """The names that it reads."""
        if self.kind == "column":
            yield self.text
        for part in self.parts:
            yield from part.columns()


def written(name: str) -> str:
    """A column's name as a formula spells it."""
    bare = re.fullmatch(r"[\w.]+", name) and not _NUMBER.fullmatch(name) and name not in KEYWORDS
    return name if bare else "`" + name.replace("`", "``") + "`"


def parse(formula: str) -> Term:
    if len(formula) > MOST_CHARACTERS:
        raise FormulaError(
            f"A formula may have {MOST_CHARACTERS:,} characters.", MOST_CHARACTERS, len(formula)
        )
    if not formula.strip():
        raise FormulaError("The formula is empty.", 0, 0)
    skeleton = _ATOM.sub(lambda atom: atom[0] if atom[0] in KEYWORDS else "_" * len(atom[0]), formula)
    skeleton = skeleton.translate(_LOOKALIKES)
    if stray := _STRAY.search(skeleton):
        raise FormulaError(_HINTS.get(stray[0], f"A formula cannot hold {stray[0]!r}."), *stray.span())
    indent = len(skeleton) - len(skeleton.lstrip())
    try:
        tree = ast.parse(skeleton[indent:], mode="eval").body
    except SyntaxError as error:
        raise _syntax_mistake(
            skeleton.rstrip(), indent + error.offset - 1 if error.offset else None
        ) from None
    except (RecursionError, MemoryError):
        raise _too_deep(0, len(formula)) from None
    return _term(tree, formula, indent, depth=1)


def _syntax_mistake(skeleton: str, at: int | None) -> FormulaError:
    if skeleton.count("(") != skeleton.count(")"):
        unclosed = skeleton.count("(") > skeleton.count(")")
        at = skeleton.find("(") if unclosed else skeleton.rfind(")")
        return FormulaError(f"A bracket is never {'closed' if unclosed else 'opened'}.", at, at + 1)
    if neighbours := re.search(r"_+ +_+", skeleton):
        hint = "A sign is missing here. A name with spaces goes in backticks, and text in quotes."
        return FormulaError(hint, *neighbours.span())
    if skeleton.count("if") > skeleton.count("else"):
        return FormulaError("Write: x if condition else y.", skeleton.find("if"), skeleton.find("if") + 2)
    at = len(skeleton) - 1 if at is None else min(at, len(skeleton) - 1)
    return FormulaError("Something is missing here.", at, at + 1)


def _too_deep(start: int, stop: int) -> FormulaError:
    return FormulaError(
        f"A formula may be {MOST_DEPTH} steps deep. Make a column of a part of it.", start, stop
    )


def _term(node: ast.expr, formula: str, indent: int, depth: int) -> Term:
    start, stop = indent + node.col_offset, indent + (node.end_col_offset or 0)
    if depth > MOST_DEPTH:
        raise _too_deep(start, stop)

    def terms(*nodes: ast.expr) -> tuple[Term, ...]:
        return tuple(_term(part, formula, indent, depth + 1) for part in nodes)

    def operator(name: str, parts: Sequence[Term]) -> Term:
        return Term("operator", name, start, stop, tuple(parts))

    match node:
        case ast.Name() if _ATOM.fullmatch(formula[start:stop]):
            return _atom(formula[start:stop], start, stop)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return operator(_OPERATORS[type(sign)], terms(left, right))
        case ast.UnaryOp(sign, operand) if type(sign) in _OPERATORS:
            return operator(_OPERATORS[type(sign)], terms(operand))
        case ast.BoolOp(sign, values):
            return operator(_OPERATORS[type(sign)], terms(*values))
        case ast.IfExp(test, body, otherwise):
            return operator("if", terms(test, body, otherwise))
        case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.Tuple(options)]) if options:
            among = operator("in", terms(left, *options))
            return among if isinstance(sign, ast.In) else operator("not", [among])
        case ast.Compare(left, [sign], [right]) if type(sign) in _OPERATORS:
            return operator(_OPERATORS[type(sign)], terms(left, right))
        case ast.Compare(left, [first, second], [middle, right]) if {type(first), type(second)} <= {
            *_OPERATORS
        }:
            low, value, high = terms(left, middle, right)  # 18 <= Age < 65
            if not value.parts or all(not part.parts for part in value.parts):  # it is computed twice
                tests = (_OPERATORS[type(first)], (low, value)), (_OPERATORS[type(second)], (value, high))
                return operator("and", [operator(*test) for test in tests])
        case ast.Call(ast.Name() as name, arguments, []):
            return Term("function", terms(name)[0].text.lower(), start, stop, terms(*arguments))
    raise FormulaError("A formula cannot say this.", start, stop)


def _atom(text: str, start: int, stop: int) -> Term:
    if _NUMBER.fullmatch(text):
        return Term("number", text, start, stop)
    if text[0] in "\"'“‘":
        return Term("quote", text[1:-1], start, stop)
    return Term("column", text[1:-1].replace("``", "`") if text[0] == "`" else text, start, stop)
