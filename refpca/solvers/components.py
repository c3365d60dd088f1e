"""What every solver is asked for, and what it returns."""

from typing import NamedTuple

import numpy as np

from .. import equations as eq
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..preprocessing.centred import Calibration

Wanted = int | float | None  # a number of components, a share of the variance, or all

# A cross-product matrix has errors near 1e-16 of its largest eigenvalue. Down to here, that leaves eight digits.
TRUSTED = 1e-7


class OffsetMatters(Exception):
    """The cross-products were taken about zero, and the smallest component wanted is too small for that."""


class Components(NamedTuple):
    eigenvalues: Vector
    loadings: Matrix
    solver: str
    shares: Vector | None = None  # only where they do not follow from the eigenvalues


def count_reaching(shares: Vector, wanted: float) -> int:
    """How many of the shares it takes to reach the wanted one."""
    return int(np.count_nonzero(shares.cumsum() < wanted - 1e-12)) + 1


def count_wanted(lam: Vector, wanted: Wanted, data: Calibration) -> int:
    """How many components meet the request. More than len(lam) if these do not."""
    if isinstance(wanted, float):
        return min(count_reaching(eq.variance_shares(lam, data.total_variance), wanted), data.max_rank)
    return data.max_rank if wanted is None else wanted


def trusted_components(lam: Vector, V: Matrix, wanted: Wanted, data: Calibration, solver: str) -> Components | None:
    """The wanted components from eigenpairs of the covariance or Gram matrix, or None if squaring has cost too much."""
    h = count_wanted(lam, wanted, data)
    if h > min(len(lam), data.max_rank) or lam[h - 1] < TRUSTED * lam[0]:
        return None
    lam, V = lam[:h], np.ascontiguousarray(V[:, :h])
    from_gram = solver == "gram" or (solver != "covariance" and not data.is_tall)
    P = beyond.gram_loadings(data, V, lam) if from_gram else V  # type: ignore[arg-type]
    if data.unshifted and (lam < 100 * TRUSTED * data.offset_variance(P)).any():
        raise OffsetMatters
    return Components(lam, P, solver) if not np.count_nonzero(lam <= data.noise_floor(P)) else None
