"""NIPALS: one component at a time, by regressing back and forth between scores and loadings."""

import numpy as np

from .notation import Matrix, Vector
from .projection import project


def nipals_step(E: Matrix, t: Vector) -> tuple[Vector, Vector]:
    r"""One iteration: a loading from the scores, then better scores from the loading. Returns (t, p).

    $$p = \frac{E^\top t}{t^\top t}, \qquad p \leftarrow \frac{p}{\|p\|}, \qquad t = E p$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm".

    >>> nipals_step(np.array([[-3.0, -4.0], [3.0, 4.0]]), t=np.array([-1.0, 1.0]))
    (array([-5.,  5.]), array([0.6, 0.8]))
    """
    p = E.T @ t / (t @ t)
    p = p / np.linalg.norm(p)
    return project(E, p), p


def score_variance(t: Vector) -> float:
    r"""The eigenvalue that belongs to the scores t.

    $$\lambda = \frac{t^\top t}{M - 1}$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm".
    """
    M = len(t)
    return float(t @ t / (M - 1))


def deflate(E: Matrix, t: Vector, p: Vector) -> Matrix:
    r"""Take a finished component out, so that the next one is the largest left: (M, N) -> (M, N).

    $$E \leftarrow E - t p^\top$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm".
    """
    return E - np.outer(t, p)


def power_step(C: Matrix, p: Vector) -> Vector:
    r"""The next loading of `nipals_step`, from the covariance matrix of E and the last loading.

    $$p \leftarrow \frac{C p}{\|C p\|}$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm", rearranged.
    """
    p = C @ p
    return p / np.linalg.norm(p)


def doubled_stride(C: Matrix) -> Matrix:
    r"""A matrix with which one `power_step` goes as far as two with C.

    $$C \leftarrow \left(\frac{C}{\mathrm{tr}\, C}\right)^2$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm", rearranged.
    """
    C = C / np.trace(C)
    return C.T @ C


def deflate_covariance(C: Matrix, p: Vector) -> Matrix:
    r"""The covariance matrix of what `deflate` leaves: (N, N) -> (N, N).

    $$C \leftarrow (I - p p^\top)\, C\, (I - p p^\top)$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm", rearranged.
    """
    C = deflate(C, C @ p, p)
    return deflate(C, p, p @ C)


def observed_slopes(E: Matrix, observed: Matrix, p: Vector) -> Vector:
    r"""Regress each row of E on p, over its observed cells only. E and `observed` are 0 at the missing cells.

    $$t_m = \frac{\sum_{n \text{ observed}} e_{mn} p_n}{\sum_{n \text{ observed}} p_n^2}$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm", with missing cells.
    """
    weight = observed @ p**2
    return np.divide(E @ p, weight, out=np.zeros(len(E)), where=weight > 0)


def nipals_step_with_missing(E: Matrix, observed: Matrix, t: Vector) -> tuple[Vector, Vector]:
    r"""`nipals_step` with the missing cells left out of every sum. Returns (t, p).

    $$p_n = \frac{\sum_m e_{mn} t_m}{\sum_m t_m^2}, \qquad p \leftarrow \frac{p}{\|p\|}, \qquad
    t_m = \frac{\sum_n e_{mn} p_n}{\sum_n p_n^2}$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm", with missing cells.
    """
    p = observed_slopes(E.T, observed.T, t)
    p = p / np.linalg.norm(p)
    return observed_slopes(E, observed, p), p


def observed_scores(Xc: Matrix, observed: Matrix, P: Matrix) -> Matrix:
    r"""The scores of the model's point that is nearest to each row's observed cells: (M, N) -> (M, h).

    $$t = P_{\text{observed}}^{+}\, x_{\text{observed}}$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm", with missing cells.
    """
    PtP = (observed[:, None, :] * P.T) @ P
    return np.einsum("mab,mb->ma", np.linalg.pinv(PtP, 1e-12, hermitian=True), Xc @ P)


def observed_sums_of_squares(T: Matrix, observed: Matrix, P: Matrix) -> Vector:
    r"""The sum of squares that each component explains, over the observed cells: -> (h,).

    $$SS_a = \sum_{m, n \text{ observed}} (t_{ma}\, p_{na})^2$$

    Source: *Principal Component Regression Analysis*, "NIPALS Algorithm", with missing cells.
    """
    return (T**2 * (observed @ P**2)).sum(axis=0)
