"""The house style, set on each axes and never globally, and writing a plot to a file."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import imsave
from matplotlib.ticker import MaxNLocator

from .text import plain

# Okabe and Ito's colours without their pale yellow, then three of Tol's: both sets suit colour-blind readers.
COLORS = ("#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#000000", "#882255", "#999933", "#332288")
MARKERS = "os^DvP*X<p"
GREY = "#999999"


def panels(name: str | None = None, rows: int = 1, columns: int = 1, *, size: Any = None, **options: Any) -> Any:
    """The axes of a new pyplot figure called `name`, in the house style. `size` is in inches.

    Other options are those of `plt.subplots`.
    """
    import matplotlib.pyplot as plt  # slow to import, and `save` does without it

    size = size or (min(3.2 + 3.8 * columns, 12), 1.6 + 2.8 * rows)
    figure, axes = plt.subplots(rows, columns, num=name, clear=True, figsize=size, **options)
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.08)
    for ax in figure.axes:
        styled(ax).set_prop_cycle(color=COLORS)
    return axes


def styled(ax: Axes | None, x: str = "", y: str = "") -> Axes:
    """These axes or new ones, in the house style and with these labels."""
    ax = panels() if ax is None else ax
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=11)
    ax.set_xlabel(x, fontsize=13)
    ax.set_ylabel(y, fontsize=13)
    return ax


def whole_ticks(axis: Any) -> None:
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def note(ax: Axes, text: str) -> None:
    """Add a line above the plot, such as what was left out."""
    lines = [*ax.get_title("left").splitlines(), *textwrap.wrap(text, 60)]
    ax.set_title("\n".join(lines), loc="left", fontsize=11, color="#444444")


def legend(ax: Axes, entries: Mapping[str, Any] | Sequence[tuple[str, Any]], title: str | None = None) -> None:
    """A legend beside the axes, or inside them if the figure has no layout that would make room."""
    names, handles = zip(*(entries.items() if isinstance(entries, Mapping) else entries))
    beside: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    box = ax.legend(
        handles,
        ["?"] * len(names),  # matplotlib would leave out a name that starts with "_"
        title=None if title is None else plain(title),
        fontsize=11,
        title_fontsize=11,
        ncols=1 + (len(names) > 13),
        handletextpad=0.4,
        labelspacing=0.35,
        **(beside if ax.figure.canvas.figure.get_layout_engine() else {"loc": "upper right"}),
    )
    for text, name in zip(box.get_texts(), names):
        text.set_text(name)


def save(path: str | PathLike[str], draw: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
    """Write `draw(*args, **kwargs)`, which is any of these plots, as a PNG file, without pyplot.

    It is drawn once, on a sheet with wide margins that are then cut off: a layout would measure every label twice more.
    """
    figure = Figure(figsize=(17.5, 8), dpi=110, facecolor="white", layout="constrained")
    figure.set_layout_engine("none")  # leaves a placeholder, so legends still go beside the axes
    canvas = FigureCanvasAgg(figure)
    draw(*args, ax=figure.add_axes((0.27, 0.33, 0.34, 0.52)), **kwargs)
    canvas.draw()
    pixels = np.asarray(canvas.buffer_rgba())
    ink = pixels.view(np.uint32)[..., 0] != 0xFFFFFFFF
    rows, columns = (np.flatnonzero(ink.any(axis=axis)) for axis in (1, 0))
    cut = pixels[max(rows[0] - 12, 0) : rows[-1] + 13, max(columns[0] - 12, 0) : columns[-1] + 13]
    imsave(path, cut.copy(), format="png", origin="upper", pil_kwargs={"compress_level": 1})
