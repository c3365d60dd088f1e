"""Moving the origin to the mean."""

import numpy as np

from .notation import Matrix, Vector


def center(X: Matrix, mean: Vector) -> Matrix:
    r"""Subtract the calibration mean from every row, old or new: (M, N) -> (M, N).

    $$X_c = X - \mathbf{1}\bar x^\top$$

    Here 1 is a column of M ones. The Slides' "row data adjust" is Xc transposed, with one variable in each row.

    Source: Eigenvector Research, *Advanced Preprocessing: Introduction*, eq. 2 and 3.

    >>> center(np.array([[1.0, 10.0]]), mean=np.array([2.0, 20.0]))
    array([[ -1., -10.]])
    """
    X = np.asarray(X, dtype=float)  # integers could overflow
    return X - mean
