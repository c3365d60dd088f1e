import numpy as np
from scipy import stats
from sklearn import metrics

from refpca.equations import beyond
from tests.equations.drawn import equal, identity, is_zero, least_squares


@identity
def test_rmse(X, s, random):
    """The RMSE of each response equals scikit-learn's."""
    Y, Y_hat = X, X + s * random.normal(size=X.shape)
    assert equal(beyond.rmse(Y, Y_hat), metrics.root_mean_squared_error(Y, Y_hat, multioutput="raw_values"))


@identity
def test_r_squared(X, s, random):
    """The share of each response that is not predicted, 1 - R², equals scikit-learn's."""
    Y, Y_hat = X, X + s * random.choice([-1, 1], X.shape) * random.uniform(0.5, 2, X.shape)
    assert equal(1 - beyond.r_squared(Y, Y_hat), 1 - metrics.r2_score(Y, Y_hat, multioutput="raw_values"))


@identity
def test_q_squared(y, M):
    """Q² is 1 - PRESS / the total sum of squares. Here each row is predicted by the mean of the others, so Q² < 0."""
    y_hat = (y.sum() - y) / (M - 1)
    press, total = ((y - y_hat) ** 2).sum(), ((y - y.mean()) ** 2).sum()
    Q2 = beyond.q_squared(held_out_rmse=np.sqrt(press / M), rmse_of_mean=y.std())
    assert equal(1 - Q2, press / total)


@identity
def test_pooled_mean(unit, random):
    """For folds of equal size, pooling gives the mean over all the rows, and the usual standard error of a mean."""
    folds = unit * random.normal(size=(4, 3)) ** 2
    mean, s = beyond.pooled_mean(folds.mean(axis=1), sizes=np.full(4, 3))
    assert equal(mean, folds.mean())
    assert equal(s, stats.sem(folds.mean(axis=1)))


@identity
def test_pooled_rmse(unit, random):
    """Pooling folds of any sizes gives the RMSE over all their rows. Its relative error is half that of its square."""
    sizes = np.array([2, 5, 5])
    folds = [unit * random.normal(size=size) for size in sizes]
    mean_squares = np.array([np.mean(fold**2) for fold in folds])
    rmse, s = beyond.pooled_rmse(np.sqrt(mean_squares), sizes)
    mean_square, s_of_square = beyond.pooled_mean(mean_squares, sizes)
    assert equal(rmse, np.sqrt(np.mean(np.concatenate(folds) ** 2)))
    assert equal(1 + s / rmse, 1 + s_of_square / mean_square / 2)


@identity.where(least_columns=3)
def test_left_out(Xc_new, P, N):
    """The shortcut gives the error in each cell when the row's scores are fitted again without that cell."""
    x, P = Xc_new[0], P[:, :1]
    e, leverage = x - P @ P.T @ x, (P**2).sum(axis=1)
    refitted = np.array([P[n] @ least_squares(np.delete(P, n, axis=0), np.delete(x, n)) for n in range(N)])
    assert is_zero((beyond.left_out_residuals(e, leverage) - (x - refitted)) * (1 - leverage) ** 2)


@identity.where(least_columns=3)
def test_observed_directions(Xc_new, P, N, rank, random):
    """The first a directions fit a row's observed cells as a ridge regression on the first a loadings does."""
    x, observed, ridge = Xc_new[0], np.arange(N) % 3 > 0, random.uniform(0.1, 1, rank)
    [U] = beyond.observed_directions(P, np.array([observed]), np.array([ridge]))
    for a in range(1, rank + 1):
        P_o, U_a = P[observed, :a], U[:, :a]
        t = np.linalg.solve(P_o.T @ P_o + np.diag(ridge[:a]), P_o.T @ x[observed])
        assert is_zero((U_a @ U_a.T @ x)[observed] - P_o @ t)


@identity.where(least_columns=2)
def test_broken_stick(N, random):
    """Break many sticks into N pieces at random, and sort the pieces. The shares are their mean lengths."""
    sticks = 10_000
    pieces = random.dirichlet(np.ones(N), sticks)
    longest_first = np.sort(pieces, axis=1)[:, ::-1]
    standard_error = longest_first.std(axis=0) / np.sqrt(sticks)
    assert all(abs(beyond.broken_stick(N) - longest_first.mean(axis=0)) <= 5 * standard_error)
