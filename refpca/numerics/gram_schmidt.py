"""Making vectors orthogonal to those that were found before."""

from ..equations.notation import Matrix


def gram_schmidt(V: Matrix, Q: Matrix) -> Matrix:
    """V less its part along the orthonormal columns of Q. A second pass takes out what rounding left of that part."""
    V = V - Q @ (Q.T @ V)
    return V - Q @ (Q.T @ V)
