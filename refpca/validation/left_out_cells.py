"""Cross-validation of a PCA, in which no value helps to predict itself.

The loadings come from other rows, and the scores that predict a cell come from the other cells of its row.
"""

from collections.abc import Iterable

import numpy as np

from .. import equations as eq
from .._blocks import slices
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.pca import PCA
from ..models.refitting import Split, fold_fits

NEGLIGIBLE = 1e-9  # beside 1, for a leverage or a ridge


def cell_errors(pca: PCA, X: Matrix, most: int, splits: Iterable[Split]) -> Vector:
    """The RMS error of a held-out cell with 0 to `most` components, and the preprocessing of the fitted `pca`."""
    squares, cells = np.zeros(most + 1), 0
    for fold in fold_fits(pca.with_components(max(most, 1)), X, None, splits, pca.header_):
        fitted, rows = fold.model, X[fold.test]
        Xc, observed = fitted.preprocessor_.apply(rows), ~np.isnan(rows[:, fitted.preprocessor_.chain.columns])
        complete = observed.all(axis=1)
        found = _of_complete_rows(Xc[complete], fitted.loadings_)
        found += _of_rows_with_gaps(Xc[~complete], observed[~complete], fitted)
        squares += found[np.minimum(np.arange(most + 1), fitted.n_components_)]
        cells += observed.sum()
    return np.sqrt(squares / max(cells, 1))


def _of_complete_rows(Xc: Matrix, P: Matrix) -> Vector:
    """The sum of the squared errors with 0, 1, ..., h components."""
    E, leverage, squares = Xc, np.zeros(len(P)), [float(np.vdot(Xc, Xc))]
    for p in P.T:
        E, leverage = eq.deflate(E, eq.project(E, p), p), leverage + p**2
        if leverage.max() < 1 - NEGLIGIBLE:
            squares.append(beyond.q_statistic(beyond.left_out_residuals(E, leverage)).sum())
        else:  # the other cells say nothing about a cell whose leverage is 1
            squares.append(np.inf)
    return np.array(squares)


def _of_rows_with_gaps(Xc: Matrix, observed: Matrix, pca: PCA) -> Vector:
    """The same over the observed cells alone.

    A filled cell is no evidence. It was made from the rest of its row, so it is too easy to predict, and it would
    give away the cell that is left out.
    """
    P, lam = pca.loadings_, pca.eigenvalues_
    N, h = P.shape
    # The more of a row is missing, and the weaker a component is beside the noise, the nearer 0 its score is held.
    noise = (pca.total_variance_ - lam.cumsum()) / np.maximum(N - np.arange(1, h + 1), 1)
    ridge = np.maximum(np.outer(1 - observed.mean(axis=1), noise / lam), NEGLIGIBLE)
    squares = np.zeros(h + 1)
    for rows in slices(len(Xc), N * h):
        x = (Xc[rows] * observed[rows])[:, :, None]
        U = beyond.observed_directions(P, observed[rows], ridge[rows])
        E = x - np.cumsum(U * (U * x).sum(axis=1, keepdims=True), axis=2)  # [row, cell, number of components]
        errors = beyond.left_out_residuals(E, np.cumsum(U**2, axis=2))
        squares += [np.vdot(x, x), *np.sum(errors**2, axis=(0, 1))]
    return squares
