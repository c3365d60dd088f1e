import numpy as np
from hypothesis import given
from scipy.spatial.distance import cdist

from refpca import equations as eq
from refpca.equations import beyond
from refpca.numerics import rearranged
from tests.equations.drawn import matrices


def textbook(E, F, h):
    parts = []
    for _ in range(h):
        w = eq.pls_weight(E, F)
        t = eq.project(E, w)
        p, q = eq.pls_loading(E, t), eq.pls_loading(F, t)
        E, F = eq.deflate(E, t, p), eq.deflate(F, t, q)
        parts.append((w, t, p, q))
    return [np.column_stack(vectors) for vectors in zip(*parts)]


@given(matrices())
def test_scores_are_orthogonal(d):
    """The PLS scores are orthogonal."""
    T = textbook(d.Xc, d.y[:, None], d.h)[1]
    T = T / np.linalg.norm(T, axis=0)
    d.close(T.T @ T, np.eye(d.h), power=1)


@given(matrices())
def test_at_least_as_good_as_pcr(d):
    """PLS fits at least as well as PCR with as many components."""
    _, T, _, Q = textbook(d.Xc, d.y[:, None], d.h)
    pcr = d.T[:, : d.h] @ eq.score_coefficients(d.T[:, : d.h], d.y)
    assert np.linalg.norm(d.y - T @ Q[0]) <= np.linalg.norm(d.y - pcr) + d.tolerance(1)


@given(matrices())
def test_least_squares_at_full_rank(d):
    """With as many components as the rank, W(PᵀW)⁻¹q is least squares."""
    W, _, P, Q = textbook(d.Xc, d.y[:, None], d.rank)
    d.close(
        beyond.undeflated_weights(W, P) @ Q[0], np.linalg.lstsq(d.Xc, d.y, rcond=1e-9)[0], power=2, size=d.cond / d.unit
    )


@given(matrices(least_columns=2))
def test_several_responses(d):
    """With several responses, w is the first left singular vector of EᵀF."""
    F = d.T[:, :2] @ np.linalg.qr(d.random.normal(size=(2, 2)))[0]
    U, _, Vt = np.linalg.svd(d.Xc.T @ F)
    d.same_directions(eq.pls_weight(d.Xc, F), U[:, 0], power=1)
    d.same_directions(beyond.response_mix(F.T @ d.Xc @ d.Xc.T @ F), Vt[0], power=1)


@given(matrices())
def test_without_deflation(d):
    """The scores found without deflating the data are the textbook's."""
    W, T, P, _ = textbook(d.Xc, d.y[:, None], d.h)
    earlier = T[:, :-1] / np.linalg.norm(T[:, :-1], axis=0)
    d.close(rearranged.undeflated_score(d.Xc @ W[:, -1], earlier), T[:, -1], power=1, size=d.unit)
    d.close(d.Xc @ beyond.undeflated_weights(W, P), T, power=2, size=d.unit)


@given(matrices(least_columns=2))
def test_deflating_the_products(d):
    """Deflating EᵀF gives the second weight of the textbook, which deflates the data."""
    W, T, P, Q = textbook(d.Xc, d.y[:, None], 2)
    S = eq.deflate(d.Xc.T @ d.y[:, None], (T[:, 0] @ T[:, 0]) * P[:, 0], Q[:, 0])
    d.close(beyond.weight_from_products(S), W[:, 1], size=np.linalg.norm(d.Xc) / np.linalg.norm(S))


@given(matrices(worst=30))
def test_linear_kernel_gives_pls(d):
    """Kernel PLS with the linear kernel predicts as PLS does."""
    first = K = beyond.center_kernel(
        beyond.linear_kernel(d.X, d.X), k_mean := beyond.linear_kernel(d.X, d.X).mean(axis=0)
    )
    F, U, T = d.y[:, None], np.empty((d.M, d.h)), np.empty((d.M, d.h))
    for a in range(d.h):
        U[:, a] = u = beyond.kernel_pls_weight(F, K @ F)
        T[:, a] = t = K @ u / np.linalg.norm(K @ u)
        away = np.eye(d.M) - np.outer(t, t)
        K, F = away @ K @ away, away @ F
    K_new = beyond.center_kernel(beyond.linear_kernel(d.X[:2], d.X), k_mean)
    W, _, P, Q = textbook(d.Xc, d.y[:, None], d.h)
    want = d.Xc[:2] @ beyond.undeflated_weights(W, P) @ Q[0]
    d.close(K_new @ U @ np.linalg.solve(T.T @ first @ U, T.T @ d.y), want, power=4, size=1)


@given(matrices())
def test_centring_in_feature_space(d):
    """Centring the polynomial kernel equals centring its features, for new rows too."""

    def features(X):
        Z = np.column_stack([np.ones(len(X)), X / d.unit])
        return np.einsum("mi,mj->mij", Z, Z).reshape(len(X), -1)

    mean, k_mean = features(d.X).mean(axis=0), beyond.polynomial_kernel(d.X, d.X, d.unit, 2).mean(axis=0)
    K = beyond.polynomial_kernel(d.new, d.X, d.unit, 2)
    d.close(beyond.center_kernel(K, k_mean), (features(d.new) - mean) @ (features(d.X) - mean).T, size=1 + K.max())


@given(matrices())
def test_gaussian(d):
    """The Gaussian kernel falls with the squared distance, from 1 at distance 0."""
    d.close(beyond.gaussian_kernel(d.X, d.X, d.unit), np.exp(-cdist(d.X, d.X, "sqeuclidean") / (2 * d.unit**2)))


@given(matrices())
def test_vip(d):
    """The mean of VIP² is 1."""
    W, T, _, Q = textbook(d.Xc, d.y[:, None], d.h)
    d.close(np.mean(eq.vip(W, Q[0] ** 2 * (T**2).sum(axis=0)) ** 2), 1.0)


@given(matrices())
def test_sensitivity(d):
    """A linear model's sensitivity is 2s times the size of its coefficient."""
    W, s = d.random.normal(size=(d.N, 2)), eq.standard_deviations(d.Xc)
    d.close(beyond.sensitivity(lambda X: X @ W, d.mean, np.diag(s)), eq.linear_sensitivity(W, s), size=d.unit)


@given(matrices())
def test_explained_sums_of_squares(d):
    """What the components explain and what they leave add up to the sum of squares of y."""
    _, T, _, Q = textbook(d.Xc, d.y[:, None], d.h)
    explained = beyond.explained_sums_of_squares(T / np.linalg.norm(T, axis=0), d.y[:, None])
    d.close(explained.sum() + np.sum((d.y - T @ Q[0]) ** 2), d.y @ d.y, power=1)
