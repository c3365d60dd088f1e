"""Choosing a solver, falling back when it cannot be trusted, and finishing every route in the same way."""

from typing import Any

import numpy as np

from .. import equations as eq
from .._checks import RankError, check_choice, is_whole, too_many_components
from .._limits import MAX_DECOMPOSED, check_side
from ..preprocessing.centred import Calibration
from . import direct
from .components import Components, Wanted
from .lanczos import MAX_BASIS, Stalled, block_size, lanczos, passes_to_form
from .nipals import nipals

SOLVERS = {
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


def choose(solver: str, M: int, N: int, wanted: Wanted) -> str:
    """The solver to try first. One that cannot fit in memory is refused here, before any work."""
    check_choice(solver, "solver", ("auto", *SOLVERS))
    n = min(M, N)
    if solver == "auto":
        few = isinstance(wanted, int) and n >= 150 + 25 * block_size(wanted)
        solver = "lanczos" if few or (wanted and n > MAX_DECOMPOSED) else _cross_product_solver(M, N)
    if solver != "lanczos" or wanted is None or 4 * wanted > MAX_BASIS:
        side = {"covariance": N, "gram": M}.get(solver, n)
        check_side(side, MAX_DECOMPOSED, f"The matrix that the {solver} solver decomposes", _FEWER)
    return solver


def needs_covariance(solver: str, M: int, N: int, wanted: Wanted) -> bool:
    """Whether the first pass over the data should form the covariance matrix."""
    solver = choose(solver, M, N, wanted)
    at_once = solver == "lanczos" and passes_to_form(N, wanted if isinstance(wanted, int) else N) < 5
    return solver == "covariance" or (MAX_DECOMPOSED >= N <= M and (at_once or solver == "nipals"))


def _cross_product_solver(M: int, N: int) -> str:
    return "covariance" if M >= N else "gram"


def decompose(data: Calibration, solver: str, wanted: Wanted) -> Components:
    """The wanted components, in the data's units, with masked loadings at 0 and conventional signs."""
    M, N = data.X.shape
    try:
        found = SOLVERS[choose(solver, M, N, wanted)](data, wanted)
    except Stalled:
        check_side(min(M, N), MAX_DECOMPOSED, "Lanczos stalled, and the whole matrix", "Ask for fewer components.")
        found = SOLVERS[_cross_product_solver(M, N)](data, wanted)
    if found is None:
        check_side(min(M, N), MAX_DECOMPOSED, "Components this small need the SVD, whose matrix", "Ask for fewer.")
        found = direct.svd(data, wanted)
    lam, P, solver, shares = found
    if len(lam) == 0:
        raise RankError("X varies by no more than the rounding of its values. Give rows that differ.")
    if isinstance(wanted, int) and len(lam) < wanted:
        raise too_many_components(wanted, len(lam))
    P[data.divisor == np.inf] = 0
    P *= eq.conventional_signs(P)
    shares = eq.variance_shares(lam, data.total_variance) if shares is None else shares
    return Components(in_data_units(lam, data), P, solver, shares)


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
