"""Solvers that decompose a whole matrix: the covariance matrix, the Gram matrix, or the data itself."""

import numpy as np

from .. import equations as eq
from ..equations import beyond
from ..numerics import rearranged
from ..preprocessing.centred import Calibration
from .components import Components, Wanted, count_wanted, trusted_components


def covariance(data: Calibration, wanted: Wanted) -> Components | None:
    """The documents' route: eigenvectors of the (N, N) covariance matrix."""
    return trusted_components(*eq.eigenpairs(data.covariance), wanted, data, "covariance")


def gram(data: Calibration, wanted: Wanted) -> Components | None:
    """Eigenvectors of the (M, M) Gram matrix, turned into loadings."""
    return trusted_components(*eq.eigenpairs(data.gram), wanted, data, "gram")


def svd(data: Calibration, wanted: Wanted) -> Components:
    """Singular vectors of Xc. It never squares the data, so it alone can tell a small component from none."""
    M, N = data.X.shape
    if data.is_tall:
        A = np.empty((0, N))
        for block in data.blocks(8 * N):
            A = rearranged.triangular_factor(A, block)
    else:
        A = data.rows()
    largest_first = np.argsort(-eq.variances(A)) if len(A) > 1 else np.arange(N)  # keeps the small columns' digits
    A = A[:, largest_first]
    lam, P = beyond.svd_eigenpairs(A, M)
    del A
    P = P[np.argsort(largest_first)]
    real = np.flatnonzero(lam > data.noise_floor(P))
    real = real[np.argsort(-lam[real], kind="stable")][: data.max_rank]
    kept = real[: count_wanted(lam[real], wanted, data)]
    return Components(lam[kept], P[:, kept], "svd")
