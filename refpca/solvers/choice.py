"""Choosing a solver, falling back when it cannot be trusted, and finishing every route in the same way."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .. import equations as eq
from .._checks import check_choice, is_whole, too_many_components
from .._limits import MAX_DECOMPOSED, check_side
from ..equations import beyond
from ..preprocessing.centred import Calibration
from . import direct
from .components import Components, OffsetMatters, Wanted
from .lanczos import MAX_BASIS, Stalled, forms_at_once, lanczos
from .nipals import nipals

Solver = Callable[[Calibration, Wanted], Components | None]
SOLVERS: dict[str, Solver] = {
    "covariance": direct.covariance,
    "gram": direct.gram,
    "svd": direct.svd,
    "lanczos": lanczos,
    "nipals": nipals,
}
_FEWER = 'Use `solver="auto"`, and for data that is large both ways a small `n_components`.'


def check_wanted(n_components: Any) -> Wanted:
    if is_whole(n_components) and n_components >= 1:
        return int(n_components)
    if isinstance(n_components, float | np.floating) and 0 < n_components < 1:
        return float(n_components)
    if n_components is not None:
        raise ValueError(
            f"`n_components` is {n_components!r}. Give a whole number (components start at 1), a share of the "
            "variance between 0 and 1 such as 0.95, or nothing for all of them."
        )
    return None


class Route(NamedTuple):
    """The solver to try first, and whether the first pass over the data should form the covariance matrix for it."""

    solve: Solver
    needs_covariance: bool


def choose(solver: str, M: int, N: int, wanted: Wanted) -> Route:
    """A solver that cannot fit in memory is refused here, before any work."""
    n, h = min(M, N), wanted if isinstance(wanted, int) else 0
    if solver == "auto":  # the two bounds on n are where the timings of benchmarks/solvers.py cross
        if h and 140 + 18 * h <= n < 700 + 25 * h:  # Lanczos wins here if the eigenvalues fall, so it gets a short try
            return Route(partial(lanczos, effort=0.2), M >= N and forms_at_once(n, h))
        solver = "lanczos" if (h and n >= 700 + 25 * h) or (wanted and n > MAX_DECOMPOSED) else _direct_solver(M, N)
    else:
        check_choice(solver, "solver", ("auto", *SOLVERS))
    if solver != "lanczos" or wanted is None or 4 * h > MAX_BASIS:
        side = N if solver == "covariance" else M if solver == "gram" else n
        check_side(side, MAX_DECOMPOSED, "The matrix that the solver decomposes", _FEWER)
    from_covariance = M >= N and (solver == "nipals" or (solver == "lanczos" and forms_at_once(n, h or 8)))
    return Route(SOLVERS[solver], solver == "covariance" or from_covariance)


def _direct_solver(M: int, N: int) -> str:
    return "covariance" if M >= N else "gram"


def decompose(data: Calibration, route: Route, wanted: Wanted) -> Components:
    """The wanted components, in the data's units, with masked loadings at 0 and conventional signs."""
    lam, P, solver, shares = _solve(data, route.solve, wanted)
    if len(lam) < (fewest := wanted if isinstance(wanted, int) else 1):
        raise too_many_components(fewest, len(lam))
    P[data.masked] = 0
    P *= beyond.conventional_signs(P)
    shares = eq.variance_shares(lam, data.total_variance) if shares is None else shares
    return Components(in_data_units(lam, data), P, solver, shares)


def _solve(data: Calibration, solve: Solver, wanted: Wanted) -> Components:
    """Run a solver, and a safer one if its answer cannot be trusted."""
    M, N = data.X.shape
    try:
        found = solve(data, wanted)
    except OffsetMatters:
        return _solve(data.shifted(), solve, wanted)
    except Stalled:
        check_side(min(M, N), MAX_DECOMPOSED, "Lanczos stalled, and the whole matrix", "Ask for fewer components.")
        return _solve(data, SOLVERS[_direct_solver(M, N)], wanted)
    if found is None:
        check_side(min(M, N), MAX_DECOMPOSED, "Components this small need the SVD, whose matrix", "Ask for fewer.")
    return found or direct.svd(data, wanted)


def in_data_units(lam: Any, data: Calibration) -> Any:
    """Variances with the data's `unit` put back, if floats can hold them."""
    if data.unit == 1:
        return lam
    with np.errstate(all="ignore"):
        total, lam = data.total_variance * data.unit * data.unit, lam * data.unit * data.unit
    if total == np.inf or np.min(lam) < np.finfo(float).tiny:
        raise ValueError(
            f"The spread of X is about {data.unit:.0e}, so an eigenvalue, which is its square, "
            f'{"overflows" if data.unit > 1 else "underflows"}. Change the units of X, or use `scale="sd"`.'
        )
    return lam
