import numpy as np

from refpca import equations as eq
from tests.equations.drawn import equal, identity, is_zero


@identity
def test_centred_columns_sum_to_zero(X):
    """Each centred column sums to 0."""
    Xc = eq.center(X, eq.column_means(X))
    assert is_zero(Xc.sum(axis=0))


@identity
def test_centring_is_idempotent(X):
    """Centring a second time changes nothing."""
    Xc = eq.center(X, eq.column_means(X))
    assert equal(eq.center(Xc, eq.column_means(Xc)), Xc)


@identity
def test_three_forms_of_centring(X_new, mean):
    """Centring new rows on the calibration mean gives the same numbers cell by cell, column by column, or at once."""
    M, N = X_new.shape
    ones = np.ones(M)
    by_cell = [[X_new[m, n] - mean[n] for n in range(N)] for m in range(M)]
    by_column = np.column_stack([X_new[:, n] - ones * mean[n] for n in range(N)])
    at_once = X_new - np.outer(ones, mean)
    for form in (by_cell, by_column, at_once):
        assert np.array_equal(eq.center(X_new, mean), form)
