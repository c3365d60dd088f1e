import numpy as np
import pytest
from numpy.linalg import norm

from refpca import equations as eq
from tests.equations.drawn import equal, identity, is_zero


@identity
def test_feature_vector(P, rank):
    """The feature vector holds the chosen components in the order given, and component 1 is the first column of P."""
    P_K = eq.feature_vector(P, K=[rank, 1])
    assert np.array_equal(P_K, np.column_stack([P[:, -1], P[:, 0]]))


@pytest.mark.parametrize("K", [[0], [-1], [2, 0], range(2), np.arange(2), np.zeros(1, np.uint8)])
def test_component_numbers_start_at_one(K):
    with pytest.raises(ValueError, match="start at 1"):
        eq.feature_vector(np.eye(3), K)


@identity
def test_exact(X, Xc, mean, C):
    """With all the components, reconstruction returns the data."""
    lam, P = eq.eigenpairs(C)
    T = eq.project(Xc, P)
    assert equal(eq.reconstruct(T, P, mean), X)


@identity
def test_residuals_are_what_is_missed(X, Xc, mean, T_h, P_h):
    """The reconstruction and the residuals add up to the data: X̂ + E = X."""
    X_hat = eq.reconstruct(T_h, P_h, mean)
    E = eq.residuals(Xc, T_h, P_h)
    assert equal(X_hat + E, X)


@identity
def test_error(Xc, T, P, lam, M, rank):
    """The squared error ‖E‖² is M - 1 times the sum of the eigenvalues that are left out."""
    K = range(1, rank + 1, 2)  # keep PC1, PC3, ...
    left_out = lam[1::2]  # and leave out PC2, PC4, ...
    E = eq.residuals(Xc, eq.feature_vector(T, K), eq.feature_vector(P, K))
    assert is_zero(norm(E) - np.sqrt((M - 1) * left_out.sum()))


@identity
def test_best_of_its_rank(Xc, T_h, P_h, random):
    """The first h components leave the smallest error. No other h directions Q, near them or far, do better."""
    error = norm(eq.residuals(Xc, T_h, P_h))
    for nudge in (0.001, 0.1, 10):
        Q, _ = np.linalg.qr(P_h + nudge * random.normal(size=P_h.shape))  # QR makes the columns orthonormal
        other_error = norm(Xc - Xc @ Q @ Q.T)
        assert error < other_error or is_zero(error - other_error)


@identity
def test_disjoint_sets_add(Xc, T, P, rank):
    """Before the mean is put back, the reconstructions from the odd and from the even components add up to the data."""
    odd, even = range(1, rank + 1, 2), range(2, rank + 1, 2)
    from_odd = eq.reconstruct(eq.feature_vector(T, odd), eq.feature_vector(P, odd), mean=0)
    from_even = eq.reconstruct(eq.feature_vector(T, even), eq.feature_vector(P, even), mean=0)
    assert equal(from_odd + from_even, Xc)


@identity
def test_removal(X, mean, T, P):
    """After the set R is removed, nothing lies along it, X̂ P_R = 0, and the other components are as they were."""
    P_R, P_K, T_K = P[:, :1], P[:, 1:], T[:, 1:]  # remove PC1, and keep the others
    X_hat = eq.project_out(eq.reconstruct(T_K, P_K, mean), P_R)
    assert is_zero(X_hat @ P_R)
    for p in P_K.T:
        assert is_zero(X_hat @ p - X @ p)
