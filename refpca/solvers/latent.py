"""The PLS loop, for the data and for a kernel matrix. Neither is deflated or copied."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import equations as eq
from .._checks import ROUNDING, check_whole, too_many_components
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..numerics import rearranged
from ..preprocessing.moments import power_of_two


def pls_components(
    A: Any,
    Yc: Matrix,
    n_components: int | None,
    *,
    max_rank: int,
    width: int,
    weight: Callable[[Matrix, Matrix], Vector],
    noise: Callable[[Vector], float],
) -> tuple[Matrix, Matrix, Matrix]:
    """Orthonormal weights W and scores T, where each t is A w less its part along the earlier scores; and AᵀT.

    `weight(F, AᵀF)` proposes w from what is left of the responses. A score no longer than `noise(w)` is none.
    """
    wanted = None if n_components is None else check_whole(n_components, "n_components")
    F, most = Yc, min(wanted or max_rank, max_rank)
    S, stale_below = np.zeros(1), 1.0
    W, T, P = (np.empty((rows, most), order="F") for rows in (width, len(F), width))

    def found_from(F: Matrix, S: Matrix, a: int) -> bool:
        """Put the next weight and score in column a, unless they are only rounding error."""
        w = rearranged.undeflated_score(weight(F, S), W[:, :a])  # orthogonal already, but for rounding
        w_length = np.sqrt(w @ w)
        W[:, a] = w / w_length
        t = rearranged.undeflated_score(eq.project(A, W[:, a]), T[:, :a])
        t_length = np.sqrt(t @ t)
        T[:, a] = t / t_length
        return bool(w_length > ROUNDING and t_length > noise(W[:, a]))

    with np.errstate(invalid="ignore", divide="ignore"):  # 0 / 0 counts as not found
        for a in range(most):
            if np.abs(S).max() <= stale_below:  # deflation has cancelled four digits of S, so it is made afresh
                F = F / power_of_two(np.abs(F).max())
                S = A.T @ F
                stale_below = 1e-4 * np.abs(S).max()
            # Once the responses are used up, any direction that is left will do: its coefficient is zero.
            if not (found_from(F, S, a) or found_from(other := _any_response(T[:, :a]), A.T @ other, a)):
                W, T, P = W[:, :a], T[:, :a], P[:, :a]
                break
            P[:, a], q = beyond.pls_loading(A, T[:, a]), beyond.pls_loading(F, T[:, a])
            F, S = eq.deflate(F, T[:, a], q), eq.deflate(S, P[:, a], q)
    if T.shape[1] < (wanted or 1):
        raise too_many_components(wanted or 1, T.shape[1])
    return W, T, P


def _any_response(T: Matrix) -> Matrix:
    f = np.random.default_rng(T.shape[1]).standard_normal((len(T), 1))
    return rearranged.undeflated_score(f - f.mean(), T)
