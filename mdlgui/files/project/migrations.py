"""Bringing the entries of an older project up to the current format, one version at a time.

A new field with a default needs no step, and nor does a new parameter of a model. A renamed or removed field
does. After adding one, store a sample of the new version with `python -m tests.files.project.sample`. The
tests open every version's sample and compare its scores and predictions.
"""

import re
from collections.abc import Callable
from dataclasses import asdict
from typing import Any, TypeAlias

from mdlgui.engine.criteria.criterion import ON_REQUEST
from mdlgui.engine.data.preparing.forms import EVERY_COLUMN
from mdlgui.engine.experiment import SERIOUS_MENDS
from mdlgui.files.project.version_1 import CONVERSIONS

Entries: TypeAlias = list[dict[str, Any]]

_WHOLE_PERCENTS = re.compile(r"Column '(.*)' is read without the .*%.* on \w+ numbers\.")
_MORE_REMARKS = re.compile(r"There are [\d,]+ more remarks\.")


def _to_version_2(entries: Entries) -> Entries:
    for experiment in _fields_of("experiment", entries):
        # One that was stored before inputs were screened must rerun with the inputs that it had.
        experiment.setdefault("screen_inputs", False)
        experiment["declined"] = [*SERIOUS_MENDS, EVERY_COLUMN]  # it was made before these were done unasked
        experiment.update(ties_by_bits=False, folds_by_rarest=True)
    for answer in _fields_of("unavailable", entries):
        if answer["reason"].endswith("(--criteria)."):
            answer.update(asdict(ON_REQUEST))
    _keep_whole_percents(entries)
    for entry in entries:
        if entry.get("type") in CONVERSIONS:
            entry["convert"] = CONVERSIONS[entry["type"]]  # which needs its fields unpacked first
    return entries


def _keep_whole_percents(entries: Entries) -> None:
    """Version 1 read 80% in a text file as 80. Only the table's remarks tell in which columns it did."""
    for pair in _items(entries[-1]["fields"]["tables"], entries):
        ref, table = (entries[part["ref"]].get("fields") for part in _items(pair, entries))
        if ref is None or table is None:  # built-in data
            continue
        remarks = [*_items(table["notes"], entries), *_items(table["warnings"], entries)]
        names = [found[1] for remark in remarks if (found := _WHOLE_PERCENTS.fullmatch(remark))]
        if names and any(map(_MORE_REMARKS.fullmatch, remarks)):
            names = [entries[column["ref"]]["fields"]["name"] for column in _items(table["columns"], entries)]
        for other in _fields_of("data-ref", entries):
            if names and other["source"] == ref["source"]:
                entries[other["reading"]["ref"]]["fields"]["whole_percents"] = names


def _fields_of(tag: str, entries: Entries) -> list[dict[str, Any]]:
    return [entry["fields"] for entry in entries if entry.get("type") == tag]


def _items(packed: Any, entries: Entries) -> list[Any]:
    """Those of a tuple, whether it stands in place or has an entry of its own."""
    return list(packed if isinstance(packed, list) else entries[packed["ref"]]["tuple"])


# STEPS[0] turns version 1 into version 2, and so on. Adding a step is what raises the version.
STEPS: list[Callable[[Entries], Entries]] = [_to_version_2]


def current_version() -> int:
    return len(STEPS) + 1


def migrate(entries: Entries, version: int) -> Entries:
    for step in STEPS[version - 1 :]:
        entries = step(entries)
    return entries
