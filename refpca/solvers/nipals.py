"""NIPALS: one component at a time. It is the one solver that can skip missing cells, and it can be watched."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .. import equations as eq
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..numerics import rearranged
from ..preprocessing.centred import Calibration
from .components import TRUSTED, Components, Wanted, count_wanted, trusted_components

MAX_ITERATIONS = 20_000  # for one component, in the textbook form
TOLERANCE = 1e-9  # for the distance that a loading has still to go


class Iteration(NamedTuple):
    """NIPALS after one iteration. `change` is how far the loading moved, and `converged` marks a component's last."""

    component: int
    iteration: int
    t: Vector
    p: Vector
    eigenvalue: float
    change: float
    converged: bool


def nipals(data: Calibration, wanted: Wanted) -> Components | None:
    """On complete data, the textbook's sequence of vectors is found on the smaller cross-product matrix."""
    if data.observed is not None:
        return _with_missing_cells(data, wanted)
    C, lam, vectors = data.smaller_product, np.empty(0), []
    for mix in _starting_mixes(data):
        if np.trace(C) < TRUSTED * lam[:1].sum():
            return None
        v = _dominant_eigenvector(C, mix if data.is_tall else data @ mix)
        lam = np.append(lam, beyond.variance_along(C, v))
        vectors.append(v)
        if len(lam) >= count_wanted(lam, wanted, data):
            break
        C = rearranged.deflate_covariance(C, v)
    order = np.argsort(-lam, kind="stable")  # tied eigenvalues may differ in the last digit
    return trusted_components(lam[order], np.transpose(vectors)[:, order], wanted, data, "nipals")


def _starting_mixes(data: Calibration) -> Iterator[Vector]:
    """The textbook starts from the largest column, but that can be exactly a later component. A mix cannot."""
    random = np.random.default_rng(0)
    return (random.standard_normal(data.X.shape[1]) for _ in range(data.max_rank))


def _dominant_eigenvector(C: Matrix, v: Vector) -> Vector:
    """Close eigenvalues need millions of steps, so the stride doubles whenever as much work has gone into steps."""
    for _ in range(80):
        for _ in range(8 + len(C) // 8):
            v, last = rearranged.power_step(C, v), v
        if np.linalg.norm(v - last) < 1e-13:
            break
        C = rearranged.doubled_stride(C)
    return v  # after 2**80 steps, eigenvalues that are still not apart are equal


def iterations(data: Calibration, wanted: Wanted) -> Iterator[Iteration]:
    """The textbook algorithm, one iteration at a time. It ends early when only rounding error is left."""
    E, observed = _observed_part(data)
    total, explained = np.vdot(E, E), np.empty(0)
    for a, mix in enumerate(_starting_mixes(data), start=1):
        for state in _one_component(E, observed, mix, a):
            yield state
        before = np.vdot(E, E)
        E = eq.deflate(E, state.t, state.p) * (1 if observed is None else observed)
        explained = np.append(explained, (before - np.vdot(E, E)) / total * data.total_variance)
        if a >= count_wanted(explained, wanted, data) or eq.variances(E).sum() <= data.rounding_variance:
            return


def _observed_part(data: Calibration) -> tuple[Matrix, Matrix | None]:
    if data.observed is None:
        return data.rows(), None
    return np.where(data.observed, data.rows(), 0.0), data.observed.astype(float)


def _one_component(E: Matrix, observed: Matrix | None, mix: Vector, a: int) -> Iterator[Iteration]:
    p = mix / np.linalg.norm(mix)
    t, change = eq.project(E, p), np.inf
    if observed is not None:  # missing cells make false optima, so start near the true one
        for _ in range(30):
            t, p = eq.nipals_step(E, t)
    for i in range(1, MAX_ITERATIONS + 1):
        last_p, last_change = p, change
        t, p = eq.nipals_step(E, t) if observed is None else beyond.nipals_step_with_missing(E, observed, t)
        change = float(np.linalg.norm(p - last_p))
        # The changes shrink geometrically, so those to come add up to change / (1 - rate).
        converged = change < 1e-14 or (i > 1 and change < TOLERANCE * (1 - change / last_change))
        yield Iteration(a, i, t, p, eq.score_variance(t), change, converged)
        if converged:
            return
    remedy = "use PCA's fit, which doubles its stride" if observed is None else "drop the emptiest rows and columns"
    fewer = f"Use `n_components={a - 1}`, or" if a > 1 else "Instead,"
    raise ValueError(
        f"NIPALS did not converge on component {a} in {MAX_ITERATIONS:,} iterations: its eigenvalue is too close to "
        f"the next, or too few cells determine it. {fewer} {remedy}."
    )


def _with_missing_cells(data: Calibration, wanted: Wanted) -> Components:
    """The components stay in the order found, since each is fitted to what the earlier ones left."""
    found = [state for state in iterations(data, wanted) if state.converged]
    E, observed = _observed_part(data)
    assert observed is not None
    lam, P = np.array([state.eigenvalue for state in found]), np.transpose([state.p for state in found])
    explained = beyond.observed_sums_of_squares(np.transpose([state.t for state in found]), observed, P)
    return Components(lam, P, "nipals", eq.variance_shares(explained, float(np.vdot(E, E))))


def scores_with_missing_cells(Xc: Matrix, P: Matrix) -> Matrix:
    """Scores as the fit finds them: regress on each loading over the observed cells, then deflate."""
    observed = (~np.isnan(Xc)).astype(float)
    E, T = np.nan_to_num(Xc), np.empty((len(Xc), P.shape[1]))
    for a, p in enumerate(P.T):
        T[:, a] = beyond.observed_slopes(E, observed, p)
        E = eq.deflate(E, T[:, a], p) * observed
    return T
