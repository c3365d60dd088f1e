"""How variables vary together."""

import numpy as np

from .notation import Matrix, Vector


def pair_covariance(x: Vector, y: Vector) -> float:
    r"""Covariance of two variables: positive if they rise together, negative if one falls as the other rises.

    $$\mathrm{cov}(x, y) = \frac{1}{M - 1}\sum_{m=1}^{M} (x_m - \bar x)(y_m - \bar y)$$

    The Slides call the two variables X and Y. Slide 5 says that with a negative covariance they "decrease together",
    which is a slip.

    Source: Day, *Principal Component Analysis*, slides 4-5.

    >>> pair_covariance(np.array([1.0, 2.0, 3.0]), np.array([6.0, 4.0, 2.0]))
    -2.0
    """
    M = len(x)
    return float((x - x.mean()) @ (y - y.mean()) / (M - 1))


def covariance_matrix(Xc: Matrix) -> Matrix:
    r"""Covariance of every pair of columns of centred data: (M, N) -> (N, N).

    $$C = \frac{X_c^\top X_c}{M - 1}$$

    The Slides build C one pair of columns at a time. This product finds all the pairs at once.

    Source: Day, *Principal Component Analysis*, slides 4-6.

    >>> covariance_matrix(np.array([[-1.0, -2.0], [1.0, 2.0]]))
    array([[2., 4.],
           [4., 8.]])
    """
    M = len(Xc)
    return Xc.T @ Xc / (M - 1)


def correlation_matrix(C: Matrix) -> Matrix:
    r"""Correlation of every pair of columns, which is their covariance after autoscaling: (N, N) -> (N, N).

    $$r_{ij} = \frac{c_{ij}}{s_i s_j}$$

    The Lecture calls its C the correlation matrix, which is true once the data is autoscaled as it advises. Autoscaling
    divides each covariance by two standard deviations, the square roots of the diagonal of C.

    Source: *Principal Component Regression Analysis*, "Algorithm" and "Practical Tips", in words: C after autoscaling.
    """
    s = np.sqrt(np.diag(C))
    return C / s / s[:, None]
