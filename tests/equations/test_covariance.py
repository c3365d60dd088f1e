import numpy as np
from hypothesis import given

from refpca import equations as eq
from refpca.equations import beyond
from refpca.numerics import rearranged
from tests.equations.drawn import matrices


@given(matrices())
def test_matrix_of_pairs(d):
    """Each entry is the covariance of a pair of columns, as NumPy also finds it."""
    C = eq.covariance_matrix(eq.center(d.X, eq.column_means(d.X)))
    d.close(C, [[eq.pair_covariance(x, y) for x in d.X.T] for y in d.X.T])
    d.close(C, np.atleast_2d(np.cov(d.X.T)))


@given(matrices())
def test_symmetric(d):
    """C is symmetric, with the variances on its diagonal."""
    C = eq.covariance_matrix(d.Xc)
    d.close(C, C.T)
    d.close(np.diag(C), eq.variances(d.Xc))


@given(matrices())
def test_positive_semidefinite(d):
    """C is positive semi-definite."""
    assert np.linalg.eigvalsh(eq.covariance_matrix(d.Xc)).min() >= -d.tolerance() * d.lam[0]


@given(matrices())
def test_correlation(d):
    """The covariance matrix of autoscaled data is the correlation matrix."""
    R = eq.correlation_matrix(eq.covariance_matrix(d.Xc))
    d.close(R, eq.covariance_matrix(eq.autoscale(d.X)))
    d.close(R, np.atleast_2d(np.corrcoef(d.X.T)))


@given(matrices())
def test_scaled_covariance(d):
    """Scaling C is the same as scaling the data."""
    s = d.random.uniform(0.5, 2, d.N)
    d.close(rearranged.scaled_covariance(eq.covariance_matrix(d.Xc), s), eq.covariance_matrix(d.Xc / s))


@given(matrices())
def test_shifted_blocks(d):
    """Blocks about a shared point, added up and corrected, give C."""
    blocks = np.array_split(d.X, d.M // 2)
    shifted = sum(rearranged.block_share(eq.covariance_matrix(block), len(block), d.M) for block in blocks)
    d.close(eq.recentred_covariance(shifted, d.mean, d.M), eq.covariance_matrix(d.Xc))


@given(matrices())
def test_products(d):
    """Multiplying through the data equals multiplying by the covariance or Gram matrix."""
    V, U = d.random.uniform(-1, 1, (d.N, 2)), d.random.uniform(-1, 1, (d.M, 2))
    d.close(rearranged.covariance_times(d.Xc, V), eq.covariance_matrix(d.Xc) @ V, size=d.lam[0])
    d.close(rearranged.gram_times(d.Xc, U), beyond.gram_matrix(d.Xc) @ U, size=d.lam[0])


@given(matrices())
def test_smaller_product(d):
    """The smaller of the covariance and Gram matrices has the eigenvalues of C."""
    product = rearranged.smaller_product(d.Xc)
    assert len(product) == min(d.M, d.N)
    d.close(np.linalg.eigvalsh(product)[::-1][: d.rank], d.lam)
