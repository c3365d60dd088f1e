"""Rows of X drawn across their variables."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from .._checks import as_array, as_matrix, column_names
from ..models.pca import PCA
from .arguments import index, require, taken
from .marks import Marks
from .style import note, styled
from .variables import Variables, variables_of


def spectra(X: Any, color: Any = None, *, axis: Any = None, label: str | None = None, ax: Axes | None = None) -> Axes:
    """Each row of X as a line. `color` and `label` are as for `scores`, and `axis` as for `loadings`."""
    names, array = column_names(X), as_array(X, "X")
    rows = as_matrix(array[None] if array.ndim == 1 else array, names=names)
    M, N = rows.shape
    variables, ax = Variables(N, names, axis), styled(ax)
    marks = Marks(ax, M, color, label, most=int(np.clip(100_000 // N, 5, 250)))
    lines: Any = [np.column_stack([variables.x, rows[m]]) for m in marks.shown]
    alpha = float(np.clip(4 / np.sqrt(len(lines)), 0.3 if color is None else 0.7, 1))
    ax.add_collection(LineCollection(lines, colors=marks.colors(), linewidths=1 if N < 2000 else 0.4, alpha=alpha))
    ax.autoscale_view()
    variables.label(ax, "Value")
    marks.key(lines=True)
    return ax


def reconstruction(
    pca: PCA,
    X: Any,
    row: int = 0,
    *,
    keep: Iterable[int] | None = None,
    remove: Iterable[int] = (),
    axis: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """The row of X with this index, and `pca.reconstruct` of it. If a step has no inverse, both are in its units."""
    rows = require(pca, PCA, "a PCA").new_rows(X)
    row, chain = index(row, len(rows), "row"), pca.preprocessor_.chain
    original = taken(pca, rows, [row])
    rebuilt, name = pca.reconstruct(original, keep, remove)[0], f"row {row + 1:,}"
    variables, ax = variables_of(pca, axis, len(rebuilt)), styled(ax)
    if chain.last_without("invertible"):
        original, name = chain.invert(chain.apply(original)), f"{name}, preprocessed"
        note(ax, f"In {pca.reconstruction_units_}")
    variables.draw(ax, {name: original[0], "reconstruction": rebuilt}, "Value")
    return ax
