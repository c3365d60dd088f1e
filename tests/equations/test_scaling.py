import numpy as np
from hypothesis import given
from scipy.signal import savgol_filter

from refpca import equations as eq
from refpca.equations import beyond
from tests.equations.drawn import matrices


@given(matrices())
def test_unit_variance(d):
    """Autoscaled columns have mean 0 and variance 1."""
    d.close(eq.autoscale(d.X).var(axis=0, ddof=1), np.ones(d.N))
    d.close(eq.autoscale(d.X).mean(axis=0), np.zeros(d.N), size=1)


@given(matrices())
def test_free_of_units(d):
    """Autoscaling is free of each column's units."""
    d.close(eq.autoscale(d.X * d.random.uniform(1e-3, 1e3, d.N)), eq.autoscale(d.X))


@given(matrices())
def test_invertible(d):
    """Scaling new rows by the calibration mean and s, and then unscaling, returns them."""
    s = eq.standard_deviations(d.Xc)
    d.close(eq.rescale(d.X, d.mean, s), eq.autoscale(d.X))
    d.close(beyond.unscale(eq.rescale(d.new, d.mean, s), d.mean, s), d.new, size=np.abs(d.new).max() + d.unit)


@given(matrices())
def test_range_bounds(d):
    """Range scaling reaches 0 and 1 in every column, and does not pass them."""
    scaled = eq.rescale(d.X, *eq.range_scaling(d.X))
    assert (scaled.min(axis=0) == 0).all()
    assert (scaled.max(axis=0) == 1).all()


@given(matrices())
def test_matrix_bounds(d):
    """Matrix scaling reaches 0 and 1 in the whole matrix, and keeps the columns' relative spread."""
    scaled = eq.rescale(d.X, *eq.matrix_scaling(d.X))
    assert (scaled.min(), scaled.max()) == (0, 1)
    d.close(np.ptp(scaled, axis=0), np.ptp(d.X, axis=0) / np.ptp(d.X))


@given(matrices())
def test_tsne_bounds(d):
    """The tsne scaling reaches -1 or 1, and passes neither."""
    for Xc in (d.Xc, -d.Xc):
        assert np.abs(Xc / eq.tsne_divisor(Xc)).max() == 1


@given(matrices(least_columns=3))
def test_rows_are_independent(d):
    """A row's result depends on no other row."""
    for scaling in (beyond.standard_normal_variate, eq.unit_length):
        d.close(scaling(np.vstack([d.new, d.X]))[:1], scaling(d.new[:1]))


@given(matrices(least_columns=3))
def test_row_scalings(d):
    """After standard normal variate a row has mean 0 and variance 1; after unit length, length 1."""
    d.close(
        beyond.standard_normal_variate(d.new).mean(axis=1),
        np.zeros(3),
        size=np.abs(d.new).max() / d.new.std(axis=1).min(),
    )
    d.close(beyond.standard_normal_variate(d.new).var(axis=1, ddof=1), np.ones(3))
    d.close((eq.unit_length(d.new) ** 2).sum(axis=1), np.ones(3))


@given(matrices(least_columns=5))
def test_savitzky_golay(d):
    """Savitzky-Golay smoothing and derivatives equal SciPy's, ends included."""
    for order, derivative in [(0, 0), (2, 0), (2, 1), (3, 2)]:
        got = beyond.moving_filter(d.X, beyond.savitzky_golay_weights(5, order, derivative))
        d.close(got, savgol_filter(d.X, 5, order, derivative), size=d.unit)


@given(matrices(least_columns=5))
def test_transposed_filter(d):
    """Filtering the rows, then weighting, is weighting by the filter's transpose."""
    H, w = d.random.normal(size=(5, 5)), d.random.normal(size=d.N)
    d.close(d.X @ beyond.transposed_filter(w, H), beyond.moving_filter(d.X, H) @ w, size=5 * d.unit)
