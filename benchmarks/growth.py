"""Features with no peer: how time and memory grow with ten times the rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

import refpca
from refpca import PCA, PCR, Monitor, datasets, preprocessing, validation

from . import data
from .contest import duration, in_turns, megabytes, table, traced


def _works(M: int) -> dict[str, Callable[[], Any]]:
    X, y = data.regression(M, 200)
    pca, monitor, small = PCA(5).fit(X), Monitor(PCA(5)).fit(X[:200]), X[: M // 4]
    gaps = np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X)
    nipals, classes = PCA(3, solver="nipals").fit(gaps), np.arange(M) % 5
    return {
        "four_peaks": partial(datasets.four_peaks, M, reflection=5, interference=1, fluctuation=0.1),
        "reconstruct(remove=[1])": partial(pca.reconstruct, X, remove=[1]),
        "UnitLength": partial(preprocessing.UnitLength().fit_transform, X),
        "ProjectOut": partial(preprocessing.ProjectOut(X[:20], 3).fit_transform, X),
        "PCA with SNV and SavitzkyGolay": partial(
            PCA(5, steps=[preprocessing.SNV(), preprocessing.SavitzkyGolay()]).fit, X
        ),
        "ZCA whitening": partial(PCA(whiten="zca").fit_transform, X),
        "compression": partial(validation.compression, pca, X),
        "ShapeClassifier": lambda: refpca.ShapeClassifier(PCA(5)).fit(X, classes).predict(X),
        "Monitor.fit": partial(Monitor(PCA(5)).fit, X),
        "Monitor.check": partial(monitor.check, X),
        "contributions": partial(pca.q_contributions, X),
        "count_components": partial(refpca.count_components, X),
        "NIPALS with 5% missing: fit": partial(PCA(3, solver="nipals").fit, gaps),
        "NIPALS with 5% missing: fill": partial(nipals.fill, gaps),
        "FillMissing": partial(preprocessing.FillMissing().fit_transform, gaps),
        "cross_validate(PLS(10)), leave-one-out": partial(refpca.cross_validate, refpca.PLS(10), X, y, folds="loo"),
        "bootstrap(PCA(3))": partial(refpca.bootstrap, PCA(3), X, n_resamples=50),
        "Classifier(PLS(5))": partial(refpca.Classifier(refpca.PLS(5)).fit, X, classes),
        "correlations": partial(pca.correlations, X),
        "cos2": partial(pca.cos2, X),
        "Network": lambda: refpca.Network(PCR(5)).fit(X, y).sample_weights(X[:10]),
        "select_features": partial(refpca.select_features, refpca.PLS(5), X, y, drop=0.5),
        "explain": lambda: str(refpca.explain(X)),
        "KernelPLS, a quarter of the rows (M²)": partial(refpca.KernelPLS(5).fit, small, y[: M // 4]),
        "PrincipalCoordinates, a quarter of the rows (M³; memory M²)": partial(
            refpca.PrincipalCoordinates(2).fit, cdist(small, small)
        ),
    }


def measure() -> str:
    def rows() -> Iterator[list[str]]:
        usual, larger = _works(1000), _works(10_000)
        for name in usual:
            (a, b), peaks = in_turns([usual[name], larger[name]], 3), [traced(w[name])[1] for w in (usual, larger)]
            yield [name, duration(a), f"{b / a:.1f}", megabytes(peaks[0]), f"{peaks[1] / peaks[0]:.1f}"]

    return table("At 1,000 x 200 | Time | Times as long at 10,000 | Peak | Times as much", rows())
