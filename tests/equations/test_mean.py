from fractions import Fraction

from refpca import equations as eq
from tests.equations.drawn import identity, is_zero


@identity
def test_mean_is_exact(X, M):
    """The mean is the sum of each column divided by M, as exact arithmetic finds it."""
    exact = [float(sum(Fraction(x) for x in column) / M) for column in X.T]
    assert is_zero(eq.column_means(X) - exact)


@identity
def test_mean_is_linear(X, Xc):
    """The mean is linear: the mean of 2X - 3Z is twice the mean of X, less three times the mean of Z."""
    Z = abs(Xc)  # any other table of the same shape
    assert is_zero(eq.column_means(2 * X - 3 * Z) - (2 * eq.column_means(X) - 3 * eq.column_means(Z)))


@identity
def test_mean_ignores_row_order(X, random):
    """Shuffling the rows does not change the mean."""
    assert is_zero(eq.column_means(random.permutation(X)) - eq.column_means(X))
