"""The manual's pages, which are the Markdown files of docs/."""

import re
from importlib.resources import files
from pathlib import Path

PARTS = {
    "For students": (
        "tutorial.md",
        "first-project.md",
        "doing-a-lab.md",
        "window.md",
        "formulas.md",
        "glossary.md",
        "installing.md",
    ),
    "For instructors": ("instructors.md", "lessons.md", "lab-administrators.md"),
    "Reference": (
        "data.md",
        "checks.md",
        "auto.md",
        "validation.md",
        "judging.md",
        "criteria.md",
        "codes.md",
        "regression.md",
        "classifiers-and-networks.md",
        "trees-and-neighbours.md",
        "inputs.md",
        "projects.md",
        "exporting.md",
        "predictions.md",
        "script.md",
        "command-line.md",
        "performance.md",
        "code-map.md",
        "changelog.md",
    ),
}

# Stored lessons link to pages by these names too.
EARLIER_NAMES = {"getting-started.md": "tutorial.md", "looking-at-models.md": "window.md"}


def manual_folder() -> Path:
    return Path(str(files("mdlgui_manual")))


def read_pages() -> dict[str, str]:
    """File names and their texts, in reading order."""
    names = [name for part in PARTS.values() for name in part]
    return {name: (manual_folder() / name).read_text(encoding="utf-8") for name in names}


def title_of(text: str) -> str:
    return text.partition("\n")[0].lstrip("# ")


def anchor_of(heading: str) -> str:
    """What follows the # in a link to this heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
