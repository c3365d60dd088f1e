from refpca import equations as eq
from tests.equations.drawn import equal, is_zero, sensitive_identity, very_sensitive_identity


@sensitive_identity
def test_penrose(Xc, T, P):
    """At any rank, X⁺ meets Penrose's four conditions: XX⁺X = X, X⁺XX⁺ = X⁺, and XX⁺ and X⁺X are symmetric."""
    X, X_plus = Xc, eq.pseudo_inverse(T, P)
    assert equal(X @ X_plus @ X, X)
    assert equal(X_plus @ X @ X_plus, X_plus)
    assert equal((X @ X_plus).T, X @ X_plus)
    assert equal((X_plus @ X).T, X_plus @ X)


@very_sensitive_identity.where(tall=True)
def test_normal_equations(Xc, y, T, P):
    """When the columns are independent, the normal equations give w = X⁺y."""
    assert equal(eq.normal_equations(Xc, y), eq.pseudo_inverse(T, P) @ y)


@sensitive_identity.where(tall=True)
def test_residual_is_perpendicular(Xc, y):
    """The residual of least squares is perpendicular to every column: Xᵀ(y - Xw) = 0."""
    w = eq.normal_equations(Xc, y)
    assert is_zero(Xc.T @ (y - Xc @ w))
