import numpy as np

from refpca import equations as eq
from refpca.equations import beyond
from tests.equations.drawn import equal, identity


@identity
def test_pca_whitening(T_h, lam_h, h):
    """The covariance matrix of whitened scores is I."""
    Z = beyond.pca_whiten(T_h, lam_h)
    assert equal(eq.covariance_matrix(Z), np.eye(h))


@identity
def test_zca_whitening(T_h, lam_h, P_h):
    """The covariance matrix of ZCA-whitened data is PPᵀ, which is I when all N components are kept."""
    Z = beyond.zca_whiten(T_h, lam_h, P_h)
    assert equal(eq.covariance_matrix(Z), P_h @ P_h.T)


@identity
def test_unwhitening(T, lam):
    """Unwhitening undoes whitening."""
    Z = beyond.pca_whiten(T, lam)
    assert equal(beyond.unwhiten(Z, lam), T)
