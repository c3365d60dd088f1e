"""Reading the regressions on 1, 2, ..., h scores off the one on all h.

With TᵀT = LLᵀ, the columns of T L⁻ᵀ are orthonormal, and the first a of them span the first a scores. So each adds a
term of its own to `explicit_prediction`, with a row of LᵀB as its coefficients.
"""

import numpy as np

from ..equations.notation import Matrix, Vector


def nested_predictions(T_new: Matrix, TtT: Matrix, B: Matrix, y_mean: Vector) -> Matrix:
    """The predictions of the models with 1, 2, ..., h components: (h, M, K)."""
    L = np.linalg.cholesky(TtT)
    terms = np.einsum("am,ak->amk", np.linalg.solve(L, T_new.T), L.T @ B)
    return y_mean + terms.cumsum(axis=0)


def added_sums_of_squares(TtT: Matrix, B: Matrix) -> Vector:
    """The sum of squares of the responses that each component explains, beyond the ones before it: (h,)."""
    return ((np.linalg.cholesky(TtT).T @ B) ** 2).sum(axis=1)
