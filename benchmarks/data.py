"""Seeded inputs. Each column has a mean a few times its spread, as measurements do."""

import numpy as np


def matrix(M: int, N: int, spectrum: str = "decaying") -> np.ndarray:
    """ "flat" is noise. "decaying" has up to 60 components, each 0.85 of the last, over noise. "steep" spans 1e-7."""
    random = np.random.default_rng(M + N)
    if spectrum == "steep":
        r = min(M, N)
        X = random.standard_normal((M, r)) * np.logspace(0, -7, r) @ np.linalg.qr(random.standard_normal((N, r)))[0].T
    else:
        X = random.standard_normal((M, N))
    if spectrum == "decaying":
        r = min(M, N, 60)
        X *= 0.1
        X += random.standard_normal((M, r)) * 0.85 ** np.arange(r) @ random.standard_normal((r, N))
    X += random.uniform(1, 5, N) * X[:100].std()
    return X


def regression(M: int, N: int) -> tuple[np.ndarray, np.ndarray]:
    X, random = matrix(M, N), np.random.default_rng(0)
    return X, X @ random.standard_normal(N) + random.standard_normal(M)


def eigenvalues(X: np.ndarray, h: int | None = None, autoscale: bool = False) -> np.ndarray:
    """By LAPACK's SVD, with no help from refpca."""
    Xc = (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if autoscale else 1)
    return np.linalg.svd(Xc, compute_uv=False)[: h or len(X) - 1] ** 2 / (len(X) - 1)
