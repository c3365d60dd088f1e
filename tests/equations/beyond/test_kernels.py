import numpy as np
from scipy.spatial.distance import cdist as distances

from refpca.equations import beyond
from tests.equations.drawn import equal, equal_but_for_signs, identity, very_sensitive_identity


def products_of_pairs(X):
    """The features of the polynomial kernel of degree 2: every product of two of 1, x₁, x₂, ..."""
    Z = np.column_stack([np.ones(len(X)), X])
    return np.array([np.outer(z, z).ravel() for z in Z])


@identity
def test_linear(X, X_new):
    """The linear kernel holds the inner product of each pair of rows."""
    assert equal(beyond.linear_kernel(X_new, X), [[a @ b for b in X] for a in X_new])


@identity
def test_polynomial(X, X_new, unit):
    """The polynomial kernel of degree 2 holds the inner products of features that it never has to form."""
    features, new_features = products_of_pairs(X / unit), products_of_pairs(X_new / unit)
    assert equal(beyond.polynomial_kernel(X_new, X, width=unit, degree=2), new_features @ features.T)


@identity
def test_gaussian(X, unit):
    """The Gaussian kernel is 1 at distance 0, and falls as exp(-distance² / 2σ²)."""
    sigma = unit
    assert equal(beyond.gaussian_kernel(X, X, width=sigma), np.exp(-(distances(X, X) ** 2) / (2 * sigma**2)))


@identity.where(shapes=[(8, 1), (5, 7), (14, 4)], examples=15)
def test_centring_in_feature_space(X, X_new, s):
    """Centring a kernel is the same as centring its features on the training mean, for new rows too."""
    features, new_features = products_of_pairs(X / s.max()), products_of_pairs(X_new / s.max())
    K, K_new, mean = features @ features.T, new_features @ features.T, features.mean(axis=0)
    assert equal(beyond.center_kernel(K_new, K.mean(axis=0)), (new_features - mean) @ (features - mean).T)


@very_sensitive_identity.where(cond_up_to=30)
def test_linear_kernel_gives_pls(X, Xc, Y, M, h):
    """Kernel PLS with the linear kernel predicts the same as PLS."""
    uncentred = beyond.linear_kernel(X, X)
    K_first = beyond.center_kernel(uncentred, uncentred.mean(axis=0))
    K, F, U, T = K_first, Y, np.empty((M, h)), np.empty((M, h))
    for a in range(h):
        u = beyond.kernel_pls_weight(F, K @ F)
        t = K @ u / np.linalg.norm(K @ u)
        without_t = np.eye(M) - np.outer(t, t)
        K, F = without_t @ K @ without_t, without_t @ F
        U[:, a], T[:, a] = u, t
    by_kernel = K_first @ U @ np.linalg.solve(T.T @ K_first @ U, T.T @ Y)

    W, T, P, Q = beyond.pls_components(Xc, Y, h)
    assert equal(by_kernel, T @ Q.T)


@identity
def test_kernel_weight_of_several_responses(Xc, T, rank, random):
    """When the responses F are the scores, mixed, the blend that the linear kernel follows best is PC1."""
    F = T @ np.linalg.qr(random.normal(size=(rank, rank)))[0]
    u = beyond.kernel_pls_weight(F, Xc @ Xc.T @ F)
    assert equal_but_for_signs(u, T[:, 0])
