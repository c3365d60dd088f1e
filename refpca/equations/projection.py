"""From variables to scores."""

from .notation import Matrix


def project(Xc: Matrix, P: Matrix) -> Matrix:
    r"""Scores: each sample's coordinates along the components: (M, N) -> (M, h).

    $$T = X_c P$$

    The Slides' "final data" is T transposed. The Lecture writes B for P transposed, and n x m for M x N.

    Source: Day, *Principal Component Analysis*, slide 9; *Principal Component Regression Analysis*, "Algorithm".

    >>> project(np.array([[3.0, 4.0]]), P=np.array([[0.6], [0.8]]))
    array([[5.]])
    """
    return Xc @ P
