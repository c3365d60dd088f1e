"""The PLS loop, for the data and for a kernel matrix. Neither is deflated or copied."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import equations as eq
from .._checks import ROUNDING, RankError, too_many_components
from ..equations.notation import Matrix, Vector
from ..preprocessing.moments import power_of_two


def pls_components(
    A: Any,
    Yc: Matrix,
    wanted: int | None,
    *,
    max_rank: int,
    width: int,
    weight: Callable[[Any, Matrix], Vector],
    noise: Callable[[Vector], float],
) -> tuple[Matrix, Matrix]:
    """Orthonormal weights W and scores T, where each t is A w less its part along the earlier scores.

    `weight(A, F)` proposes w from what is left of the responses, and a score no longer than `noise(w)` is none.
    """
    F = Yc / power_of_two(np.abs(Yc).max())
    most = min(wanted or max_rank, max_rank)
    W, T = np.empty((width, most), order="F"), np.empty((len(F), most), order="F")

    def component(target: Matrix, a: int) -> tuple[Vector, Vector] | None:
        with np.errstate(invalid="ignore", divide="ignore"):
            w = eq.undeflated_score(weight(A, target), W[:, :a])  # orthogonal already, but for rounding
            length = np.linalg.norm(w)
        if not length > ROUNDING * np.linalg.norm(target) / np.sqrt(len(target)):
            return None
        t = eq.undeflated_score(eq.project(A, w / length), T[:, :a])
        return (w / length, t / np.linalg.norm(t)) if np.linalg.norm(t) > noise(w / length) else None

    for a in range(most):
        # Once the responses are used up, any direction that is left will do: its coefficient is zero.
        found = component(F, a) or component(_any_response(T[:, :a]), a)
        if found is None:
            W, T = W[:, :a], T[:, :a]
            break
        W[:, a], T[:, a] = found
        F = eq.deflate(F, T[:, a], eq.pls_loading(F, T[:, a]))
        F /= power_of_two(np.abs(F).max())
    if T.shape[1] == 0:
        raise RankError("X varies by no more than the rounding of its values. Give rows that differ.")
    if T.shape[1] < (wanted or 0):
        raise too_many_components(wanted or 0, T.shape[1])
    return W, T


def _any_response(T: Matrix) -> Matrix:
    f = np.random.default_rng(T.shape[1]).standard_normal((len(T), 1))
    return eq.undeflated_score(f - f.mean(), T)
