from unittest import mock

import numpy as np
import pytest
from numpy.testing import assert_allclose

from refpca import PCA
from refpca.equations import beyond
from refpca.numerics.centred import Centred
from refpca.numerics.svd import triangular_factor
from tests.common import correlated, exact_eigenvalues, with_spectrum
from tests.equations.drawn import equal, sensitive_identity


def spy_on(name):
    return mock.patch.object(np.linalg, name, wraps=getattr(np.linalg, name))


@sensitive_identity.where(shapes=[(3, 1), (9, 4), (14, 7), (9000, 8)], cond_up_to=1e10, examples=15)
def test_the_triangle_has_the_cross_products_and_the_components_of_the_data(X, Xc, mean, lam, M, N):
    for data in (Xc, Centred(X, mean, np.ones(N), near_zero=True)):
        R = triangular_factor(data)
        assert np.array_equal(R, np.triu(R))
        assert_allclose(R.T @ R, Xc.T @ Xc, rtol=0, atol=1e-13 * (M - 1) * lam[0])
        assert equal(beyond.svd_eigenpairs(R, M)[0] / lam, np.ones(N))


@pytest.mark.parametrize(("smallest", "rounds"), [(0.1, 1), (1e-6, 2)])
def test_choleskys_route_takes_a_second_round_to_keep_the_small_components(smallest, rounds):
    sigma = np.geomspace(1, smallest, 8)
    Xc = with_spectrum(9000, 8, sigma)[0]
    with spy_on("cholesky") as cholesky, spy_on("qr") as householder:
        R = triangular_factor(Xc)
    assert (cholesky.call_count, householder.call_count) == (rounds, 0)
    assert_allclose(np.linalg.svd(R, compute_uv=False) / np.sqrt(len(Xc) - 1), sigma, rtol=0, atol=2e-14)


def test_householders_route_takes_data_of_any_rank_a_block_at_a_time():
    sigma = np.geomspace(1, 1e-11, 8)
    Xc = np.column_stack([with_spectrum(9000, 8, sigma)[0], np.zeros(9000)])
    with spy_on("qr") as householder:
        R = triangular_factor(Xc)
    assert householder.call_count > 1
    assert_allclose(np.linalg.svd(R, compute_uv=False) / np.sqrt(len(Xc) - 1), [*sigma, 0], rtol=0, atol=2e-14)


@pytest.mark.parametrize("seed", range(5))
def test_columns_of_very_different_sizes_keep_their_digits_in_any_order(seed):
    """The SVD takes the largest column first. In the order given, the small eigenvalues would lose digits."""
    X = correlated(30, 6, seed) * 10.0 ** np.array([-3, -2, 0, 3, -1, 3.5])
    exact = exact_eigenvalues(X)
    for order in (np.arange(6), np.argsort(X.std(axis=0)), np.random.default_rng(seed).permutation(6)):
        pca = PCA(solver="svd").fit(X[:, order])
        assert_allclose(pca.eigenvalues_, exact, rtol=1e-13)
        assert_allclose(np.corrcoef(pca.scores(X[:, order]).T), np.eye(6), atol=1e-13)
