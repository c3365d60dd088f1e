import numpy as np

from refpca.equations import beyond
from tests.equations.drawn import equal, identity, sensitive_identity, very_sensitive_identity


@sensitive_identity.where(tall=True)
def test_condition_number(Xc, lam):
    """The condition number from the eigenvalues is the one that NumPy finds from the data."""
    assert equal(beyond.condition_number(lam), np.linalg.cond(Xc))


@very_sensitive_identity.where(tall=True)
def test_squaring_squares_the_condition_number(Xc, lam):
    """Forming XᵀX squares the condition number: cond(XᵀX) = cond(X)²."""
    assert equal(beyond.condition_number(lam) ** 2, np.linalg.cond(Xc.T @ Xc))


@identity
def test_recentred_covariance(X, mean, C, M):
    """The products of uncentred data, less the part that comes from the mean, are the covariance matrix."""
    C_about_zero = X.T @ X / (M - 1)
    assert equal(beyond.recentred_covariance(C_about_zero, mean, M), C)
