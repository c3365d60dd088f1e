"""Writing one plot to a file."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any

from matplotlib import rc_context, rcParams
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from . import style
from .frame import figure_size

# What each format needs so that the same plot is the same bytes. Light compression is much quicker for a PNG.
FORMATS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 1}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
DOTS_PER_INCH = 110


def save(path: str | PathLike[str], draw: Callable[..., object], *args: object, **kwargs: object) -> None:
    """Write `draw(*args, **kwargs)`, which is any of these plots, without pyplot.

    The suffix of `path` chooses the format: .png, .svg or .pdf. The same plot always gives the same bytes.
    """
    kind = Path(path).suffix.lower().removeprefix(".")
    if kind not in FORMATS:
        raise ValueError(f"The name {Path(path).name!r} gives no format that is known. End it in .png, .svg or .pdf.")
    # The file is cut to what is drawn, which measures each label once. A layout would measure it three times.
    width, height = figure_size()
    figure = Figure((2 * width, 2 * height), _resolution(), layout="constrained")
    figure.set_layout_engine("none")  # leaves a placeholder, so legends still go beside the axes
    canvas = FigureCanvasAgg(figure)
    draw(*args, ax=figure.add_axes((0.25, 0.2, 0.47, 0.55)), **kwargs)
    drawn = figure.get_tightbbox(canvas.get_renderer()).padded(0.15)
    # Without a salt, an SVG's names for its parts are random. Without any layout, the figure is drawn only once.
    with rc_context({"svg.hashsalt": "refpca", "figure.autolayout": False, "figure.constrained_layout.use": False}):
        figure.set_layout_engine(None)
        figure.savefig(Path(path), format=kind, dpi="figure", bbox_inches=drawn, **FORMATS[kind])


def _resolution() -> float:
    if style.is_set("savefig.dpi"):
        return float(rcParams["savefig.dpi"])
    return float(rcParams["figure.dpi"]) if style.is_set("figure.dpi") else DOTS_PER_INCH
