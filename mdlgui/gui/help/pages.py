"""The manual's pages, which are the Markdown files of docs/."""

import re
from importlib.resources import files
from pathlib import Path

FIRST = (
    "getting-started.md",
    "lessons.md",
    "data.md",
    "validation.md",
    "checks.md",
    "judging.md",
    "criteria.md",
    "codes.md",
)
LAST = ("glossary.md", "code-map.md")


def manual_folder() -> Path:
    return Path(str(files("mdlgui_manual")))


def read_pages() -> dict[str, str]:
    """File names and their texts, in reading order."""
    texts = {path.name: path.read_text(encoding="utf-8") for path in manual_folder().glob("*.md")}
    order = (*FIRST, *sorted(texts.keys() - {*FIRST, *LAST}), *LAST)
    return {name: texts[name] for name in order if name in texts}


def title_of(text: str) -> str:
    return text.partition("\n")[0].lstrip("# ")


def anchor_of(heading: str) -> str:
    """What follows the # in a link to this heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
