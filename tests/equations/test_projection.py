import numpy as np
from hypothesis import given
from scipy.spatial.distance import pdist

from refpca import equations as eq
from refpca.numerics import rearranged
from tests.equations.drawn import matrices


@given(matrices())
def test_scores_are_uncorrelated(d):
    """The covariance matrix of the scores is Λ."""
    lam, P = eq.eigenpairs(d.C)
    d.close(eq.covariance_matrix(eq.project(d.Xc, P)), np.diag(lam))


@given(matrices())
def test_keeps_distances(d):
    """With all the components, projection keeps distances."""
    d.close(pdist(eq.project(d.X, eq.eigenpairs(d.C)[1])), pdist(d.X))


@given(matrices())
def test_folded(d):
    """Folding the mean and scale into the loadings gives the same scores."""
    s = d.random.uniform(0.5, 2, d.N)
    d.close(rearranged.folded_projection(d.X, d.mean, d.P / s[:, None]), eq.project(eq.rescale(d.X, d.mean, s), d.P))


@given(matrices())
def test_folded_transpose(d):
    """Subtracting the mean after the product equals centring first."""
    U = d.random.normal(size=(d.M, 2))
    d.close(rearranged.folded_transpose(d.X, d.mean, U), d.Xc.T @ U, size=d.unit)
