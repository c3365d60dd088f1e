"""Principal component regression. The data and the response are centred."""

import numpy as np

from .least_squares import normal_equations
from .notation import Matrix, Vector


def score_coefficients(T: Matrix, y: Vector) -> Vector:
    r"""Explicit PCR: least squares on the scores, whose matrix is small and nearly diagonal: -> (h,).

    $$b = (T^\top T)^{-1} T^\top y$$

    Source: *Principal Component Regression Analysis*, "Explicit PCA Regression".
    """
    return normal_equations(T, y)


def explicit_prediction(T_new: Matrix, b: Vector, y_mean: Vector) -> Vector:
    r"""Predict from the scores of new samples.

    $$\hat y = \bar y + T_{\text{new}}\, b$$

    Source: *Principal Component Regression Analysis*, "Explicit PCA Regression on training/test set".
    """
    return y_mean + T_new @ b


def implicit_coefficients(P: Matrix, b: Vector) -> Vector:
    r"""Implicit PCR: weights on the variables themselves, so that predicting needs no scores: (h,) -> (N,).

    $$w = P b, \qquad \hat y = \bar y + X_{c,\text{new}}\, w$$

    Source: *Principal Component Regression Analysis*, "Implicit PCA Regression".
    """
    return P @ b


def nested_predictions(T_new: Matrix, TtT: Matrix, B: Matrix, y_mean: Vector) -> Matrix:
    r"""The predictions of the models with 1, 2, ..., h components, read off the largest: -> (h, M, K).

    $$T^\top T = L L^\top, \qquad \hat Y_h = \bar y + \sum_{a \le h} (T_{\text{new}} L^{-\top})_a\, (L^\top B)_a$$

    Source: *Principal Component Regression Analysis*, "Explicit PCA Regression", rearranged.
    """
    L = np.linalg.cholesky(TtT)
    terms = np.einsum("am,ak->amk", np.linalg.solve(L, T_new.T), L.T @ B)
    return y_mean + terms.cumsum(axis=0)
