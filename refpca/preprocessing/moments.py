"""The mean and spread of every column, and if wanted their covariance, in one pass and without copying X."""

from math import isqrt
from typing import Any, NamedTuple

import numpy as np

from .. import equations as eq
from .._blocks import BLOCK_CELLS, multiplies_in_place, row_blocks
from .._checks import ROUNDING, Names, refuse_bad_cells, refuse_empty_rows
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..numerics import rearranged


class Moments(NamedTuple):
    mean: Vector
    sd: Vector
    covariance: Matrix | None = None
    observed: Matrix | None = None  # which cells are present, if any is missing
    unshifted: bool = False  # the sums were taken about zero, so their rounding errors grow with the mean

    def varying(self, size: Vector | None = None) -> Vector:
        """Which columns vary by more than the rounding of values of this size, by default their own."""
        size = np.abs(self.mean) if size is None else size
        return self.sd > ROUNDING * size + 1e-290  # nearer to 0, floats start to lose digits


def power_of_two(size: Vector) -> Vector:
    """A divisor near `size` that changes no digit."""
    return np.ldexp(0.5, np.frexp(size)[1])


def rows_per_product(N: int) -> int:
    """The fewest rows that make a block's (N, N) product worth adding up."""
    return max(64, 5 * N)


def moments(X: Matrix, names: Names = None, *, with_covariance: bool = False, allow_missing: bool = False) -> Moments:
    """Moments over the observed cells. The covariance is left out when the data needs special care."""
    with np.errstate(all="ignore"):
        found = _one_pass(X, with_covariance)
        size = np.hypot(found.mean, found.sd)
    # A bad cell, or a square out of range, shows in the sums; only then is the data searched.
    doubtful = ~((size > 1e-100) & (size < 1e100))
    if not np.count_nonzero(doubtful):
        return found
    largest = np.zeros(X.shape[1])
    for _, block in row_blocks(X):
        largest[doubtful] = np.maximum(largest[doubtful], np.abs(block[:, doubtful]).max(axis=0))
    if not np.isfinite(largest).all():
        refuse_bad_cells(X, names, allow_missing=allow_missing)
        return _over_observed_cells(X)
    if largest.max() > 1e300:
        raise ValueError(f"X holds {largest.max():.3g}, whose sums overflow. Use larger units, or remove that cell.")
    if not largest.any():
        return found
    unit = power_of_two(np.where(largest > 0, largest, 1))
    rescaled = _one_pass(X, False, unit)
    return Moments(rescaled.mean * unit, rescaled.sd * unit)


def _one_pass(X: Matrix, with_covariance: bool, unit: Vector | None = None) -> Moments:
    """Shift by a rough mean first, or a large offset would swamp the squares; then correct for what it missed.

    On large data the shift is a third of the work, so it is skipped where the offset is small.
    """
    M, N = X.shape
    sample = np.asarray(X[:: 1 + isqrt(M) // 2], dtype=float)  # enough rows that one outlier cannot move their mean far
    shift = eq.column_means(sample if unit is None else sample / unit)
    unshifted = X.size > 8 * BLOCK_CELLS and unit is None and multiplies_in_place(X) and _offset_is_small(sample, shift)
    second_moment, fewest_rows = (eq.covariance_matrix, rows_per_product(N)) if with_covariance else (eq.variances, 8)
    if unshifted:  # nothing is copied, so blocks serve only to keep the sums short
        fewest_rows = max(8 * fewest_rows, 2**14)
    miss: Any = 0.0
    spread: Any = 0.0
    for _, block in row_blocks(X, fewest_rows):
        D = block if unshifted else eq.center(block if unit is None else block / unit, shift)
        miss += eq.column_means(D) * (len(D) / M)
        spread += second_moment(D) if len(D) == M else rearranged.block_share(second_moment(D), len(D), M)
    sd = np.sqrt(rearranged.recentred_variances(spread.diagonal() if with_covariance else spread, miss, M))
    C = beyond.recentred_covariance(spread, miss, M) if with_covariance else None
    return Moments(miss if unshifted else shift + miss, sd, C, None, unshifted)


def _offset_is_small(sample: Matrix, mean: Vector) -> bool:
    return bool((np.abs(mean) <= 32 * eq.standard_deviations(eq.center(sample, mean))).all())


def _over_observed_cells(X: Matrix) -> Moments:
    observed = ~np.isnan(X)
    refuse_empty_rows(observed)
    counts = observed.sum(axis=0)  # a resample may leave a column empty, which then counts as constant
    filled = moments(np.where(observed, X, np.nansum(X, axis=0, dtype=float) / np.maximum(counts, 1)))
    return Moments(filled.mean, beyond.observed_standard_deviations(filled.sd, counts, len(X)), None, observed)


def extremes(X: Matrix) -> Matrix:
    """Two rows: each column's least and greatest observed value."""
    return np.nan_to_num(np.array([np.fmin.reduce(X, axis=0), np.fmax.reduce(X, axis=0)], dtype=float))
