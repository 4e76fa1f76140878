"""Small pieces of Python source. Users' text enters a script only through `literal`."""

import textwrap
from collections.abc import Sequence

WIDTH = 100


def literal(value: object) -> str:
    text = repr(value)
    if isinstance(value, str) and not {"'", '"'} & set(value):
        return f'"{text[1:-1]}"'
    return text


def enclosed(opening: str, items: Sequence[str], closing: str, indent: int = 0, packed: bool = False) -> str:
    """On one line if that fits; otherwise an item a line, or if `packed` as many as fit."""
    if indent + len(line := opening + ", ".join(items) + closing) <= WIDTH and "\n" not in line:
        return line
    lines: list[str] = []
    for item in items:
        if packed and lines and indent + len(lines[-1]) + len(item) + 6 <= WIDTH:
            lines[-1] += f" {item},"
        else:
            lines.append(f"{item},")
    return "\n".join([opening, indented("\n".join(lines)), closing])


def indented(source: str) -> str:
    return textwrap.indent(source, "    ")


def comment(text: str, indent: int = 0) -> str:
    return textwrap.fill(text, WIDTH - indent, initial_indent="# ", subsequent_indent="# ")
