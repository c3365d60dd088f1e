"""One value for each variable: bars for a few named variables, and lines for spectra."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._names import default_names
from ..equations.notation import Matrix, Vector
from .arguments import column
from .style import COLORS, GREY, legend, note, whole_ticks
from .text import plain

MOST_BARS = 24


class Variables:
    """The N columns of X, of which a model has `kept` some. They have `wavelengths` if given, or if named by them."""

    def __init__(self, N: int, names: Sequence[str] | None, axis: Any = None, kept: Vector | None = None) -> None:
        self.names, self.kept = list(names or default_names(N)), np.arange(N) if kept is None else kept
        self.wavelengths = _wavelengths(self.names) if axis is None else column(axis, N, "axis", numbers=True)
        self.x = np.arange(1, N + 1) if self.wavelengths is None else self.wavelengths
        self.named = names is not None and self.wavelengths is None

    def draw(self, ax: Axes, series: Mapping[str, Vector], what: str, bands: Matrix | None = None) -> None:
        """Each series has a value for each kept variable. `bands` holds a (low, high) pair for each series."""
        as_bars = self.wavelengths is None and len(self.kept) <= MOST_BARS
        handles: list[Any] = []
        for k, values in enumerate(series.values()):
            color, band = COLORS[k % len(COLORS)], None if bands is None else bands[k]
            if as_bars:
                height = 0.8 / len(series)
                y = np.arange(len(values)) - 0.4 + (k + 0.5) * height
                handles.append(ax.barh(y, values, height, color=color))
                if band is not None:
                    ax.hlines(y, *band, color="black", linewidth=1.3)
            else:
                gaps = len(values) < len(self.x) or np.isnan(values).any()  # a point between two gaps needs a marker
                look: Any = {"lw": 1.6} if len(values) < 2000 else {"lw": 0.8, "alpha": 0.6}
                handles += ax.plot(self.x, self._spread(values), color=color, marker="." * int(gaps), ms=3, **look)
                if band is not None:
                    low, high = map(self._spread, band)
                    ax.fill_between(self.x, low, high, color=color, alpha=0.25, linewidth=0)
        if as_bars:
            names = [plain(self.names[n]) for n in self.kept]
            ax.set_yticks(range(len(names)), names, fontsize=min(11, 220 / len(names)))
            ax.set(ylim=(len(names) - 0.4, -0.6), xlabel=what)
            ax.locator_params(axis="x", nbins=6)
        else:
            self.label(ax, what)
        if min(map(np.nanmin, series.values())) < 0:
            (ax.axvline if as_bars else ax.axhline)(0, color=GREY, linewidth=0.8, zorder=0)
        if any(series):
            legend(ax, list(zip(series, handles)))

    def draw_largest(self, ax: Axes, values: Vector, what: str) -> None:
        """As `draw`, but named variables are ranked, so that the ones that matter can be read off."""
        if self.named or (self.wavelengths is None and len(values) <= MOST_BARS):
            order = np.argsort(-np.abs(values), kind="stable")[:MOST_BARS]
            if len(order) < len(values):
                note(ax, f"The largest {len(order)} of {len(values):,} variables")
            self.kept, values = self.kept[order], values[order]
        self.draw(ax, {"": values}, what)

    def label(self, ax: Axes, what: str) -> None:
        ax.set(xlabel="Variable number" if self.wavelengths is None else "Wavelength", ylabel=what)
        if self.wavelengths is None:
            whole_ticks(ax.xaxis)

    def _spread(self, values: Vector) -> Vector:
        full = np.full(len(self.x), np.nan)
        full[self.kept] = values
        return full


def variables_of(model: Any, axis: Any, width: int) -> Variables:
    """The variables of a result that is as wide as X, or that lacks columns which the model's steps drop."""
    kept = np.arange(model.n_features_in_)
    for step in model.preprocessor_.chain.steps:
        kept = kept[step.kept_columns] if len(kept) > width else kept
    return Variables(model.n_features_in_, model.header_.names, axis, kept)


def _wavelengths(names: Sequence[str]) -> Vector | None:
    """Names that are numbers in order, unless they only count the columns."""
    try:
        x = np.array([float(name.removesuffix("nm").replace(",", ".")) for name in names])
    except ValueError:
        return None
    steps = np.diff(x)
    counting = x[0] in (0, 1) and (steps == 1).all()
    return x if len(x) > 1 and not counting and ((steps > 0).all() or (steps < 0).all()) else None
