import numpy as np

from refpca import equations as eq
from tests.equations.drawn import equal, identity


@identity
def test_unit_variance(X, N):
    """Each autoscaled column has variance 1 and mean 0, so adding 1 to it makes its mean 1."""
    Xs = eq.autoscale(X)
    assert equal(Xs.var(axis=0, ddof=1), np.ones(N))
    assert equal((Xs + 1).mean(axis=0), np.ones(N))


@identity
def test_free_of_units(X, N, random):
    """Autoscaling gives the same numbers whatever the unit of each column is."""
    new_units = random.uniform(0.001, 1000, N)
    assert equal(eq.autoscale(X * new_units), eq.autoscale(X))


@identity
def test_rescaling_the_calibration_rows(X, mean, s):
    """Rescaling the calibration rows by their own mean and standard deviation is autoscaling."""
    assert equal(eq.rescale(X, mean, s), eq.autoscale(X))


@identity
def test_new_rows_use_the_calibration(X_new, mean, s):
    """New rows are scaled by the calibration mean and standard deviation, and multiplying back undoes the division."""
    Xs_new = eq.rescale(X_new, mean, s)
    assert equal(Xs_new @ np.diag(s), X_new - mean)


@identity
def test_range_bounds(X):
    """After range scaling, every column runs from exactly 0 to exactly 1."""
    origin, divisor = eq.range_scaling(X)
    Xs = eq.rescale(X, origin, divisor)
    assert all(Xs.min(axis=0) == 0)
    assert all(Xs.max(axis=0) == 1)


@identity
def test_matrix_bounds(X):
    """After matrix scaling, the whole table runs from 0 to 1, and each column keeps its share of that range."""
    origin, divisor = eq.matrix_scaling(X)
    Xs = eq.rescale(X, origin, divisor)
    assert Xs.min() == 0
    assert Xs.max() == 1
    assert equal(Xs.max(axis=0) - Xs.min(axis=0), (X.max(axis=0) - X.min(axis=0)) / (X.max() - X.min()))


@identity
def test_tsne_bounds(Xc):
    """After the tsne scaling, the value that is farthest from 0 is exactly -1 or 1."""
    for centred in (Xc, -Xc):
        assert abs(centred / eq.tsne_divisor(centred)).max() == 1
