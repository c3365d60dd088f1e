"""More about eigenvectors: their signs, and two other ways to find them."""

import numpy as np

from ..covariance import covariance_matrix
from ..notation import Matrix, Vector


def variance_along(C: Matrix, p: Vector) -> float:
    r"""Variance of the data along a unit direction. The first eigenvector makes it largest.

    $$p^\top C p$$

    Source: not in the documents.
    """
    return float(p @ C @ p)


def conventional_signs(P: Matrix) -> Vector:
    r"""Both p and -p are eigenvectors: the factor, 1 or -1, that makes each one's largest entry positive.

    Among entries of nearly the same size the first decides, so that rounding cannot.

    $$\mathrm{sign}(p_n) \text{ for the first } n \text{ with } |p_n| \ge (1 - 10^{-5}) \max_i |p_i|$$

    Source: not in the documents.

    >>> conventional_signs(np.array([[0.6, -0.8], [0.8, 0.6]]))
    array([ 1., -1.])
    """
    large = (1 - 1e-5) * np.maximum(P.max(axis=0), -P.min(axis=0))
    first = ((large <= P) | (-large >= P)).argmax(axis=0)
    return np.sign(P[first, np.arange(len(first))])


def gram_matrix(Xc: Matrix) -> Matrix:
    r"""Product of every pair of rows. It has C's non-zero eigenvalues, and is smaller if M < N: (M, N) -> (M, M).

    $$G = \frac{X_c X_c^\top}{M - 1}$$

    Source: not in the documents.
    """
    M = len(Xc)
    return Xc @ Xc.T / (M - 1)


def gram_loadings(Xc: Matrix, U: Matrix, lam: Vector) -> Matrix:
    r"""The covariance matrix's eigenvectors from the Gram matrix's eigenvectors U: (M, h) -> (N, h).

    $$p_a = \frac{X_c^\top u_a}{\sigma_a}, \qquad \sigma_a = \sqrt{(M - 1)\lambda_a}$$

    Source: not in the documents.
    """
    M = len(Xc)
    return Xc.T @ (U / np.sqrt((M - 1) * lam))


def svd_eigenpairs(A: Matrix, M: int) -> tuple[Vector, Matrix]:
    r"""Eigenpairs of C without squaring the data, which would lose the small ones. A is Xc or its triangular factor.

    $$A = U \Sigma P^\top, \qquad \lambda_a = \frac{\sigma_a^2}{M - 1} = \frac{\|A p_a\|^2}{M - 1}$$

    Source: not in the documents.
    """
    P = np.linalg.svd(A.T, full_matrices=False)[0]
    sigma = np.linalg.norm(A @ P, axis=0)  # more digits than LAPACK's own, when columns differ greatly in size
    return sigma**2 / (M - 1), P


def smaller_product(Xc: Matrix) -> Matrix:
    r"""The covariance or the Gram matrix, whichever is smaller, for when only the eigenvalues are wanted.

    $$C \text{ if } M \ge N, \text{ otherwise } G$$

    Source: not in the documents.
    """
    M, N = Xc.shape
    return covariance_matrix(Xc) if M >= N else gram_matrix(Xc)
