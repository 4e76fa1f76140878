"""Paired tests between the best candidates of a run's grids: not built yet."""

from typing import Any

from mdlgui.engine.results import Results


def comparisons_json(results: Results) -> list[dict[str, Any]]:
    return []
