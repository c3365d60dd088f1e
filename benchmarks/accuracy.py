"""The hard cases, under each library's default settings, against 100-digit arithmetic."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn import decomposition
from sklearn.preprocessing import StandardScaler
from statsmodels.multivariate.pca import PCA as StatsmodelsPCA

from refpca import PCA
from tests.common import correlated, exact_eigenvalues, with_spectrum

from .contest import table


def _ours(X: np.ndarray, autoscale: bool, h: int | None) -> np.ndarray:
    return PCA(h, scale=autoscale, solver="nipals" if h else "auto").fit(X).eigenvalues_


def _scikit_learn(X: np.ndarray, autoscale: bool, h: int | None) -> np.ndarray:
    lam = decomposition.PCA(h).fit(StandardScaler().fit_transform(X) if autoscale else X).explained_variance_
    return lam * (len(X) - 1) / len(X) if autoscale else lam


def _statsmodels(X: np.ndarray, autoscale: bool, h: int | None) -> np.ndarray:
    pca = StatsmodelsPCA(X, h, standardize=autoscale, normalize=False, method="nipals" if h else "svd")
    return pca.eigenvals / (len(X) - (not autoscale))


def _cases() -> Iterator[tuple[str, np.ndarray, bool, int | None, np.ndarray]]:
    X, random = correlated(5000, 4), np.random.default_rng(0)
    for name, Z in {
        "ordinary data, 5,000 x 4": X,
        "ordinary data, 30 x 20": correlated(30, 20),
        "an offset of 1e9, 60 rows": X[:60] + 1e9,
        "an offset of 1e9, 5,000 rows": X + 1e9,
        "float32 on an offset of 1e4": (X + 1e4).astype(np.float32),
        "uint8": random.integers(256, size=(5000, 4), dtype=np.uint8),
        "columns of size 1e-4, 1 and 1e4": X[:, :3] * [1e-4, 1, 1e4],
        "eigenvalues from 1 to 1e-6": with_spectrum(30, 20, np.logspace(0, -3, 20))[0],
    }.items():
        yield name, Z, False, None, exact_eigenvalues(Z)
    scaled = exact_eigenvalues(X / X.std(axis=0, ddof=1))
    yield "times 1e-170, autoscaled", X * 1e-170, True, None, scaled
    yield "times 1e160, autoscaled", X * 1e160, True, None, scaled
    yield "a column of 0.1, autoscaled", np.column_stack([X, np.full(5000, 0.1)]), True, None, scaled
    Z = np.column_stack([X[:, :2], X[:, 0] + X[:, 1]])
    yield "rank 2 in three columns, on 1e9", Z + 1e9, False, None, exact_eigenvalues(Z + 1e9)[:2]
    a, b = np.array([1.0, 1, -1, -1]), np.array([1.0, -1, 1, -1])
    yield "NIPALS: the largest column is PC2", np.column_stack([1.2 * a, b, b]), False, 1, np.array([8 / 3])
    yield (
        "NIPALS: eigenvalues 1.0001 and 1",
        with_spectrum(50, 4, np.sqrt([1.0001, 1, 0.5]))[0],
        False,
        1,
        np.array([1.0001]),
    )


def measure() -> str:
    def rows() -> Iterator[list[str]]:
        for name, X, autoscale, h, truth in _cases():
            cells = []
            for library in (_ours, _scikit_learn, _statsmodels):
                try:
                    with warnings.catch_warnings():
                        warnings.simplefilter("ignore")
                        lam = library(X, autoscale, h)
                    extra = f", and a false {lam[len(truth)]:.0e}" if len(lam) > len(truth) and lam[len(truth)] else ""
                    cells.append(f"{np.abs(lam[: len(truth)] / truth - 1).max():.0e}{extra}")
                except (ValueError, RuntimeError) as error:
                    cells.append(type(error).__name__)
            yield [name, *cells]

    return table("Worst relative error of an eigenvalue | refpca | scikit-learn | statsmodels", rows())
