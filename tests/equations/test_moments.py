from fractions import Fraction

import numpy as np
from hypothesis import given

from refpca import equations as eq
from refpca.equations import beyond
from refpca.numerics import rearranged
from tests.equations.drawn import matrices


@given(matrices())
def test_mean_is_exact(d):
    """The mean equals the sum of each column over M, in exact arithmetic."""
    exact = [float(sum(map(Fraction, column)) / d.M) for column in d.X.T]
    d.close(eq.column_means(d.X), exact, size=d.unit)


@given(matrices())
def test_mean_is_linear(d):
    """The mean is linear."""
    other = d.unit * d.random.normal(size=d.X.shape)
    d.close(eq.column_means(2 * d.X - 3 * other), 2 * eq.column_means(d.X) - 3 * eq.column_means(other), size=d.unit)


@given(matrices())
def test_mean_ignores_row_order(d):
    """The mean ignores the order of the rows."""
    d.close(eq.column_means(d.random.permutation(d.X)), eq.column_means(d.X), size=d.unit)


@given(matrices())
def test_centred_columns_sum_to_zero(d):
    """Centred columns sum to 0."""
    d.close(eq.center(d.X, eq.column_means(d.X)).sum(axis=0), np.zeros(d.N), size=d.unit)


@given(matrices())
def test_centring_is_idempotent(d):
    """Centring twice is centring once."""
    once = eq.center(d.X, eq.column_means(d.X))
    d.close(eq.center(once, eq.column_means(once)), once)


@given(matrices())
def test_three_forms_of_centring(d):
    """The element, column and matrix forms agree, and new rows use the calibration mean."""
    ones, got = np.ones(3), eq.center(d.new, d.mean)
    assert got.tolist() == [[d.new[m, n] - d.mean[n] for n in range(d.N)] for m in range(3)]
    assert (got == np.column_stack([d.new[:, n] - ones * d.mean[n] for n in range(d.N)])).all()
    assert (got == d.new - np.outer(ones, d.mean)).all()


@given(matrices())
def test_variance_is_exact(d):
    """Variances and standard deviations equal those of exact arithmetic, with the divisor M - 1."""
    exact = [float(sum(Fraction(x) ** 2 for x in column) / (d.M - 1)) for column in d.Xc.T]
    d.close(eq.variances(d.Xc), exact)
    d.close(eq.standard_deviations(d.Xc), np.sqrt(exact))


@given(matrices())
def test_deviation_follows_units(d):
    """s(aX + b) = |a| s(X)."""
    moved = -2.5 * d.X + d.unit
    d.close(eq.standard_deviations(eq.center(moved, eq.column_means(moved))), 2.5 * eq.standard_deviations(d.Xc))


@given(matrices())
def test_recentred_variances(d):
    """Variances about a nearby point, corrected, are those about the mean."""
    d.close(rearranged.recentred_variances(eq.variances(d.X), d.mean, d.M), eq.variances(d.Xc))


@given(matrices())
def test_observed_deviations(d):
    """Filling with the mean and correcting gives the standard deviation of the observed cells."""
    padded = np.vstack([d.Xc, np.zeros((4, d.N))])
    got = beyond.observed_standard_deviations(eq.standard_deviations(padded), np.full(d.N, d.M), d.M + 4)
    d.close(got, d.X.std(axis=0, ddof=1))
