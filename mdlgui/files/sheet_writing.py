"""A Sheet as text for a spreadsheet's clipboard, and as a LaTeX table."""

import csv
import io
import unicodedata
from pathlib import Path

from mdlgui.engine.base.sheet import Sheet, cell_text
from mdlgui.files.atomic import atomic_write
from mdlgui.files.csv_writing import spreadsheet_text, write_csv

_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\ these two would be read as its options
    "*": "{*}",
    "\n": " ",
    "–": "--",
    "…": r"\ldots{}",
}
_MATHS = {"−": "-", "′": "'", "Σ": r"\Sigma", "√": r"\surd", "‖": r"\|", "∞": r"\infty", "≈": r"\approx"}
_MATHS |= {"±": r"\pm", "×": r"\times", "·": r"\cdot", "→": r"\to", "≤": r"\le", "≥": r"\ge", "≠": r"\ne"}
_MATHS |= {
    letter: "\\" + name
    for letter, name in zip("αβλμσφ", ["alpha", "beta", "lambda", "mu", "sigma", "phi"], strict=True)
}
_MATHS |= {raised: f"^{{{unicodedata.digit(raised)}}}" for raised in "⁰¹²³⁴⁵⁶⁷⁸⁹"}
_MATHS |= {lowered: f"_{{{unicodedata.digit(lowered)}}}" for lowered in "₀₁₂₃₄₅₆₇₈₉"}
_ESCAPES = str.maketrans(_LATEX | {character: f"${command}$" for character, command in _MATHS.items()})


def tab_separated(sheet: Sheet) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerow(map(spreadsheet_text, sheet.header))
    writer.writerows(map(spreadsheet_text, row) for row in sheet.rows)
    return text.getvalue()


def latex(sheet: Sheet) -> str:
    """A tabular with the numbers as on screen. It needs no package."""

    def line(cells: list[str], row: int = -1) -> str:
        escaped = [cell.translate(_ESCAPES) for cell in cells]
        styled = [rf"\textbf{{{t}}}" if (row, at) in sheet.marked else t for at, t in enumerate(escaped)]
        return " & ".join(styled) + r" \\"

    columns = "".join("l" if text else "r" for text in sheet.text_columns())
    body = [line([cell_text(cell, sheet.digits) for cell in row], at) for at, row in enumerate(sheet.rows)]
    rule = r"\hline"
    return "\n".join(
        [rf"\begin{{tabular}}{{{columns}}}", rule, line(sheet.header), rule, *body, rule, "\\end{tabular}\n"]
    )


def write_sheet(sheet: Sheet, path: Path) -> None:
    """LaTeX for a name that ends in .tex; otherwise CSV, with the numbers in full."""
    if path.suffix.lower() == ".tex":
        with atomic_write(path) as file:
            file.write(latex(sheet).encode())
    else:
        write_csv(path, sheet.header, sheet.rows)
