"""The mean of each variable."""

from .notation import Matrix, Vector


def column_means(X: Matrix) -> Vector:
    r"""Mean down the rows of each column: (M, N) -> (N,).

    $$\bar x_n = \frac{1}{M}\sum_{m=1}^{M} x_{mn}$$

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 1.

    >>> column_means(np.array([[1.0, 10.0], [3.0, 30.0]]))
    array([ 2., 20.])
    """
    M = len(X)
    return X.sum(axis=0, dtype=float) / M
