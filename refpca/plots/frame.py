"""What surrounds the data: the figure, the axes' labels, notes, legends and colour bars."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colorbar import Colorbar
from matplotlib.container import Container
from matplotlib.ticker import MaxNLocator

from . import style
from .text import plain

Entry = tuple[str, Artist | Container]  # a name in a legend, and what it stands for
POINTS_PER_INCH = 72
MOST_LEGEND_ROWS = 13
NOTES = "_notes"


def figure_size(rows: int = 1, columns: int = 1) -> tuple[float, float]:
    """In inches, for this many rows and columns of panels."""
    if style.is_set("figure.figsize"):
        width, height = rcParams["figure.figsize"]
        return width, height
    return style.growth() * min(3.2 + 3.8 * columns, 12), style.growth() * (1.6 + 2.8 * rows)


def panels(
    name: str | None = None, rows: int = 1, columns: int = 1, *, size: tuple[float, float] | None = None, **options: Any
) -> Any:
    """The axes of a new pyplot figure called `name`, in the house style. `size` is in inches.

    Other options are those of `plt.subplots`.
    """
    import matplotlib.pyplot as plt  # slow to import, and `save` does without it

    size = size or figure_size(rows, columns)
    figure, axes = plt.subplots(rows, columns, num=name, clear=True, figsize=size, **options)
    figure.set_layout_engine("constrained", w_pad=0.1, h_pad=0.08)
    for ax in figure.axes:
        styled(ax)
        if not style.is_set("axes.prop_cycle"):
            ax.set_prop_cycle(color=style.palette())
    return axes


def styled(ax: Axes | None, x: str = "", y: str = "", *, tall: bool = False) -> Axes:
    """These axes or new ones, in the house style and with these labels. `tall` ones have more room for names."""
    if ax is None:
        width, height = figure_size()
        ax = panels(size=(1.15 * width, 1.4 * height) if tall and not style.is_set("figure.figsize") else None)
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params("x", labelsize=style.font_size("xtick.labelsize"))
    ax.tick_params("y", labelsize=style.font_size("ytick.labelsize"))
    label_axes(ax, x, y)
    return ax


def label_axes(ax: Axes, x: str, y: str) -> None:
    width, height = room(ax)
    ax.set_xlabel(_wrapped(x, width, label_size()), fontsize=label_size())
    ax.set_ylabel(_wrapped(y, 1.2 * height, label_size()), fontsize=label_size())  # it may overhang the axes a little


def _wrapped(text: str, length: float, size: float) -> str:
    """Text in lines that are at most about `length` points long."""
    return textwrap.fill(text, max(20, int(length / (style.LETTER_WIDTH * size))), break_long_words=False)


def label_size() -> float:
    return style.font_size("axes.labelsize", style.LABEL_SIZE)


def room(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes in points. The figure's layout may still change them."""
    points_per_pixel = POINTS_PER_INCH / ax.figure.dpi
    return ax.bbox.width * points_per_pixel, ax.bbox.height * points_per_pixel


def whole_ticks(axis: Axis) -> None:
    low, high = sorted(axis.get_view_interval())
    fewest = int(np.clip(np.floor(high) - np.ceil(low) + 1, 1, 3))  # asking for more than there are gives fractions
    axis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10], min_n_ticks=fewest))


def equal_units(ax: Axes) -> None:
    """Draw a unit as long on both axes, or angles would mislead. Limits that panels share cannot be widened."""
    shared = ax.get_shared_x_axes().joined(ax, ax) and ax.get_shared_y_axes().joined(ax, ax)
    ax.set_aspect("equal", adjustable="box" if shared else "datalim")


def note(ax: Axes, text: str) -> None:
    """Add a line above the plot, such as what was left out.

    Notes are the label of a strip along the top of the axes, because matplotlib puts a title above such a label.
    """
    strip = next((child for child in ax.child_axes if child.get_label() == NOTES), None)
    if strip is None:
        strip = ax.inset_axes((0, 1, 1, 1e-6), label=NOTES, frameon=False, navigate=False)
        strip.set(xticks=[], yticks=[])
        strip.xaxis.set_label_position("top")
        ax.yaxis.get_offset_text().set_horizontalalignment("right")  # a factor such as 1e6 would lie under the note
    size = min(style.font_size(), max(style.TEXT_SIZE, 0.8 * style.font_size()))
    lines = [*strip.get_xlabel().splitlines(), _wrapped(text, room(ax)[0], size)]
    strip.set_xlabel("\n".join(lines), loc="left", fontsize=size, color=style.ink(0.75), wrap=True)


def legend(ax: Axes, entries: Sequence[Entry], title: str | None = None, *, marker_size: float | None = None) -> None:
    """A legend beside the axes, or inside them if the figure has no layout that would make room.

    The artists keep their names, so that `ax.legend()` finds them again. Markers of a small `marker_size` are enlarged.
    """
    for name, artist in entries:
        artist.set_label("\N{ZERO WIDTH SPACE}" * name.startswith("_") + name)  # matplotlib skips a name such as "_a"
    names, artists = zip(*entries)
    columns = 1 + (len(names) > MOST_LEGEND_ROWS)
    size = _legend_size(ax, names, columns)
    beside: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "frameon": False}
    inside: dict[str, Any] = {"loc": rcParams["legend.loc"]}
    box = ax.legend(
        handles=artists,
        title=None if title is None else plain(title),
        fontsize=size,
        title_fontsize=rcParams["legend.title_fontsize"] or size,
        ncols=columns,
        markerscale=max(1, 0.6 * size / marker_size) if marker_size else None,
        handlelength=1.6,
        handletextpad=0.4,
        labelspacing=0.35,
        columnspacing=0.8,
        **(beside if ax.figure.canvas.figure.get_layout_engine() else inside),
    )
    for text, name in zip(box.get_texts(), names):
        text.set_text(name)


def _legend_size(ax: Axes, names: Sequence[str], columns: int) -> float:
    """Large type shrinks if the legend would take more than half of the axes' width, or all of their height."""
    size, (width, height) = style.font_size("legend.fontsize"), room(ax)
    width_in_font_sizes = columns * (3 + style.LETTER_WIDTH * max(map(len, names)))
    height_in_font_sizes = 1.4 * (len(names) / columns + 2)
    fitting = min(width / 2 / width_in_font_sizes, height / height_in_font_sizes)
    return float(np.clip(fitting, min(size, max(style.TEXT_SIZE, style.SMALLEST * size)), size))


def color_bar(ax: Axes, scale: ScalarMappable, label: str, *, under: int = 0) -> Colorbar:
    """A colour bar beside the axes, `under` a legend with this many entries."""
    legend_height = (1.6 * under + 2) * style.font_size("legend.fontsize") if under else 0
    height = max(0.3, 1 - legend_height / room(ax)[1])
    bar = ax.figure.colorbar(scale, cax=ax.inset_axes((1.03, 0, 0.035, height)))
    bar.set_label(plain(label, 32), fontsize=label_size())
    bar.ax.tick_params(labelsize=style.font_size("ytick.labelsize"))
    return bar
