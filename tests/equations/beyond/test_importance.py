import numpy as np

from refpca.equations import beyond
from tests.equations.drawn import equal, identity, is_zero, sensitive_identity


@sensitive_identity
def test_explained_sums_of_squares(Xc, Y, h):
    """What the components explain and what they leave add up to the sum of squares of the response."""
    W, T, P, Q = beyond.pls_components(Xc, Y, h)
    explained = beyond.explained_sums_of_squares(T / np.linalg.norm(T, axis=0), Y)
    left = ((Y - T @ Q.T) ** 2).sum()
    assert equal(explained.sum() + left, (Y**2).sum())


@identity
def test_mean_square_of_vip(Xc, Y, h):
    """The mean of VIP² over the variables is 1."""
    W, T, P, Q = beyond.pls_components(Xc, Y, h)
    explained = Q[0] ** 2 * (T**2).sum(axis=0)
    assert equal(np.mean(beyond.vip(W, explained) ** 2), 1)


@identity
def test_vip_follows_what_is_explained(N, random):
    """If each component is one variable alone, that variable's VIP² is N times the component's share."""
    W, explained = np.eye(N), random.uniform(1, 9, N)
    assert equal(beyond.vip(W, explained) ** 2, N * explained / explained.sum())


@identity
def test_sensitivity(mean, s, N, random):
    """Moving one variable from mean - s to mean + s changes a linear model's prediction by 2s|w|."""
    W = random.normal(size=(N, 2))  # coefficients for two responses
    by_moving = beyond.sensitivity(lambda X: X @ W, mean, moves=np.diag(s))
    assert is_zero(by_moving - beyond.linear_sensitivity(W, s))
