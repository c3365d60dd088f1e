"""Equations rearranged for size and rounding."""

import numpy as np

from ..equations.beyond.eigen import gram_matrix
from ..equations.covariance import covariance_matrix
from ..equations.nipals import deflate
from ..equations.notation import Matrix, Vector
from ..equations.projection import project


def scaled_covariance(C: Matrix, s: Vector) -> Matrix:
    r"""Covariance of the data divided by s, without dividing the data: (N, N) -> (N, N).

    $$C_s = \mathrm{diag}(s)^{-1}\, C\, \mathrm{diag}(s)^{-1}$$
    """
    return C / s / s[:, None]


def block_share(C_block: Matrix, m: int, M: int) -> Matrix:
    r"""What a block of m of the M rows adds to the covariance about a point that all blocks share.

    $$C = \sum_b \frac{m_b - 1}{M - 1}\, C_b$$
    """
    return (m - 1) / (M - 1) * C_block


def covariance_times(Xc: Matrix, V: Matrix) -> Matrix:
    r"""The covariance matrix times some vectors, without forming it: (N, k) -> (N, k).

    $$CV = \frac{X_c^\top (X_c V)}{M - 1}$$
    """
    M = len(Xc)
    return Xc.T @ (Xc @ V) / (M - 1)


def gram_times(Xc: Matrix, U: Matrix) -> Matrix:
    r"""The Gram matrix times some vectors, without forming it: (M, k) -> (M, k).

    $$GU = \frac{X_c (X_c^\top U)}{M - 1}$$
    """
    M = len(Xc)
    return Xc @ (Xc.T @ U) / (M - 1)


def smaller_product(Xc: Matrix) -> Matrix:
    r"""The covariance or the Gram matrix, whichever is smaller, for when only the eigenvalues are wanted.

    $$C \text{ if } M \ge N, \text{ otherwise } G$$
    """
    M, N = Xc.shape
    return covariance_matrix(Xc) if M >= N else gram_matrix(Xc)


def triangular_factor(R: Matrix, B: Matrix) -> Matrix:
    r"""Fold a block of rows B into a triangle R that has the cross-products of all the rows so far.

    $$\begin{pmatrix} R \\ B \end{pmatrix} = Q R', \qquad R'^\top R' = R^\top R + B^\top B$$
    """
    return np.asarray(np.linalg.qr(np.vstack([R, B]), mode="r"))


def unscaled_condition_number(lam: Vector, P: Matrix, s: Vector) -> float:
    r"""The condition number of X from all the eigenpairs of X divided by s: its norm times that of its inverse.

    $$\mathrm{cond}(X) = \|\mathrm{diag}(s)\, P \Lambda^{1/2}\|_2\; \|\mathrm{diag}(s)^{-1} P \Lambda^{-1/2}\|_2$$
    """
    root, s = np.sqrt(lam), s[:, None]
    return float(np.linalg.norm(P * root * s, 2) * np.linalg.norm(P / root / s, 2))


def power_step(C: Matrix, p: Vector) -> Vector:
    r"""The next loading of `nipals_step`, from the covariance matrix of E and the last loading.

    $$p \leftarrow \frac{C p}{\|C p\|}$$
    """
    p = C @ p
    return p / np.linalg.norm(p)


def doubled_stride(C: Matrix) -> Matrix:
    r"""A matrix with which one `power_step` goes as far as two with C.

    $$C \leftarrow \left(\frac{C}{\mathrm{tr}\, C}\right)^2$$
    """
    C = C / np.trace(C)
    return C.T @ C


def deflate_covariance(C: Matrix, p: Vector) -> Matrix:
    r"""The covariance matrix of what `deflate` leaves: (N, N) -> (N, N).

    $$C \leftarrow (I - p p^\top)\, C\, (I - p p^\top)$$
    """
    C = deflate(C, C @ p, p)
    return deflate(C, p, p @ C)


def nested_predictions(T_new: Matrix, TtT: Matrix, B: Matrix, y_mean: Vector) -> Matrix:
    r"""The predictions of the models with 1, 2, ..., h components, read off the largest: -> (h, M, K).

    $$T^\top T = L L^\top, \qquad \hat Y_h = \bar y + \sum_{a \le h} (T_{\text{new}} L^{-\top})_a\, (L^\top B)_a$$
    """
    L = np.linalg.cholesky(TtT)
    terms = np.einsum("am,ak->amk", np.linalg.solve(L, T_new.T), L.T @ B)
    return y_mean + terms.cumsum(axis=0)


def undeflated_score(t: Vector, T: Matrix) -> Vector:
    r"""The score Ew without deflating the data: Xc w less its part along the earlier scores, each of length 1.

    $$E w = (I - T T^\top)\, X_c w$$
    """
    t = t - T @ (T.T @ t)
    return t - T @ (T.T @ t)


def folded_projection(X: Matrix, mean: Vector, W: Matrix) -> Matrix:
    r"""Scores without a centred copy of X. Accurate while the mean is not huge beside the spread.

    $$T = X W - \mathbf{1}(\bar x^\top W), \qquad W = \mathrm{diag}(s)^{-1} P$$
    """
    T = project(X, W)
    T -= project(mean, W)
    return T


def folded_transpose(X: Matrix, mean: Vector, U: Matrix) -> Matrix:
    r"""The transpose of the centred data times U, without a centred copy of X: (M, k) -> (N, k).

    $$X_c^\top U = X^\top U - \bar x\, (\mathbf{1}^\top U)$$
    """
    product = X.T @ U
    product -= np.multiply.outer(mean, U.sum(axis=0))
    return product


def recentred_variances(v: Vector, d: Vector, M: int) -> Vector:
    r"""Variances about the mean, from variances v about a point that misses it by d.

    $$s_n^2 = v_n - \frac{M}{M - 1} d_n^2$$
    """
    return np.maximum(v - M / (M - 1) * d**2, 0)
