"""From scores back to variables."""

from collections.abc import Sequence

from .notation import Matrix, Vector


def feature_vector(P: Matrix, K: Sequence[int]) -> Matrix:
    r"""The chosen components K, numbered from 1, side by side: (N, h) -> (N, len(K)).

    $$P_K = (p_a)_{a \in K}$$

    The Slides hold it transposed, as the "row feature vector".

    Source: Day, *Principal Component Analysis*, slide 10, in words.

    >>> feature_vector(np.array([[11, 12, 13]]), [1, 3])
    array([[11, 13]])
    """
    if min(K, default=1) < 1:  # Python would take index -1 as the last column
        raise ValueError(f"K holds {min(K)}, but component numbers start at 1: PC1 is 1.")
    return P[:, [a - 1 for a in K]]


def reconstruct(T: Matrix, P: Matrix, mean: Vector | float) -> Matrix:
    r"""The data as far as these components describe it: (M, h) -> (M, N).

    $$\hat X = T_K P_K^\top + \mathbf{1}\bar x^\top$$

    K is the set of components that are kept. Slide 10 says that the scores on all the components are the original
    data. They are the data turned to new axes: multiplying by Pᵀ turns it back, and the mean must then be added.

    Source: *Principal Component Regression Analysis*, "Beyond Regression": X ≈ TB, with B for Pᵀ. The mean is ours.

    >>> reconstruct(np.array([[5.0]]), P=np.array([[0.6], [0.8]]), mean=np.array([10.0, 20.0]))
    array([[13., 24.]])
    """
    return T @ P.T + mean


def residuals(Xc: Matrix, T: Matrix, P: Matrix) -> Matrix:
    r"""What the components leave unexplained: (M, N) -> (M, N).

    $$E = X - \hat X = X_c - T P^\top$$

    Source: *Principal Component Regression Analysis*, "Beyond Regression": what X ≈ TB leaves over.
    """
    return Xc - T @ P.T


def project_out(X: Matrix, P_R: Matrix) -> Matrix:
    r"""Remove unwanted shapes from every row. They are the columns of P_R, which are perpendicular and of length 1.

    $$X (I - P_R P_R^\top) = X - (X P_R) P_R^\top$$

    For centred data, this is the same as leaving those components out of the feature vector. If X holds the mean,
    the shapes are removed from the mean too, which the Slides do not do.

    Source: Day, *Principal Component Analysis*, slide 11, in words: leave the shapes out of the feature vector.

    >>> project_out(np.array([[3.0, 4.0]]), np.array([[1.0], [0.0]]))
    array([[0., 4.]])
    """
    return residuals(X, X @ P_R, P_R)
