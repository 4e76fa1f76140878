from mdlgui.engine.base.sheet import Sheet
from mdlgui.files.sheet_writing import latex, tab_separated

SHEET = Sheet("", ["=a_b & c", "λ²"], [["<LOD 5% \\input{x}", -0.25], ["=1+1\tx", None]])


def test_latex_keeps_text_as_text_and_needs_only_ascii():
    assert latex(SHEET).splitlines()[:6] == [
        r"\begin{tabular}{lr}",
        r"\hline",
        r"=a\_b \& c & $\lambda$$^{2}$ \\",
        r"\hline",
        r"\textless{}LOD 5\% \textbackslash{}input\{x\} & $-$0.2500 \\",
        "=1+1\tx & -- \\\\",
    ]


def test_copied_cells_are_never_formulas():
    assert tab_separated(SHEET) == "'=a_b & c\tλ²\n<LOD 5% \\input{x}\t-0.25\n\"'=1+1\tx\"\t\n"
