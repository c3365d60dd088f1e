"""The spread of each variable."""

import numpy as np

from .notation import Matrix, Vector


def variances(Xc: Matrix) -> Vector:
    r"""Variance of each column of centred data: (M, N) -> (N,).

    $$s_n^2 = \frac{1}{M - 1}\sum_{m=1}^{M} (x_{mn} - \bar x_n)^2$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 4.

    >>> variances(np.array([[-2.0], [0.0], [2.0]]))
    array([4.])
    """
    M = len(Xc)
    return np.einsum("mn,mn->n", Xc, Xc) / (M - 1)


def standard_deviations(Xc: Matrix) -> Vector:
    r"""Standard deviation of each column of centred data: (M, N) -> (N,).

    $$s_n = \sqrt{\frac{1}{M - 1}\sum_{m=1}^{M} (x_{mn} - \bar x_n)^2}$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 4.

    >>> standard_deviations(np.array([[-2.0], [0.0], [2.0]]))
    array([2.])
    """
    return np.sqrt(variances(Xc))


def recentred_variances(v: Vector, d: Vector, M: int) -> Vector:
    r"""Variances about the mean, from variances v about a point that misses it by d.

    $$s_n^2 = v_n - \frac{M}{M - 1} d_n^2$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 4, rearranged.
    """
    return np.maximum(v - M / (M - 1) * d**2, 0)


def observed_standard_deviations(s: Vector, counts: Vector, M: int) -> Vector:
    r"""Standard deviations of each column's observed cells, from s with the mean in its missing cells.

    $$s_n^{\text{observed}} = s_n \sqrt{\frac{M - 1}{M_n - 1}}$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 4, rearranged.
    """
    return s * np.sqrt((M - 1) / np.maximum(counts - 1, 1))
