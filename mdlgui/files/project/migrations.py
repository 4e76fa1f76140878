"""Bringing the entries of an older project up to the current format, one version at a time.

A new field with a default needs no step, and nor does a new parameter of a model. A renamed or removed field
does. After adding one, store a sample of the new version with `python -m tests.files.project.sample`. The
tests open every version's sample and compare its scores and predictions.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

Entries: TypeAlias = list[dict[str, Any]]

# STEPS[0] turns version 1 into version 2, and so on. Adding a step is what raises the version.
STEPS: list[Callable[[Entries], Entries]] = []


def current_version() -> int:
    return len(STEPS) + 1


def migrate(entries: Entries, version: int) -> Entries:
    for step in STEPS[version - 1 :]:
        entries = step(entries)
    for entry in entries:
        if entry.get("type") == "experiment":
            # One that was stored before inputs were screened must rerun with the inputs that it had.
            entry["fields"].setdefault("screen_inputs", False)
    return entries
