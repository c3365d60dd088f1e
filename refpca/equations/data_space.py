"""PCR seen from the samples: a prediction is a weighted sum of the training responses."""

from .notation import Matrix, Vector


def similarity_layer(T: Matrix, lam: Vector) -> Matrix:
    r"""The weights that turn a sample's scores into its similarity to each training sample: -> (h, M).

    $$A = \frac{\Lambda^{-1} T^\top}{M - 1}$$

    The Lecture draws this as the second layer of a network, whose weights are the training scores. Dividing by the
    eigenvalues is its "Mahalanobis scaling in data space". In its drawing, M counts variables and H components.

    Source: *Principal Component Regression Analysis*, "PCA in Data Space", in words.
    """
    M = len(T)
    return (T / lam).T / (M - 1)


def similarities(T_new: Matrix, A: Matrix) -> Matrix:
    r"""Similarity of each new sample to each training sample: -> (M_new, M).

    $$S = T_{\text{new}} A = \frac{T_{\text{new}} \Lambda^{-1} T^\top}{M - 1}$$

    Source: *Principal Component Regression Analysis*, "PCA in Data Space", in words.
    """
    return T_new @ A


def sample_weights(S: Matrix) -> Matrix:
    r"""How much each training response counts in each prediction. Every row sums to 1.

    $$\hat y = \bar y + S y = \left(\tfrac{1}{M} + S\right) y$$

    The Lecture weighs the training responses by S alone, which is right when their mean is 0. Adding 1 / M to each
    weight adds the mean of y.

    Source: *Principal Component Regression Analysis*, "PCA in Data Space", in words; the 1 / M is ours.
    """
    M = S.shape[1]
    return 1 / M + S
