"""The principal components: eigenvectors of the covariance matrix, and other ways to the same vectors."""

import numpy as np

from .notation import Matrix, Vector


def eigenpairs(C: Matrix) -> tuple[Vector, Matrix]:
    r"""Eigenvalues of a symmetric matrix, largest first, and its unit eigenvectors as columns.

    $$C p_a = \lambda_a p_a, \qquad \|p_a\| = 1, \qquad \lambda_1 \ge \lambda_2 \ge \dots$$

    Source: Day, *Principal Component Analysis*, slides 7-8.

    >>> lam, P = eigenpairs(np.array([[2.0, 1.0], [1.0, 2.0]]))
    >>> lam
    array([3., 1.])
    """
    lam, P = np.linalg.eigh(C)
    return lam[::-1], P[:, ::-1]


def variance_along(C: Matrix, p: Vector) -> float:
    r"""Variance of the data along a unit direction. The first eigenvector makes it largest.

    $$p^\top C p$$

    Source: Day, *Principal Component Analysis*, slide 7.
    """
    return float(p @ C @ p)


def variance_shares(lam: Vector, total: float) -> Vector:
    r"""Each component's share of the total variance, which is the sum of all the eigenvalues.

    $$\frac{\lambda_a}{\sum_b \lambda_b} = \frac{\lambda_a}{\mathrm{tr}\, C}$$

    Source: Day, *Principal Component Analysis*, slides 7-8.

    >>> variance_shares(np.array([3.0, 1.0]), total=4.0)
    array([0.75, 0.25])
    """
    return lam / total


def conventional_signs(P: Matrix) -> Vector:
    r"""Both p and -p are eigenvectors: the factor, 1 or -1, that makes each one's largest entry positive.

    Among entries of nearly the same size the first decides, so that rounding cannot.

    $$\mathrm{sign}(p_n) \text{ for the first } n \text{ with } |p_n| \ge (1 - 10^{-5}) \max_i |p_i|$$

    Source: Day, *Principal Component Analysis*, slide 7, which leaves the sign open.

    >>> conventional_signs(np.array([[0.6, -0.8], [0.8, 0.6]]))
    array([ 1., -1.])
    """
    large = (1 - 1e-5) * np.maximum(P.max(axis=0), -P.min(axis=0))
    first = ((large <= P) | (-large >= P)).argmax(axis=0)
    return np.sign(P[first, np.arange(len(first))])


def gram_loadings(Xc: Matrix, U: Matrix, lam: Vector) -> Matrix:
    r"""The covariance matrix's eigenvectors from the Gram matrix's eigenvectors U: (M, h) -> (N, h).

    $$p_a = \frac{X_c^\top u_a}{\sigma_a}, \qquad \sigma_a = \sqrt{(M - 1)\lambda_a}$$

    Source: Day, *Principal Component Analysis*, slide 7, rearranged.
    """
    M = len(Xc)
    return Xc.T @ (U / np.sqrt((M - 1) * lam))


def svd_eigenpairs(A: Matrix, M: int) -> tuple[Vector, Matrix]:
    r"""Eigenpairs of C without squaring the data, which would lose the small ones. A is Xc or its triangular factor.

    $$A = U \Sigma P^\top, \qquad \lambda_a = \frac{\sigma_a^2}{M - 1} = \frac{\|A p_a\|^2}{M - 1}$$

    Source: Day, *Principal Component Analysis*, slide 7, rearranged.
    """
    P = np.linalg.svd(A.T, full_matrices=False)[0]
    sigma = np.linalg.norm(A @ P, axis=0)  # more digits than LAPACK's own, when columns differ greatly in size
    return sigma**2 / (M - 1), P


def triangular_factor(R: Matrix, B: Matrix) -> Matrix:
    r"""Fold a block of rows B into a triangle R that has the cross-products of all the rows so far.

    $$\begin{pmatrix} R \\ B \end{pmatrix} = Q R', \qquad R'^\top R' = R^\top R + B^\top B$$

    Source: Day, *Principal Component Analysis*, slide 6, rearranged.
    """
    return np.asarray(np.linalg.qr(np.vstack([R, B]), mode="r"))
