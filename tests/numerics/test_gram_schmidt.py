import numpy as np

from refpca import equations as eq
from refpca.numerics.gram_schmidt import gram_schmidt
from tests.equations.drawn import equal, identity, is_zero


@identity
def test_it_is_project_out_for_columns(X_new, P_h):
    assert is_zero(gram_schmidt(X_new.T, P_h) - eq.project_out(X_new, P_h).T)


@identity.where(least_columns=2)
def test_a_tiny_remainder_is_still_perpendicular(P):
    """One pass would leave a cosine of about 1e-6."""
    Q = P[:, :-1]
    v = gram_schmidt(Q.sum(axis=1) + 1e-10 * P[:, -1], Q)
    basis = np.column_stack([Q, v / np.linalg.norm(v)])
    assert equal(basis.T @ basis, np.eye(P.shape[1]))
