import numpy as np
from hypothesis import given

from refpca import equations as eq
from tests.equations.drawn import matrices


@given(matrices())
def test_exact(d):
    """With all the components, reconstruction returns the data."""
    P = eq.eigenpairs(d.C)[1]
    d.close(eq.reconstruct(eq.project(d.Xc, P), P, d.mean), d.X)


@given(matrices())
def test_error(d):
    """‖E‖² is M - 1 times the sum of the eigenvalues left out."""
    K = list(range(1, d.rank + 1, 2))
    E = eq.residuals(d.Xc, eq.feature_vector(d.T, K), eq.feature_vector(d.P, K))
    d.close((E**2).sum(), (d.M - 1) * d.lam[1::2].sum(), size=d.unit**2)


@given(matrices())
def test_best_of_its_rank(d):
    """No matrix of rank h is nearer to the centred data."""
    error = np.linalg.norm(eq.residuals(d.Xc, d.T[:, : d.h], d.P[:, : d.h]))
    for nudge in (1e-3, 1e-1, 10):
        Q = np.linalg.qr(d.P[:, : d.h] + nudge * d.random.normal(size=(d.N, d.h)))[0]
        assert error <= np.linalg.norm(d.Xc - d.Xc @ Q @ Q.T) + d.tolerance() * d.unit


@given(matrices())
def test_disjoint_sets_add(d):
    """Disjoint sets of components add, before the mean is restored."""
    sets = [range(1, d.rank + 1, 2), range(2, d.rank + 1, 2)]
    parts = [eq.reconstruct(eq.feature_vector(d.T, K), eq.feature_vector(d.P, K), 0.0) for K in sets]
    d.close(parts[0] + parts[1], d.Xc)


@given(matrices())
def test_removal(d):
    """After removing the set R, X̂ P_R = 0, and the other scores are as they were."""
    X_hat = eq.project_out(eq.reconstruct(d.T[:, 1:], d.P[:, 1:], d.mean), d.P[:, :1])
    d.close(X_hat @ d.P, d.X @ d.P * (np.arange(d.rank) > 0), size=d.unit)


@given(matrices())
def test_stored_numbers(d):
    """The count is that of the numbers that a reconstruction needs."""
    assert eq.stored_numbers(d.M, d.N, d.rank) == d.T.size + d.P.size + d.mean.size
