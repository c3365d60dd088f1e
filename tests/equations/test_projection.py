import numpy as np
from scipy.spatial.distance import pdist as distances_between_rows

from refpca import equations as eq
from tests.equations.drawn import equal, identity


@identity
def test_scores_are_uncorrelated(Xc, C):
    """The scores are uncorrelated, and their variances are the eigenvalues: cov(T) = Λ."""
    lam, P = eq.eigenpairs(C)
    T = eq.project(Xc, P)
    assert equal(eq.covariance_matrix(T), np.diag(lam))


@identity
def test_keeps_distances(X, Xc, C):
    """With all N components, projection only turns the data, so the distances between samples stay the same."""
    lam, P = eq.eigenpairs(C)
    T = eq.project(Xc, P)
    assert equal(distances_between_rows(T), distances_between_rows(X))
