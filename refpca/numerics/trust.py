"""The test of trust: does a solver's answer hold the components that were asked for, and is it above rounding?"""

from typing import NamedTuple

import numpy as np

from .. import equations as eq
from .._checks import ROUNDING, Header, Wanted
from ..equations.notation import Matrix, Vector
from .moments import Moments

ACCURACY = 1e-8  # of each kept eigenvalue, relative to itself

# A solver that works on squares of the data has two errors in each eigenvalue:
DECOMPOSING_ERROR = 1e-15  # times the largest eigenvalue
SUMMING_ERROR = 3e-14  # times the mean square of what was summed. Repeated rows, whose errors add up, come near this.

SMALLEST_SPREAD, LARGEST_SUM = 1e-151, 1e154  # outside these, squares leave the range of floats
FOLDABLE_OFFSET = 1e3  # standard deviations. Subtracting the mean after a product, not before, loses as many digits.


class Precision(NamedTuple):
    """How finely Xc is known. Each vector has an entry for each column, in the units of Xc."""

    spread: Vector  # the standard deviation about the origin
    rounding: Vector  # the spread that rounding alone could give, in storing X and in our sums
    total_variance: float
    max_rank: int
    crowding: float  # N / M for a wide table, where the errors of many columns pile up in few components; otherwise 1
    near_zero: bool  # the origin is small enough beside the spread to be subtracted after a product

    def along(self, P: Matrix, sizes: Vector) -> Vector:
        """The variance along each unit direction, a column of P, of independent errors of these sizes."""
        return self.crowding * np.einsum("n,na,na->a", sizes * sizes, P, P)

    def how_many(self, lam: Vector, wanted: Wanted) -> int:
        """How many components meet the request. It is more than len(lam) if these do not."""
        if isinstance(wanted, float):
            return min(count_reaching(eq.variance_shares(lam, self.total_variance), wanted), self.max_rank)
        return wanted or self.max_rank


def precision_of(
    shape: tuple[int, ...], header: Header, moments: Moments, origin: Vector, weights: Vector, center: bool
) -> Precision:
    """The precision of Xc = (X - origin) * weights."""
    M, N = shape
    spread = weights * (moments.sd if center else np.hypot(moments.sd, (moments.mean - origin) * np.sqrt(M / (M - 1))))
    largest = float(spread.max())
    if not SMALLEST_SPREAD < largest < LARGEST_SUM / max(M, N):
        raise ValueError(
            f"The spread of X is about {largest:.0e}, so an eigenvalue, which is its square, "
            f'{"overflows" if largest > 1 else "underflows"}. Change the units of X, or use `scale="sd"`.'
        )
    size = weights * np.abs(moments.mean) + spread
    in_storing = header.precision * size + weights * header.inherited_rounding
    in_summing = ROUNDING * max(M, N) ** 0.5 / 4 * spread  # like a random walk, it grows with the root of the length
    max_rank = min(M - bool(center), int(np.count_nonzero(weights)))
    near_zero = bool((size <= FOLDABLE_OFFSET * np.sqrt(spread * largest)).all())  # small columns weigh less
    return Precision(spread, in_storing + in_summing, float(spread @ spread), max_rank, max(1, N / M), near_zero)


class Eigenpairs(NamedTuple):
    """What every solver returns. One that stalls, or runs out of components, returns fewer than were wanted."""

    lam: Vector
    P: Matrix
    error: Vector | float = 0.0  # a bound on what the solver's own arithmetic has cost each eigenvalue

    @classmethod
    def none(cls, N: int) -> "Eigenpairs":
        return cls(np.empty(0), np.empty((N, 0)))


def is_trusted(found: Eigenpairs, wanted: Wanted, precision: Precision) -> bool:
    """Whether the answer can be kept. If not, the next solver gets its turn."""
    lam, P, error = found
    if not precision.how_many(lam, wanted) <= len(lam) <= precision.max_rank:
        return False
    noise_floor = precision.along(P, precision.rounding)
    return bool((lam > noise_floor + error / ACCURACY).all())


def squaring_error(lam: Vector, P: Matrix, precision: Precision, offset: Vector | None = None) -> Vector:
    """The error of eigenvalues that come from cross-products. `offset` is the mean, if they were taken about zero."""
    summed = precision.along(P, precision.spread)
    if offset is not None:  # it must cancel in each product, and the error in the mean itself counts too
        cancelled = precision.along(P, offset)
        summed = summed + cancelled + np.abs(offset @ P) * np.sqrt(cancelled)
    return DECOMPOSING_ERROR * lam[:1] + SUMMING_ERROR * summed


def count_reaching(shares: Vector, wanted: float) -> int:
    """How many of the shares it takes to reach the wanted one. A miss by rounding error counts as reaching it."""
    return int(np.count_nonzero(shares.cumsum() < wanted - 1e-12)) + 1
