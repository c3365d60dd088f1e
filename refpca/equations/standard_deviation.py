"""The spread of each variable."""

import numpy as np

from .notation import Matrix, Vector


def variances(Xc: Matrix) -> Vector:
    r"""Variance of each column of centred data: (M, N) -> (N,).

    $$s_n^2 = \frac{1}{M - 1}\sum_{m=1}^{M} (x_{mn} - \bar x_n)^2$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 4, squared.

    >>> variances(np.array([[-2.0], [0.0], [2.0]]))
    array([4.])
    """
    M = len(Xc)
    return (Xc**2).sum(axis=0) / (M - 1)


def standard_deviations(Xc: Matrix) -> Vector:
    r"""Standard deviation of each column of centred data: (M, N) -> (N,).

    $$s_n = \sqrt{\frac{1}{M - 1}\sum_{m=1}^{M} (x_{mn} - \bar x_n)^2}$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 4.

    >>> standard_deviations(np.array([[-2.0], [0.0], [2.0]]))
    array([2.])
    """
    return np.sqrt(variances(Xc))
