import numpy as np
from hypothesis import given
from scipy import special, stats
from sklearn import metrics
from sklearn.covariance import shrunk_covariance
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from refpca import equations as eq
from refpca.equations import beyond
from tests.equations.drawn import matrices


@given(matrices())
def test_rmse_and_r_squared(d):
    """RMSE and R² equal scikit-learn's."""
    guess = d.X + d.random.normal(size=d.X.shape) * d.X.std(axis=0)
    d.close(eq.rmse(d.X, guess), metrics.root_mean_squared_error(d.X, guess, multioutput="raw_values"))
    d.close(1 - beyond.r_squared(d.X, guess), 1 - metrics.r2_score(d.X, guess, multioutput="raw_values"), size=10)


@given(matrices(least_columns=3))
def test_left_out(d):
    """The shortcut equals fitting the scores again without each cell."""
    P, x = d.P[:, :1], d.new[0]
    leverage = (P**2).sum(axis=1)
    want = [x[n] - P[n] @ np.linalg.lstsq(np.delete(P, n, 0), np.delete(x, n), rcond=None)[0] for n in range(d.N)]
    d.close(eq.left_out_residuals(x - P @ (P.T @ x), leverage), want, size=np.abs(x).max() / (1 - leverage.max()) ** 2)


@given(matrices())
def test_broken_stick(d):
    """The shares are the mean lengths of the sorted pieces of sticks broken at random."""
    pieces = np.sort(d.random.dirichlet(np.ones(d.N), 10_000), axis=1)[:, ::-1]
    assert np.abs(eq.broken_stick(d.N) - pieces.mean(axis=0)).max() < 5 * 0.15 / np.sqrt(10_000)


@given(matrices(tall=True, worst=30))
def test_discriminant(d):
    """The probabilities are those of Bayes' rule for normal classes with one covariance."""
    means, priors = d.X[:3], np.array([0.2, 0.3, 0.5])
    W, bias = beyond.discriminant(means, d.C, priors)
    log_odds = np.log(priors) + np.transpose([stats.multivariate_normal(mean, d.C).logpdf(d.X) for mean in means])
    d.close(beyond.class_probabilities(d.X @ W + bias), special.softmax(log_odds, axis=1), power=4)


@given(matrices())
def test_q_squared(d):
    """Q² is R² of the held-out predictions."""
    y, guess = d.X[:, 0], d.X[:, 0] + d.random.normal(size=len(d.X)) * d.X[:, 0].std()
    d.close(1 - beyond.q_squared(eq.rmse(y, guess), y.std()), 1 - metrics.r2_score(y, guess), size=10)


def test_pooling():
    """Pooled folds give the error over all their rows, and equal folds the usual standard error of a mean."""
    errors = np.random.default_rng(0).normal(size=12)
    uneven, even = np.split(errors, [2, 7]), errors.reshape(4, 3)
    found = beyond.pooled_rmse(np.array([np.sqrt(np.mean(fold**2)) for fold in uneven]), np.array([2, 5, 5]))
    np.testing.assert_allclose(found[0], np.sqrt(np.mean(errors**2)))
    found = beyond.pooled_mean(even.mean(axis=1), np.full(4, 3))
    np.testing.assert_allclose(found, [errors.mean(), stats.sem(even.mean(axis=1))])


def test_observed_directions():
    """The first a directions fit the observed cells as a ridge regression on the first a loadings does."""
    random = np.random.default_rng(0)
    P, x, ridge = np.linalg.qr(random.normal(size=(7, 3)))[0], random.normal(size=7), random.random(3)
    seen = np.arange(7) % 3 > 0
    U = beyond.observed_directions(P, seen[None], ridge[None])[0]
    for a in (1, 2, 3):
        t = np.linalg.solve(P[seen, :a].T @ P[seen, :a] + np.diag(ridge[:a]), P[seen, :a].T @ x[seen])
        np.testing.assert_allclose((U[:, :a] @ U[:, :a].T @ x)[seen], P[seen, :a] @ t)


def test_class_means_and_scatter():
    """The means and the pooled covariance are those of scikit-learn's discriminant analysis."""
    Z, y = np.random.default_rng(0).normal(size=(20, 3)), np.arange(20) % 3
    peer, Y = LinearDiscriminantAnalysis(store_covariance=True).fit(Z, y), np.eye(3)[y]
    np.testing.assert_allclose(beyond.class_means(Z, Y), peer.means_)
    np.testing.assert_allclose(beyond.within_covariance(Z, Y, peer.means_), peer.covariance_)


def test_shrunk_means():
    """Without noise the held-out means are kept. With much noise, the multiple of the fit's nearest to them is."""
    fitted, counts = np.array([[-2.0, 0], [2, 0]]), np.array([5, 5])
    held_out = np.array([[-1, 0.3], [1, -0.3]])
    np.testing.assert_allclose(beyond.shrunk_means(held_out, fitted, counts, 0), held_out)
    np.testing.assert_allclose(beyond.shrunk_means(held_out, fitted, counts, 9), fitted / 2)


def test_shrunk_covariance():
    """The result is scikit-learn's shrunk covariance with the weight (n / ν)²."""
    C = np.cov(np.random.default_rng(0).normal(size=(3, 7)))
    np.testing.assert_allclose(beyond.shrunk_covariance(C, 6), shrunk_covariance(C, 0.25))


def test_relative_variance_error():
    """It is the scatter of the variances of many samples, over the true variance."""
    T = np.random.default_rng(0).laplace(size=(400, 2000))
    found = beyond.relative_variance_error(T - T.mean(axis=0))
    np.testing.assert_allclose(np.sqrt(np.mean(found**2)), T.var(axis=0).std() / 2, rtol=0.06)


def test_eigenvalue_ends():
    """If held-out rows agree with the fit, and all errors are equal, the ends mirror the resamples."""
    lam, error = np.array([6.0]), np.array([0.3])
    factors = beyond.studentised_factors(np.array([[3.0], [18.0]]), lam, np.tile(error, (2, 1)), error)
    np.testing.assert_allclose(beyond.eigenvalue_ends(lam, lam, factors).ravel(), [3, 2, 12, 18])
