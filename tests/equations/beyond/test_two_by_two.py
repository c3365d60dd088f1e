from refpca.equations import beyond
from tests.equations.drawn import equal, identity, very_sensitive_identity

TWO_VARIABLES = [(3, 2), (6, 2)]


@identity.where(shapes=TWO_VARIABLES)
def test_eigenvalues(C, lam):
    """The roots of the characteristic equation are the eigenvalues that the data was built from."""
    assert equal(beyond.eigenvalues_2x2(C), lam)


@very_sensitive_identity.where(shapes=TWO_VARIABLES)
def test_eigenvectors(C, lam, P):
    """The vector for each eigenvalue has length 1, and lies along the loading that the data was built from."""
    for a in range(2):
        p = beyond.eigenvector_2x2(C, lam[a])
        assert equal(p @ p, 1)
        assert equal(abs(p @ P[:, a]), 1)  # the cosine of the angle between the two
