"""One mark for each row: which rows are drawn, and in what colour and shape."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.lines import Line2D

from .._blocks import slices
from .._checks import is_missing
from ..equations.notation import Vector
from .arguments import column, held_out
from .style import COLORS, GREY, MARKERS, legend, note
from .text import plain

MOST_POINTS = 10_000
MOST_CLASSES = 20


def thinned(ax: Axes, M: int, most: int = MOST_POINTS, always: Any = (), why: str = "") -> Vector:
    """The indices of all M rows, or of a seeded sample of them with those in `always`, which the plot then says."""
    if most >= M:
        return np.arange(M)
    shown = np.union1d(np.random.default_rng(0).choice(M, most, replace=False), np.array(always, dtype=int))
    note(ax, f"{len(shown):,} of {M:,} rows, at random{why}")
    return shown


class Marks:
    """`shown` holds the rows to draw. Each is in one of the `groups`, or has a value on the colour `scale`."""

    def __init__(self, ax: Axes, M: int, color: Any, label: str | None, test: Any = None, most: int = MOST_POINTS):
        self.ax, self.label, self.scale = ax, label, None
        labels, is_test = np.broadcast_to(0, M) if color is None else column(color, M, "color"), held_out(test, M)
        self.shown = thinned(ax, M, most, [*_first_of_each_class(labels), *np.flatnonzero(is_test)[:100]])
        values = _numbers_or_text(labels[self.shown])
        known = values != "" if values.dtype.kind == "U" else np.isfinite(values)
        classes, codes, counts = np.unique(values[known], return_inverse=True, return_counts=True)
        group = np.full(len(values), -1)  # -1 is grey
        self.groups: dict[int, str] = {} if known.all() else {-1: "missing"}
        too_many = len(classes) > np.clip(len(values) // 2, 5, MOST_CLASSES)  # then whole numbers are amounts too
        if values.dtype.kind in "iuf" and (too_many or (classes % 1).any()):
            self.scale = ScalarMappable(Normalize(classes[0], classes[-1]), "viridis")
            group[known] = 0
        else:
            named = np.arange(len(classes))
            if len(classes) > MOST_CLASSES:
                named = np.sort(np.argsort(-counts, kind="stable")[: len(COLORS)])
                self.groups[-1] = f"{len(classes) - len(named):,} other classes" + ("" if known.all() else ", missing")
            group[known] = np.where(np.isin(codes, named), np.searchsorted(named, codes), -1)
            if color is not None:
                names = [plain(name, 28 if len(named) <= 10 else 16) for name in classes[named].tolist()]
                self.groups = dict(enumerate(names)) | self.groups
        self.group, self.values, self.is_test = group, values, is_test[self.shown]

    def colors(self) -> list[Any]:
        """The colour of each row that is shown."""
        on_scale = self.scale.to_rgba(self.values) if self.scale else None
        return [_look(k)["color"] if on_scale is None or k < 0 else on_scale[m] for m, k in enumerate(self.group)]

    def points(self, x: Vector, y: Vector) -> None:
        """Draw the rows that are shown. Test rows are larger, with a black edge."""
        size, alpha = float(np.clip(170 / np.sqrt(len(x)), 2.2, 6.5)), 0.55 if self.is_test.any() else 0.85
        for is_test in np.unique(self.is_test):
            ms, mew, opacity = (1.35 * size, size / 5, 1) if is_test else (size, 0, alpha)
            for k in np.unique(self.group):
                rows = (self.group == k) & (self.is_test == is_test)
                if not rows.any():
                    continue
                if self.scale and k == 0:
                    colors = self.scale.to_rgba(self.values[rows])
                    self.ax.scatter(x[rows], y[rows], ms**2, colors, edgecolors="black", linewidths=mew, zorder=2)
                else:
                    look = _look(k)
                    larger = 1.5 if look["marker"] == "*" else 1
                    self.ax.plot(x[rows], y[rows], ms=ms * larger, mec="black", mew=mew, alpha=opacity, **look)
        self.key()

    def key(self, lines: bool = False) -> None:
        """The legend, and the colour bar."""
        entries = [
            (name, Line2D([], [], color=_look(k)["color"], lw=2) if lines else Line2D([], [], ms=7, **_look(k)))
            for k, name in self.groups.items()
        ]
        if self.is_test.any():
            entries.append(("training row", Line2D([], [], ms=6.5, mew=0, **_look(-1))))
            entries.append(("test row", Line2D([], [], ms=9, mec="black", mew=1.3, **_look(-1))))
        if entries:
            legend(self.ax, entries, self.label if self.groups and not self.scale else None)
        if self.scale:
            height = 1 - 0.1 * len(entries) - 0.05 * bool(entries)  # the legend is above it
            bar = self.ax.figure.colorbar(self.scale, cax=self.ax.inset_axes((1.03, 0, 0.035, height)))
            bar.set_label(plain(self.label or "", 32), fontsize=13)
            bar.ax.tick_params(labelsize=11)


def _first_of_each_class(labels: Vector) -> list[int]:
    """Rows that thinning must keep, so that a rare class does not vanish, unless the classes are many."""
    first: dict[str, int] = {}
    for block in slices(len(labels), 2):
        classes, rows = np.unique(_numbers_or_text(labels[block]), return_index=True)
        first = dict(zip(map(str, classes), block.start + rows)) | first
        if len(first) > MOST_CLASSES:
            return []
    return list(first.values())


def _look(k: int) -> dict[str, Any]:
    """Past ten classes, the colours come round again with other shapes."""
    color, marker = (GREY, "o") if k < 0 else (COLORS[k % 10], MARKERS[(k + 3 * (k // 10)) % 10])
    return {"color": color, "marker": marker, "linestyle": "none"}


def _numbers_or_text(values: Vector) -> Vector:
    """Missing labels become NaN or empty text."""
    if values.dtype.kind in "biufU":
        return values
    cells = [np.nan if is_missing(cell) else cell for cell in values.tolist()]
    if all(isinstance(cell, int | float | np.number) for cell in cells):
        return np.array(cells)
    return np.array(["" if cell is np.nan else str(cell) for cell in cells])
