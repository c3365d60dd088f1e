import numpy as np
from scipy import stats

from refpca import equations as eq
from refpca.equations import beyond
from tests.equations.drawn import equal, identity


@identity
def test_unscaling(X_new, mean, s):
    """Unscaling returns scaled rows to their original units."""
    assert equal(beyond.unscale(eq.rescale(X_new, mean, s), mean, s), X_new)


@identity
def test_pareto(Xc, s):
    """After Pareto scaling, each column's variance is the standard deviation that it had before."""
    Xs = Xc / beyond.pareto_divisor(s)
    assert equal(Xs.var(axis=0, ddof=1), s)


@identity.where(least_columns=3)
def test_rows_are_independent(X, X_new):
    """Scaling across a row gives the same result whatever the other rows are."""
    among_others, alone = np.vstack([X_new, X]), X_new[:1]
    assert equal(beyond.standard_normal_variate(among_others)[:1], beyond.standard_normal_variate(alone))
    assert equal(beyond.unit_length(among_others)[:1], beyond.unit_length(alone))


@identity.where(least_columns=3)
def test_standard_normal_variate(X_new):
    """The standard normal variate gives each row variance 1, and equals SciPy's z-scores along the row."""
    Z = beyond.standard_normal_variate(X_new)
    assert equal(Z.var(axis=1, ddof=1), np.ones(len(Z)))
    assert equal(Z, stats.zscore(X_new, axis=1, ddof=1))


@identity
def test_unit_length(X_new):
    """Each row gets length 1, and keeps its direction."""
    for z, x in zip(beyond.unit_length(X_new), X_new):
        assert equal(z @ z, 1)
        assert equal(z @ x, np.sqrt(x @ x))
