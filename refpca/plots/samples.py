"""The samples in the plane of two components."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .._blocks import slices
from .._checks import check_components
from ..equations.notation import Matrix, Vector
from ..models.classifier import Classifier
from ..models.coordinates import PrincipalCoordinates
from ..models.network import Network
from ..models.pca import PCA
from ..models.regression import LatentRegression
from .arguments import column, require, taken
from .components import component_label
from .marks import Marks
from .style import note, styled, whole_ticks
from .text import Labels
from .variables import variables_of

MOST_ARROWS = 15
BANDS = 6


def scores(
    model: Any,
    X: Any,
    color: Any = None,
    *,
    components: Sequence[int] = (1, 2),
    test: Any = None,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The scores of X on two `components`, or on one against the row number. Scores are never whitened here.

    :param model: a PCA, PrincipalCoordinates, PCR, PLS, KernelPLS or Classifier.
    :param color: a class or an amount for each row. Text and up to 20 whole numbers are classes.
    :param test: a mask or the indices of test rows, which are marked.
    :param label: the title of the legend or the colour bar.
    """
    model = _scorer(model)
    return _plane(model, [model.new_rows(X)], color, components, test, label, ax)[0]


def pharma(
    model: Any,
    X_train: Any,
    y_train: Any,
    X_test: Any = None,
    y_test: Any = None,
    *,
    components: Sequence[int] = (1, 2),
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The Lecture's pharma-plot: `scores` coloured by class or response, with the test rows marked."""
    model = _scorer(model)
    parts = [model.new_rows(X_train)]
    y, M = column(y_train, len(parts[0]), "y_train"), len(parts[0])
    if X_test is not None:
        parts.append(model.new_rows(X_test))
        later = np.full(len(parts[1]), None) if y_test is None else column(y_test, len(parts[1]), "y_test")
        y = np.concatenate([y, later], dtype=None if y.dtype.kind == later.dtype.kind else object)
    elif y_test is not None:
        raise ValueError("`y_test` was given without `X_test`. Pass both.")
    return _plane(model, parts, y, components, np.arange(M, len(y)), label, ax)[0]


def biplot(
    pca: PCA,
    X: Any,
    color: Any = None,
    *,
    components: Sequence[int] = (1, 2),
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """`scores`, with an arrow for each variable's loadings. One factor, which the plot states, stretches them all."""
    rows = require(pca, PCA, "a PCA").new_rows(X)
    ax, T, chosen = _plane(pca, [rows], color, components, None, label, ax)
    P = pca.loadings_[:, chosen]
    variables, lengths = variables_of(pca, None, len(P)), np.linalg.norm(P, axis=1)
    shown, which = np.argsort(-lengths, kind="stable")[:MOST_ARROWS], f", the longest {MOST_ARROWS} of {len(P):,}"
    if variables.wavelengths is not None and len(P) > MOST_ARROWS:  # the longest would all be neighbours
        shown = np.array([band[lengths[band].argmax()] for band in np.array_split(np.arange(len(P)), BANDS)])
        which = f", the longest in each of {BANDS} bands"
    if (short := lengths[shown] < 0.05 * lengths.max()).any():  # their names would only hide the points
        shown, which = shown[~short], f", the longest {np.count_nonzero(~short)} of {len(P):,}"
    stretch = float(f"{np.abs(T).max() / lengths.max() or 1:.2g}")
    note(ax, f"Arrows: loadings × {stretch:g}" + which * (len(shown) < len(P)))
    tails, arrows = np.zeros((len(shown), 2)), np.zeros((len(shown), 2))
    arrows[:, : len(chosen)] = stretch * P[shown]
    if len(chosen) == 1:
        tails[:, 1] = np.linspace(len(rows), 1, len(shown) + 2)[1:-1]
    else:
        ax.set_aspect("equal", adjustable="datalim")  # or the angles would mislead
    ax.quiver(*tails.T, *arrows.T, angles="xy", scale_units="xy", scale=1, width=0.004, color="#222222", zorder=3)
    ax.update_datalim(tails + arrows * 1.3)
    ax.autoscale_view()
    Labels(ax, tails + arrows, [variables.names[n] for n in variables.kept[shown]], np.arctan2(*arrows.T[::-1]))
    return ax


def _scorer(model: Any) -> Any:
    """The fitted model inside `model` that has scores."""
    kinds = PCA | PrincipalCoordinates | LatentRegression | Classifier | Network
    require(model, kinds, "a model with scores, such as a PCA or PLS")
    return _scorer(model.model_) if isinstance(model, Classifier) else getattr(model, "pca_", model)


def _plane(
    model: Any, parts: list[Matrix], color: Any, components: Any, test: Any, label: str | None, ax: Axes | None
) -> tuple[Axes, Matrix, Vector]:
    """Draw the rows of each part in turn. Returns the axes, the scores drawn, and their columns."""
    h = model.n_components_
    numbers = check_components([1] if h == 1 and np.array_equal(components, (1, 2)) else components, h, "components")
    if len(numbers) not in (1, 2):
        raise ValueError(f"`components` is {components!r}. Give two, such as (1, 3), or one.")
    principal = isinstance(model, PCA | PrincipalCoordinates)
    names = [component_label(model, a) if principal else f"{type(model).__name__} component {a}" for a in numbers]
    ax, chosen = styled(ax, *[*names, "Row number"][:2]), np.subtract(numbers, 1)
    marks = Marks(ax, sum(map(len, parts)), color, label, test)
    score = model.transform if isinstance(model, PrincipalCoordinates) else model.scores
    blocks, start = [], 0
    for rows in parts:
        shown = marks.shown[(marks.shown >= start) & (marks.shown < start + len(rows))] - start
        blocks += [score(taken(model, rows, shown[cut]))[:, chosen] for cut in slices(len(shown), rows.shape[1])]
        start += len(rows)
    T = np.vstack(blocks)
    marks.points(T[:, 0], T[:, 1] if len(chosen) == 2 else marks.shown + 1)
    ax.locator_params(nbins=6)
    if len(chosen) == 1:
        whole_ticks(ax.yaxis)
    if getattr(model, "whiten", False):
        note(ax, "Scores before whitening")
    return ax, T, chosen
