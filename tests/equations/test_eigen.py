import numpy as np
from hypothesis import given

from refpca import equations as eq
from refpca.equations import beyond
from refpca.numerics import rearranged
from tests.equations.drawn import matrices


@given(matrices())
def test_orthonormal(d):
    """PᵀP = I, and the eigenvalues descend."""
    lam, P = eq.eigenpairs(d.C)
    d.close(P.T @ P, np.eye(d.N))
    assert (np.diff(lam) <= 0).all()


@given(matrices())
def test_rebuilds_covariance(d):
    """PΛPᵀ = C."""
    lam, P = eq.eigenpairs(d.C)
    d.close(P @ np.diag(lam) @ P.T, d.C)


@given(matrices())
def test_trace(d):
    """The eigenvalues sum to the trace of C, so their shares sum to 1."""
    d.close(eq.variance_shares(eq.eigenpairs(d.C)[0], np.trace(d.C)).sum(), 1.0)


@given(matrices())
def test_first_is_largest(d):
    """No direction has more variance than PC1."""
    lam, P = eq.eigenpairs(d.C)
    d.close(eq.variance_along(d.C, P[:, 0]), lam[0])
    for p in eq.unit_length(np.vstack([d.new, P[:, 0] + 0.01 * d.random.normal(size=(5, d.N))])):
        assert eq.variance_along(d.C, p) <= lam[0] * (1 + d.tolerance())


@given(matrices())
def test_covariance_form(d):
    """The eigenpairs of C are those that the data was built from."""
    lam, P = eq.eigenpairs(eq.covariance_matrix(d.Xc))
    d.close(lam[: d.rank] / d.lam, np.ones(d.rank), power=2)
    d.same_directions(P[:, : d.rank], d.P, power=2)


@given(matrices())
def test_gram_form(d):
    """The Gram form gives the same eigenpairs."""
    lam, U = eq.eigenpairs(beyond.gram_matrix(d.Xc))
    d.close(lam[: d.rank] / d.lam, np.ones(d.rank), power=2)
    d.same_directions(beyond.gram_loadings(d.Xc, U[:, : d.rank], lam[: d.rank]), d.P, power=2)


@given(matrices(worst=1e8))
def test_svd_form(d):
    """The SVD form gives the same eigenpairs, also from a triangular factor, and loses half as many digits."""
    R = np.empty((0, d.N))
    for block in np.array_split(d.Xc, 3):
        R = rearranged.triangular_factor(R, block)
    for A in (d.Xc, R):
        lam, P = beyond.svd_eigenpairs(A, d.M)
        d.close(lam[: d.rank] / d.lam, np.ones(d.rank), power=1)
        d.same_directions(P[:, : d.rank], d.P, power=1)


@given(matrices())
def test_signs(d):
    """p and -p get the same conventional sign, and the largest entry becomes positive."""
    P = d.P * eq.conventional_signs(d.P)
    assert (-d.P * eq.conventional_signs(-d.P) == P).all()
    assert (P.max(axis=0) >= (1 - 1e-5) * np.abs(P).max(axis=0)).all()
