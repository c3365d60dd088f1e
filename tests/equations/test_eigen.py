import numpy as np

from refpca import equations as eq
from tests.equations.drawn import at_most, equal, equal_but_for_signs, identity, very_sensitive_identity


@identity
def test_orthonormal(C, N):
    """The eigenvectors have length 1 and are perpendicular, PᵀP = I, and the largest eigenvalue comes first."""
    lam, P = eq.eigenpairs(C)
    assert equal(P.T @ P, np.eye(N))
    assert list(lam) == sorted(lam, reverse=True)


@identity
def test_definition(C):
    """Multiplying an eigenvector by C only stretches it, Cp = λp. For all of them at once, CP = PΛ."""
    lam, P = eq.eigenpairs(C)
    assert equal(C @ P, P @ np.diag(lam))


@identity
def test_rebuilds_covariance(C):
    """The eigenvalues and eigenvectors rebuild the covariance matrix: PΛPᵀ = C."""
    lam, P = eq.eigenpairs(C)
    assert equal(P @ np.diag(lam) @ P.T, C)


@identity
def test_trace(C):
    """The eigenvalues sum to the trace of C, which is the total variance. So their shares sum to 1."""
    lam, P = eq.eigenpairs(C)
    assert equal(lam.sum(), np.trace(C))
    assert equal(eq.variance_shares(lam, total=np.trace(C)).sum(), 1)


@identity
def test_first_is_largest(C, N, random):
    """The variance pᵀCp along a unit direction p is λ₁ for PC1, and no direction, near or far, has more."""
    lam, P = eq.eigenpairs(C)
    pc1 = P[:, 0]
    assert equal(pc1 @ C @ pc1, lam[0])
    for nudge in [0.01, 1, 100] * 3:
        p = pc1 + nudge * random.normal(size=N)
        p = p / np.linalg.norm(p)
        assert at_most(p @ C @ p, lam[0])


@very_sensitive_identity
def test_finds_the_known_components(Xc, lam, P, rank):
    """The eigenvalues and eigenvectors of C are those that the data was built from, the smallest included."""
    lam_found, P_found = eq.eigenpairs(eq.covariance_matrix(Xc))
    for a in range(rank):
        assert equal(lam_found[a], lam[a])
    assert equal_but_for_signs(P_found[:, :rank], P)
