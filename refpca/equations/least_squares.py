"""Classical regression, and why it breaks on redundant data."""

import numpy as np

from .notation import Matrix, Vector


def normal_equations(X: Matrix, y: Vector) -> Vector:
    r"""The textbook least-squares weights. It loses twice the digits that X's condition number costs.

    $$w = (X^\top X)^{-1} X^\top y$$

    Source: *Principal Component Regression Analysis*, "Classical Regression Analysis".

    >>> normal_equations(np.array([[1.0], [2.0]]), np.array([3.0, 6.0]))
    array([3.])
    """
    return np.linalg.solve(X.T @ X, X.T @ y)


def pseudo_inverse(T: Matrix, P: Matrix) -> Matrix:
    r"""The Penrose inverse of X from all its scores and loadings. It exists at any rank: -> (N, M).

    $$X^+ = P\, (T^\top T)^{-1} T^\top, \text{ which at full rank is } (X^\top X)^{-1} X^\top$$

    Source: *Principal Component Regression Analysis*, "Classical Regression Analysis".
    """
    return P @ np.linalg.solve(T.T @ T, T.T)


def condition_number(lam: Vector) -> float:
    r"""How much X can magnify a relative error, from the eigenvalues of its cross-products.

    $$\mathrm{cond}(X) = \sqrt{\frac{\lambda_{\max}}{\lambda_{\min}}}, \qquad
    \mathrm{cond}(X^\top X) = \mathrm{cond}(X)^2$$

    Source: *Principal Component Regression Analysis*, "The Machine Learning Paradox".

    >>> condition_number(np.array([100.0, 1.0]))
    10.0
    """
    return float(np.sqrt(lam.max()) / np.sqrt(lam.min()))


def unscaled_condition_number(lam: Vector, P: Matrix, s: Vector) -> float:
    r"""The condition number of X from all the eigenpairs of X divided by s: its norm times that of its inverse.

    $$\mathrm{cond}(X) = \|\mathrm{diag}(s)\, P \Lambda^{1/2}\|_2\; \|\mathrm{diag}(s)^{-1} P \Lambda^{-1/2}\|_2$$

    Source: *Principal Component Regression Analysis*, "The Machine Learning Paradox", rearranged.
    """
    root, s = np.sqrt(lam), s[:, None]
    return float(np.linalg.norm(P * root * s, 2) * np.linalg.norm(P / root / s, 2))
