"""The principal components: the eigenvectors of the covariance matrix."""

import numpy as np

from .notation import Matrix, Vector


def eigenpairs(C: Matrix) -> tuple[Vector, Matrix]:
    r"""Eigenvalues of a symmetric matrix, largest first, and its unit eigenvectors as columns.

    $$C p_a = \lambda_a p_a, \qquad \|p_a\| = 1, \qquad \lambda_1 \ge \lambda_2 \ge \dots$$

    The Lecture holds the eigenvectors as the rows of B, so its B is our P transposed.

    Source: Day, *Principal Component Analysis*, slides 7-8; *Principal Component Regression Analysis*, "Algorithm".

    >>> lam, P = eigenpairs(np.array([[2.0, 1.0], [1.0, 2.0]]))
    >>> lam
    array([3., 1.])
    """
    lam, P = np.linalg.eigh(C)
    return lam[::-1], P[:, ::-1]  # NumPy gives the smallest first


def variance_shares(lam: Vector, total: float) -> Vector:
    r"""Each component's share of the total variance, which is the sum of all the eigenvalues.

    $$\frac{\lambda_a}{\sum_b \lambda_b} = \frac{\lambda_a}{\mathrm{tr}\, C}$$

    The total is also the trace of C, the sum of its diagonal, so it is known without finding every eigenvalue.

    Source: *Principal Component Regression Analysis*, "Algorithm": eigenvalues are variances. The division is ours.

    >>> variance_shares(np.array([3.0, 1.0]), total=4.0)
    array([0.75, 0.25])
    """
    return lam / total
