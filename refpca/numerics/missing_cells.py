"""Fitting and applying NIPALS when cells are missing. Here a missing cell of Xc is NaN."""

from collections.abc import Iterator

import numpy as np

from .. import equations as eq
from .._checks import refuse_empty_rows
from .._settings import Wanted
from ..equations import beyond
from ..equations.nipals import Iteration
from ..equations.notation import Matrix, Vector
from .nipals import refusing_to_stall, starting_loadings
from .trust import Precision
from .wild_scores import REMEDY, WILD_EIGENVALUE, ExpectedErrors, wild_component


def iterations_with_missing_cells(Xc: Matrix, most: int) -> Iterator[Iteration]:
    """Every iteration of up to `most` components."""
    refuse_empty_rows(observed := ~np.isnan(Xc))
    starts = starting_loadings(Xc.shape[1], most)
    return refusing_to_stall(beyond.nipals_with_missing(np.nan_to_num(Xc), observed.astype(float), starts), REMEDY)


def components_with_missing_cells(Xc: Matrix, wanted: Wanted, precision: Precision) -> tuple[Vector, Matrix, Vector]:
    """Eigenvalues, loadings, and shares of the observed cells' sum of squares.

    The components stay in the order found, since each is fitted to what the earlier ones left.
    """
    observed, E = ~np.isnan(Xc), np.nan_to_num(Xc)
    total, rounding = np.vdot(E, E), len(E) * precision.crowding * (precision.rounding @ precision.rounding)
    found, shares = [], np.empty(0)
    for state in iterations_with_missing_cells(Xc, precision.max_rank):
        if state.converged:
            found.append(state)
            explained = beyond.observed_sums_of_squares(state.t[:, None], observed, state.p[:, None])
            shares = np.append(shares, eq.variance_shares(explained, total))
            _refuse_wild_eigenvalue(state, shares[-1] * precision.total_variance, observed)
            E = eq.deflate(E, state.t, state.p) * observed
            if (
                len(found) >= precision.count_to_keep(shares * precision.total_variance, wanted)
                or np.vdot(E, E) <= rounding
            ):
                break
    P = np.transpose([state.p for state in found])
    _refuse_wild_rows(P, shares * precision.total_variance, observed, precision)
    return np.array([state.eigenvalue for state in found]), P, shares


def _refuse_wild_eigenvalue(state: Iteration, explained: float, observed: Matrix) -> None:
    """Name the rows whose scores rest most on cells that are not there."""
    if state.eigenvalue > WILD_EIGENVALUE * explained:
        invented = state.t**2 * (~observed @ state.p**2)
        raise wild_component(state.component, np.flatnonzero(invented >= invented.max() / 10))


def _refuse_wild_rows(P: Matrix, explained: Vector, observed: Matrix, precision: Precision) -> None:
    """If some row is wild, name the fewest components with which one is."""

    def wild_rows(h: int) -> Vector:
        return ExpectedErrors(P[:, :h], explained[:h], precision.spread, len(observed)).wild_rows(observed)

    if len(wild_rows(len(explained))):
        h = next(h for h in range(1, len(explained) + 1) if len(wild_rows(h)))
        raise wild_component(h, wild_rows(h))


def scores_with_missing_cells(Xc: Matrix, P: Matrix) -> Matrix:
    """Scores as the fit finds them: regress on each loading over the observed cells, then deflate."""
    observed = (~np.isnan(Xc)).astype(float)
    E, T = np.nan_to_num(Xc), np.empty((len(Xc), P.shape[1]))
    for a, p in enumerate(P.T):
        T[:, a] = beyond.observed_slopes(E, observed, p)
        E = eq.deflate(E, T[:, a], p) * observed
    return T


def nearest_point_fill(Xc: Matrix, P: Matrix) -> Matrix:
    """Xc with each missing cell taken from the point of the model that is nearest to the row's observed cells."""
    gaps = np.isnan(Xc)
    if not gaps.any():
        return Xc
    T = beyond.observed_scores(np.nan_to_num(Xc), ~gaps, P)
    return np.where(gaps, eq.reconstruct(T, P, 0.0), Xc)
