import numpy as np

from refpca import equations as eq
from tests.equations.drawn import at_most, equal, identity


@identity
def test_matrix_of_pairs(X, Xc, N):
    """Each entry of C is the covariance of a pair of columns, and NumPy finds the same matrix."""
    C = eq.covariance_matrix(Xc)
    assert equal(C, [[eq.pair_covariance(x, y) for x in X.T] for y in X.T])
    assert equal(C, np.cov(X.T).reshape(N, N))


@identity
def test_symmetric(Xc):
    """C is symmetric, with the variances on its diagonal."""
    C = eq.covariance_matrix(Xc)
    assert equal(C, C.T)
    assert equal(np.diag(C), eq.variances(Xc))


@identity
def test_positive_semidefinite(Xc):
    """C is positive semi-definite: none of its eigenvalues is negative."""
    lam = np.linalg.eigvalsh(eq.covariance_matrix(Xc))
    assert at_most(0, lam)


@identity
def test_correlation(X, Xc, N):
    """The correlation matrix is the covariance matrix of the autoscaled data, and NumPy finds the same matrix."""
    R = eq.correlation_matrix(eq.covariance_matrix(Xc))
    assert equal(R, eq.covariance_matrix(eq.autoscale(X)))
    assert equal(R, np.corrcoef(X.T).reshape(N, N))
