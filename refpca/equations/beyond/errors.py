"""How good a prediction is."""

import numpy as np

from ..notation import Matrix, Vector


def rmse(y: Matrix, y_hat: Matrix) -> Vector:
    r"""Root mean squared error of each response, in its own units.

    $$\mathrm{RMSE} = \sqrt{\frac{1}{M} \sum_m (y_m - \hat y_m)^2}$$

    Source: not in the documents.
    """
    return np.hypot.reduce(y - y_hat, axis=0, initial=0) / np.sqrt(len(y))


def r_squared(y: Matrix, y_hat: Matrix) -> Vector:
    r"""Share of each response's variance that is predicted: 1 is perfect, and 0 is no better than the mean.

    $$R^2 = 1 - \frac{\sum_m (y_m - \hat y_m)^2}{\sum_m (y_m - \bar y)^2}$$

    Source: not in the documents.
    """
    return 1 - (rmse(y, y_hat) / rmse(y, y.mean(axis=0))) ** 2


def left_out_residuals(E: Matrix, leverage: Vector) -> Matrix:
    r"""The error in each cell when its row's scores are fitted to the other cells alone: (M, N) -> (M, N).

    $$\frac{e_{mn}}{1 - \ell_n}, \qquad \ell_n = \sum_a p_{na}^2$$

    Source: not in the documents.
    """
    return E / (1 - leverage)


def broken_stick(pieces: int) -> Vector:
    r"""Expected shares, largest first, of a stick broken at random. A real component should beat its share.

    $$b_a = \frac{1}{n} \sum_{i=a}^{n} \frac{1}{i}$$

    Source: not in the documents.

    >>> broken_stick(2)
    array([0.75, 0.25])
    """
    return np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces
