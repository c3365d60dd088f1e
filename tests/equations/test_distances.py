import numpy as np
from hypothesis import given
from scipy import stats
from scipy.spatial.distance import cdist

from refpca import equations as eq
from refpca.equations import beyond
from tests.equations.drawn import matrices


@given(matrices())
def test_whitening(d):
    """Whitened data has covariance I for PCA, and PPᵀ for ZCA."""
    T, lam, P = d.T[:, : d.h], d.lam[: d.h], d.P[:, : d.h]
    d.close(eq.covariance_matrix(eq.pca_whiten(T, lam)), np.eye(d.h))
    d.close(eq.covariance_matrix(eq.zca_whiten(T, lam, P)), P @ P.T)


@given(matrices())
def test_unwhitening(d):
    """Unwhitening undoes whitening."""
    d.close(eq.unwhiten(eq.pca_whiten(d.T, d.lam), d.lam), d.T)


@given(matrices())
def test_mean_t_squared(d):
    """The mean T² of the calibration rows is h(M - 1)/M."""
    d.close(eq.t_squared(d.T[:, : d.h], d.lam[: d.h]).mean(), d.h * (d.M - 1) / d.M)


@given(matrices())
def test_contributions_sum(d):
    """The contributions sum to T² and to Q, and Q is what the scores leave of the squared length."""
    lam, P = d.lam[: d.h], d.P[:, : d.h]
    T, length = d.new @ P, (d.new**2).sum(axis=1)
    E = eq.residuals(d.new, T, P)
    d.close(
        beyond.t_squared_contributions(d.new, T, lam, P).sum(axis=1), eq.t_squared(T, lam), size=length.max() / lam[-1]
    )
    d.close(beyond.q_contributions(E).sum(axis=1), eq.q_statistic(E))
    d.close(eq.q_statistic(E), length - (T**2).sum(axis=1), size=length.max())


@given(matrices())
def test_distances_give_scores(d):
    """The eigenvectors of the Gram matrix from distances give the PCA scores of the points."""
    D = cdist(d.X, d.X)
    lam, U = eq.eigenpairs(eq.gram_from_distances(D, (D**2).mean(axis=0)))
    d.same_directions(U[:, : d.rank] * np.sqrt(lam[: d.rank]), d.T, power=2)


@given(matrices(tall=True))
def test_t2_limits(d):
    """A row is past the calibration limit just when, left out, it is past the limit for new rows."""
    M, h = d.M, d.N
    inside, x = eq.t_squared(d.T, d.lam)[0], d.X[0] - d.X[1:].mean(axis=0)
    outside = x @ np.linalg.solve(np.atleast_2d(np.cov(d.X[1:].T)), x)
    by_beta = stats.beta.cdf(inside / beyond.calibration_t2_limit(M, 1.0), h / 2, (M - h - 1) / 2)
    by_f = stats.f.cdf(outside / beyond.new_row_t2_limit(M - 1, h, 1.0), h, M - 1 - h)
    assert abs(by_beta - by_f) <= np.sqrt(d.tolerance(2))  # with one degree of freedom, the cdf is a square root


@given(matrices())
def test_matched_chi_squared(d):
    """The scaled chi-squared has the given mean and variance."""
    g, dof = beyond.matched_chi_squared(d.lam.sum(), 2 * d.lam @ d.lam)
    d.close(stats.chi2(dof, scale=g).mean(), d.lam.sum())
    d.close(stats.chi2(dof, scale=g).var(), 2 * d.lam @ d.lam)


@given(matrices())
def test_jackson_mudholkar(d):
    """For k equal eigenvalues, the limit is Wilson and Hilferty's quantile of a chi-squared."""
    k, lam, z = d.M, d.lam[0], 1.645
    limit = beyond.jackson_mudholkar_limit(k * lam ** np.arange(1, 4), z)
    d.close(limit, lam * k * (1 - 2 / (9 * k) + z * np.sqrt(2 / (9 * k))) ** 3)


@given(matrices())
def test_power_sums(d):
    """The traces of the powers of C are the sums of the powers of its eigenvalues."""
    d.close(beyond.power_sums(d.C) / [(d.lam**i).sum() for i in (1, 2, 3)], np.ones(3))
