import numpy as np
from scipy import stats
from statsmodels.tsa.stattools import acf

from refpca.equations import beyond
from tests.equations.drawn import equal, identity, very_sensitive_identity


@very_sensitive_identity.where(tall=True)
def test_t2_limits(X, T, lam, M, N):
    """A row that is just on the calibration limit is, when left out of the fit, just on the limit for new rows."""
    m = abs(T[:, 0]).argmax()  # a row that is well away from the mean
    others = np.delete(X, m, axis=0)
    x, C = X[m] - others.mean(axis=0), np.cov(others.T).reshape(N, N)
    t2_inside, t2_left_out = beyond.t_squared(T, lam)[m], x @ np.linalg.solve(C, x)

    f = t2_left_out / beyond.new_row_t2_limit(M - 1, N, f_quantile=1)  # the F quantile that puts the limit on the row
    beta = N * f / (N * f + M - 1 - N)  # the quantile of the beta distribution that has the same probability
    assert equal(beyond.calibration_t2_limit(M, beta), t2_inside)


@identity
def test_matched_chi_squared(lam):
    """The scaled chi-squared distribution has the mean and the variance that were asked for."""
    mean, variance = lam.sum(), 2 * lam @ lam
    g, k = beyond.matched_chi_squared(mean, variance)
    assert equal(stats.chi2.mean(k, scale=g), mean)
    assert equal(stats.chi2.var(k, scale=g), variance)


@identity
def test_power_sums(C, lam):
    """The traces of C, C² and C³ are the sums of the eigenvalues, of their squares and of their cubes."""
    theta_1, theta_2, theta_3 = beyond.power_sums(C)
    assert equal(theta_1, (lam**1).sum())
    assert equal(theta_2, (lam**2).sum())
    assert equal(theta_3, (lam**3).sum())


@identity
def test_jackson_mudholkar(M, unit):
    """For k equal eigenvalues λ, the limit is λ times Wilson and Hilferty's approximate quantile of a chi-squared."""
    k, lam, z = M, unit**2, stats.norm.ppf(0.95)
    theta = np.array([k * lam, k * lam**2, k * lam**3])
    wilson_hilferty = k * (1 - 2 / (9 * k) + z * np.sqrt(2 / (9 * k))) ** 3
    assert equal(beyond.jackson_mudholkar_limit(theta, z), lam * wilson_hilferty)


@identity
def test_jackson_mudholkar_when_h0_is_zero():
    """When h₀ is 0, the formula has no value of its own, and the limit is the value that it tends to."""
    theta_1, theta_2, theta_3, z = 6.0, 2.0, 1.0, 2.0
    tends_to = theta_1 * np.exp(z * np.sqrt(2 * theta_2) / theta_1 - theta_2 / theta_1**2)
    assert equal(beyond.jackson_mudholkar_limit(np.array([theta_1, theta_2, theta_3]), z), tends_to)


@identity
def test_autocorrelation(y):
    """For one centred column, the autocorrelation at each lag is the one that statsmodels finds."""
    lags = range(1, len(y))
    assert equal([1] + [beyond.autocorrelation(y[:, None], lag) for lag in lags], acf(y, nlags=len(y) - 1, fft=False))
