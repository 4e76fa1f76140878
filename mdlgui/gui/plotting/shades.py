"""The colour scales of heatmaps."""

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.gui.plotting.chart import Shades
from mdlgui.gui.theme import Colour, Theme


def _stops(shades: Shades, theme: Theme) -> tuple[Colour, ...]:
    stops: dict[Shades, tuple[Colour, ...]] = {
        "amount": ("paper", "#1f6fa8", "#bfe3fa") if theme.dark else ("paper", "#5ba7d6", "#08306b"),
        "error": ("#fde725", "#5ec962", "#21918c", "#3b528b", "#440154"),  # viridis, the lowest brightest
        "mistakes": ("paper", "#8c3f58") if theme.dark else ("paper", "#eeb0c0"),
        "diverging": (1, "paper", 0),  # green below zero, and purple above
        "rows": ("train", "validation"),
        "grey": ("paper", "ink"),
    }
    return stops[shades]


def shade(
    values: Array, shades: Shades, limits: tuple[float, float], theme: Theme, alpha: float = 1
) -> Array:
    """(..., 4) uint8 RGBA; clear where a value is NaN."""
    known = np.isfinite(values)
    if shades == "classes":
        table = np.array([theme.colour(number).getRgb() for number in range(len(theme.series))], np.uint8)
        positions = np.where(known, values, 0).astype(int) % len(table)
    else:
        stops = np.array([theme.colour(stop).getRgb() for stop in _stops(shades, theme)])
        steps = np.linspace(0, len(stops) - 1, 255)
        table = np.column_stack([np.interp(steps, range(len(stops)), part) for part in stops.T])
        share = (np.where(known, values, 0.0) - limits[0]) / ((limits[1] - limits[0]) or 1.0)
        positions = (share.clip(0, 1) * 254).round().astype(int)
    rgba: Array = table.round().astype(np.uint8)[positions]
    rgba[..., 3] = known * round(255 * alpha)
    return rgba
