"""Numbers as people read them."""

import math


def figure(value: float, digits: int = 4) -> str:
    """A number for people: so many significant digits, and a dash for none."""
    if not math.isfinite(value):
        return "–"
    if 10 ** (digits - 1) <= abs(value) < 1e13:
        return f"{value:,.0f}".replace("-", "−")
    text = f"{value:#.{digits}g}".replace(".e", "e").removesuffix(".") if value else "0"
    return "−" + text[1:] if text.startswith("-") else text


def significant(value: float, digits: int = 3) -> str:
    """For a score, whose last digits are noise: 73,779 reads 73,800, where `figure` keeps whole numbers."""
    return figure(float(f"{value:.{digits}g}"), digits)


def with_error(value: float, standard_error: float) -> str:
    """A score and its standard error, if it has one: 73,800 ± 12,000."""
    spread = f" ± {significant(standard_error, 2)}" if standard_error > 0 else ""
    return significant(value) + spread


def plural(count: int) -> str:
    """The ending of a noun after this count."""
    return "" if count == 1 else "s"


def p_cell(p: float) -> float | str:
    """A p-value for a table. One too small to compute is not 0."""
    return "< 1e-300" if p < 1e-300 else float(p)


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{max(seconds * 1000, 1):.0f} ms"
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.0f} h"
