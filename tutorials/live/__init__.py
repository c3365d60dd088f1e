"""The figures that a reader can move on the site. Each module has one, as `FIGURE`; `scene` has their parts.

A line `<!-- live: turn_a_line -->` in a lesson's prose puts the figure of turn_a_line.py there.
"""

from importlib import import_module

from .scene import LiveFigure

NAMES = ("turn_a_line", "drag_points", "change_units", "feature_vector", "step_nipals", "collinearity", "move_y")


def live_figure(name: str) -> LiveFigure:
    """The figure with this name. Its module is imported only now, since each prepares its own data."""
    if name not in NAMES:
        raise ValueError(f"There is no live figure {name!r}. Choose from {', '.join(NAMES)}, or add it to NAMES.")
    return import_module(f".{name}", __name__).FIGURE
