"""Block Lanczos: a few components of a large matrix, from products with it alone."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import equations as eq
from .._limits import MAX_DECOMPOSED
from ..equations.notation import Matrix, Vector
from ..preprocessing.centred import Calibration
from .components import Components, Wanted, count_wanted, trusted_components

MAX_BASIS = 4000


class Stalled(Exception):
    """Going on would cost more than decomposing the whole matrix."""


def lanczos(data: Calibration, wanted: Wanted) -> Components | None:
    """Works on the smaller side of the data. A share of the variance is sought by doubling the number."""
    n = min(data.X.shape)
    h = min(8 if isinstance(wanted, float) else wanted or n, data.max_rank)
    while True:
        lam, V = leading_eigenpairs(_multiplier(data, h), n, h)
        if count_wanted(lam, wanted, data) <= h or h == data.max_rank:
            return trusted_components(lam, V, wanted, data, "lanczos")
        h = min(2 * h, data.max_rank)


def block_size(h: int) -> int:
    """At least h, so that a repeated eigenvalue is found as often as it occurs."""
    return h + 2 + h // 8


def passes_to_form(n: int, h: int) -> float:
    """Forming the (n, n) cross-product matrix costs about as much as this many products without it."""
    return n / (70 + 4 * block_size(h))


def _multiplier(data: Any, h: int) -> Callable[[Matrix], Matrix]:
    """Multiply straight from the data at first; if that goes on for long, form the matrix after all."""
    n = min(data.X.shape)
    cost = passes_to_form(n, h)
    patience = np.inf if n > MAX_DECOMPOSED else 0 if cost < 5 else max(7, cost / 3)

    def times(V: Matrix) -> Matrix:
        nonlocal patience
        patience -= 1
        if patience < 0:
            return data.smaller_product @ V
        return eq.covariance_times(data, V) if data.is_tall else eq.gram_times(data, V)

    return times


def leading_eigenpairs(times: Callable[[Matrix], Matrix], n: int, h: int) -> tuple[Vector, Matrix]:
    """The h largest eigenpairs of the symmetric (n, n) matrix A that `times` multiplies by.

    The basis grows by A times its last block. The eigenpairs of A within the basis soon become those of A.
    """
    random = np.random.default_rng(0)
    b = min(block_size(h), n)
    room = n if n <= 128 or 2 * b > n else min(max(n // 2, 2 * b), MAX_BASIS)
    basis, H = np.empty((n, room), order="F"), np.zeros((room, room))
    Q, k, next_check = np.linalg.qr(random.standard_normal((n, b)))[0], 0, 0.0
    while k + Q.shape[1] <= room:
        last = slice(k, k + Q.shape[1])
        basis[:, last], k = Q, last.stop
        V, AQ = basis[:, :k], times(Q)
        H[last, :k] = AQ.T @ V  # eigh reads the lower triangle
        outside = AQ - V @ H[last, :k].T
        if k >= next_check or k + b > room:
            lam, Y = eq.eigenpairs(H[:k, :k])
            if k == n or _converged(lam, np.linalg.norm(outside @ Y[last, :h], axis=0)):
                return lam[:h], V @ Y[:, :h]
            next_check = 1.25 * k
        # A trace of noise gives new directions where the data has run out of them.
        Q = (outside + 1e-15 * np.abs(H[last, last]).max() * random.random(outside.shape))[:, : n - k]
        Q = np.linalg.qr(Q)[0]
        Q = np.linalg.qr(eq.undeflated_score(Q, V))[0]
    raise Stalled


def _converged(lam: Vector, residuals: Vector) -> bool:
    """An eigenvector's error is its residual over the gap to the nearest other eigenvalue."""
    steps = np.concatenate([[np.inf], -np.diff(lam), [0.0]])
    gaps = np.minimum(steps[:-1], steps[1:])[: len(residuals)]
    return bool((residuals <= np.maximum(1e-7 * gaps, 1e-13 * lam[0])).all())
