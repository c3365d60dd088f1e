"""How variables vary together."""

import numpy as np

from .notation import Matrix, Vector


def pair_covariance(x: Vector, y: Vector) -> float:
    r"""Covariance of two variables: positive if they rise together, negative if one falls as the other rises.

    $$\mathrm{cov}(x, y) = \frac{1}{M - 1}\sum_{m=1}^{M} (x_m - \bar x)(y_m - \bar y)$$

    Source: Day, *Principal Component Analysis*, slides 4-5.

    >>> pair_covariance(np.array([1.0, 2.0, 3.0]), np.array([6.0, 4.0, 2.0]))
    -2.0
    """
    M = len(x)
    return float((x - x.mean()) @ (y - y.mean()) / (M - 1))


def covariance_matrix(Xc: Matrix) -> Matrix:
    r"""Covariance of every pair of columns of centred data: (M, N) -> (N, N).

    $$C = \frac{X_c^\top X_c}{M - 1}$$

    Source: Day, *Principal Component Analysis*, slides 4-6.

    >>> covariance_matrix(np.array([[-1.0, -2.0], [1.0, 2.0]]))
    array([[2., 4.],
           [4., 8.]])
    """
    M = len(Xc)
    return Xc.T @ Xc / (M - 1)


def scaled_covariance(C: Matrix, s: Vector) -> Matrix:
    r"""Covariance of the data divided by s, without dividing the data: (N, N) -> (N, N).

    $$C_s = \mathrm{diag}(s)^{-1}\, C\, \mathrm{diag}(s)^{-1}$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 5, rearranged.
    """
    return C / s / s[:, None]


def correlation_matrix(C: Matrix) -> Matrix:
    r"""Correlation of every pair of columns, which is their covariance after autoscaling: (N, N) -> (N, N).

    $$r_{ij} = \frac{c_{ij}}{s_i s_j}$$

    Source: *Principal Component Regression Analysis*, "Algorithm".
    """
    return scaled_covariance(C, np.sqrt(np.diag(C)))


def block_share(C_block: Matrix, m: int, M: int) -> Matrix:
    r"""What a block of m of the M rows adds to the covariance about a point that all blocks share.

    $$C = \sum_b \frac{m_b - 1}{M - 1}\, C_b$$

    Source: Day, *Principal Component Analysis*, slides 4-6, rearranged.
    """
    return (m - 1) / (M - 1) * C_block


def recentred_covariance(C_shifted: Matrix, d: Vector, M: int) -> Matrix:
    r"""Covariance about the mean, from that about a point that misses it by d. Accurate while d is small.

    $$C = C_{\text{shifted}} - \frac{M}{M - 1}\, d d^\top$$

    Source: Day, *Principal Component Analysis*, slides 4-6, rearranged.
    """
    return C_shifted - np.multiply.outer(M / (M - 1) * d, d)


def gram_matrix(Xc: Matrix) -> Matrix:
    r"""Product of every pair of rows. It has C's non-zero eigenvalues, and is smaller if M < N: (M, N) -> (M, M).

    $$G = \frac{X_c X_c^\top}{M - 1}$$

    Source: *Principal Component Regression Analysis*, "PCA in Data Space".
    """
    M = len(Xc)
    return Xc @ Xc.T / (M - 1)


def covariance_times(Xc: Matrix, V: Matrix) -> Matrix:
    r"""The covariance matrix times some vectors, without forming it: (N, k) -> (N, k).

    $$CV = \frac{X_c^\top (X_c V)}{M - 1}$$

    Source: Day, *Principal Component Analysis*, slides 4-6, rearranged.
    """
    M = len(Xc)
    return Xc.T @ (Xc @ V) / (M - 1)


def gram_times(Xc: Matrix, U: Matrix) -> Matrix:
    r"""The Gram matrix times some vectors, without forming it: (M, k) -> (M, k).

    $$GU = \frac{X_c (X_c^\top U)}{M - 1}$$

    Source: *Principal Component Regression Analysis*, "PCA in Data Space", rearranged.
    """
    M = len(Xc)
    return Xc @ (Xc.T @ U) / (M - 1)


def smaller_product(Xc: Matrix) -> Matrix:
    r"""The covariance or the Gram matrix, whichever is smaller, for when only the eigenvalues are wanted.

    $$C \text{ if } M \ge N, \text{ otherwise } G$$

    Source: *Principal Component Regression Analysis*, "PCA in Data Space", rearranged.
    """
    M, N = Xc.shape
    return covariance_matrix(Xc) if M >= N else gram_matrix(Xc)
