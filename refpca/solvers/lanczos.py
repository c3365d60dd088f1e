"""Block Lanczos: a few components of a large matrix, from products with it alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import equations as eq
from .._limits import MAX_DECOMPOSED
from ..equations.notation import Matrix, Vector
from ..numerics import rearranged
from ..preprocessing.centred import Calibration
from .components import Components, Wanted, count_wanted, trusted_components

MAX_BASIS = 4000


class Stalled(Exception):
    """Going on would cost more than decomposing the whole matrix."""


def lanczos(data: Calibration, wanted: Wanted, effort: float = 0.5) -> Components | None:
    """Works on the smaller side of the data, and gives up when its basis spans the share `effort` of that side.

    A share of the variance is sought by doubling the number of components.
    """
    n = min(data.X.shape)
    h = min(8 if isinstance(wanted, float) else wanted or n, data.max_rank)
    b = block_size(n, h)
    while True:
        room = n if n <= 128 or b == n else min(n, int(effort * n) + h, MAX_BASIS)
        lam, V = leading_eigenpairs(_multiplier(data, h, b), n, h, b, room)
        if b < h and (lam[: h - b + 1] - lam[b - 1 :] < 1e-10 * lam[0]).any():
            b = h  # a block of b finds an eigenvalue at most b times, and this one may occur more often
        elif count_wanted(lam, wanted, data) > h and h < data.max_rank:
            h = min(2 * h, data.max_rank)
            b = max(b, block_size(n, h))
        else:
            return trusted_components(lam, V, wanted, data, "lanczos")


def block_size(n: int, h: int) -> int:
    """Narrow blocks need the fewest vectors, and wide ones the fewest passes over the data."""
    return n if 3 * h > n else 8 if h <= 16 and n < 1500 else 16


def passes_to_form(n: int, b: int) -> float:
    """Forming the (n, n) cross-product matrix costs about as much as this many products without it."""
    return n / (70 + 4 * b)


def forms_at_once(n: int, h: int) -> bool:
    return passes_to_form(n, block_size(n, h)) < 11


def _multiplier(data: Any, h: int, b: int) -> Callable[[Matrix], Matrix]:
    """Multiply straight from the data at first; if that goes on for long, form the matrix after all."""
    n = min(data.X.shape)
    patience = 0 if forms_at_once(n, h) else 0.6 * passes_to_form(n, b)

    def times(V: Matrix) -> Matrix:
        nonlocal patience
        patience -= 1
        if patience < 0 and n <= MAX_DECOMPOSED:
            return data.smaller_product @ V
        return rearranged.covariance_times(data, V) if data.is_tall else rearranged.gram_times(data, V)

    return times


def leading_eigenpairs(times: Callable[[Matrix], Matrix], n: int, h: int, b: int, room: int) -> tuple[Vector, Matrix]:
    """The h largest eigenpairs of the symmetric (n, n) matrix A that `times` multiplies by.

    The basis grows by A times its last block of b vectors, up to `room` in all. The eigenpairs of A within it soon
    become those of A.
    """
    random = np.random.default_rng(0)
    basis, H = np.empty((n, room), order="F"), np.zeros((room, room))
    Q, k, next_check = np.linalg.qr(random.standard_normal((n, b)))[0], 0, h + 1.0
    while k + Q.shape[1] <= room:
        last = slice(k, k + Q.shape[1])
        basis[:, last], k = Q, last.stop
        V, AQ = basis[:, :k], times(Q)
        H[last, :k] = AQ.T @ V  # eigh reads the lower triangle
        outside = AQ - V @ H[last, :k].T
        if k >= next_check or k == n or (k > h and k + b > room):
            lam, Y = eq.eigenpairs(H[:k, :k])
            if k == n or _converged(lam, np.linalg.norm(outside @ Y[last, :h], axis=0)):
                return lam[:h], V @ Y[:, :h]
            next_check = 1.12 * k
        # A trace of noise gives new directions where the data has run out of them.
        noise = 1e-15 * np.abs(H[last, last]).max() * random.random(outside.shape)
        Q = _next_block((outside + noise)[:, : n - k], V)
    raise Stalled


def _next_block(directions: Matrix, V: Matrix) -> Matrix:
    """Orthonormal columns that span the directions, cleaned of what rounding left along the basis V."""
    Q = np.linalg.qr(directions)[0]
    overlap = V.T @ Q
    if np.abs(overlap).max() < 1e-9:  # taking it out changes their lengths by its square, which is nothing
        return Q - V @ overlap
    return np.linalg.qr(rearranged.undeflated_score(Q, V))[0]


def _converged(lam: Vector, residuals: Vector) -> bool:
    """An eigenvector's error is its residual over the gap to the nearest other eigenvalue."""
    steps = np.concatenate([[np.inf], -np.diff(lam), [0.0]])
    gaps = np.minimum(steps[:-1], steps[1:])[: len(residuals)]
    return bool((residuals <= np.maximum(1e-7 * gaps, 1e-13 * lam[0])).all())
