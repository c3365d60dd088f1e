"""An arrow for each variable, in a biplot or a correlation circle."""

import numpy as np
from matplotlib.axes import Axes

from ..equations.notation import Matrix, Vector
from . import style
from .frame import POINTS_PER_INCH

BANDS = 6


def longest(lengths: Vector, most: int, is_spectrum: bool) -> tuple[Vector, str]:
    """The variables that get an arrow, and in words which they are."""
    if is_spectrum and len(lengths) > most:  # the longest would all be neighbours
        bands = np.array_split(np.arange(len(lengths)), BANDS)
        return np.array([band[lengths[band].argmax()] for band in bands]), f"the longest in each of {BANDS} bands"
    return np.argsort(-lengths, kind="stable")[:most], f"the longest {most} of {len(lengths):,}"


def draw_arrows(ax: Axes, tails: Matrix, tips: Matrix, color: str) -> None:
    (x, y), (right, up) = tails.T, (tips - tails).T
    width = style.line_width(1.3) / POINTS_PER_INCH
    arrows = ax.quiver(x, y, right, up, angles="xy", scale_units="xy", scale=1, units="inches", width=width)
    arrows.set(color=color, zorder=3)
