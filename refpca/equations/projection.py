"""From variables to scores."""

import numpy as np

from .notation import Matrix, Vector


def project(Xc: Matrix, P: Matrix) -> Matrix:
    r"""Scores: each sample's coordinates along the components: (M, N) -> (M, h).

    $$T = X_c P$$

    Source: Day, *Principal Component Analysis*, slide 9.

    >>> project(np.array([[3.0, 4.0]]), P=np.array([[0.6], [0.8]]))
    array([[5.]])
    """
    return Xc @ P


def folded_projection(X: Matrix, mean: Vector, W: Matrix) -> Matrix:
    r"""Scores without a centred copy of X. Accurate while the mean is not huge beside the spread.

    $$T = X W - \mathbf{1}(\bar x^\top W), \qquad W = \mathrm{diag}(s)^{-1} P$$

    Source: Day, *Principal Component Analysis*, slide 9, rearranged.
    """
    T = project(X, W)
    T -= project(mean, W)
    return T


def folded_transpose(X: Matrix, mean: Vector, U: Matrix) -> Matrix:
    r"""The transpose of the centred data times U, without a centred copy of X: (M, k) -> (N, k).

    $$X_c^\top U = X^\top U - \bar x\, (\mathbf{1}^\top U)$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 2, rearranged.
    """
    product = X.T @ U
    product -= np.multiply.outer(mean, U.sum(axis=0))
    return product
