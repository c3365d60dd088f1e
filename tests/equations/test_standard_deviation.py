from fractions import Fraction

import numpy as np

from refpca import equations as eq
from tests.equations.drawn import equal, identity


@identity
def test_variance_is_exact(Xc, M):
    """The variance is the sum of squares divided by M - 1, as exact arithmetic finds it, and s is its square root."""
    exact = [float(sum(Fraction(x) ** 2 for x in column) / (M - 1)) for column in Xc.T]
    assert equal(eq.variances(Xc), exact)
    assert equal(eq.standard_deviations(Xc), np.sqrt(exact))


@identity
def test_deviation_follows_units(X, Xc, unit):
    """A change of units multiplies the standard deviation, and a shift leaves it alone: s(aX + b) = |a| s(X)."""
    a, b = -2.5, unit
    Z = a * X + b
    Zc = eq.center(Z, eq.column_means(Z))
    assert equal(eq.standard_deviations(Zc), abs(a) * eq.standard_deviations(Xc))
