"""python -m benchmarks.filling: the error and the time of FillMissing, beside scikit-learn's IterativeImputer."""

import time
import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

from refpca import datasets
from refpca.preprocessing import FillMissing

from .contest import duration, table
from .data import matrix


def tables() -> Iterator[tuple[str, np.ndarray, int]]:
    """A name, the complete data, and how many patterns of gaps to average. The peer is slow on the larger ones."""
    yield "iris", np.asarray(datasets.iris()), 10
    yield "wine", np.asarray(datasets.wine()), 10
    yield "noise", matrix(100, 10, "flat"), 10
    yield "Tecator", np.asarray(datasets.tecator()), 2
    yield "digits", np.asarray(datasets.digits()), 1
    yield "wide", matrix(30, 300), 1
    yield "tall", matrix(100_000, 20), 1


def trial(filler: FillMissing | IterativeImputer, X: np.ndarray, share: float, seed: int) -> tuple[float, float]:
    """The error of the fills over that of the column means, in autoscaled units, and the processor time."""
    hidden = np.random.default_rng(seed).random(X.shape) < share
    gappy = np.where(hidden, np.nan, X)
    start = time.process_time()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        filled = filler.fit_transform(gappy)
    seconds = time.process_time() - start
    sd = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    error, error_of_means = (
        np.linalg.norm(((fills - X) / sd)[hidden]) for fills in (filled, np.nanmean(gappy, axis=0))
    )
    return float(error / error_of_means), seconds


def rows() -> Iterator[list[str]]:
    for name, X, seeds in tables():
        for share in (0.05, 0.3):
            (error, seconds), (peer_error, peer_seconds) = (
                np.mean([trial(filler, X, share, seed) for seed in range(seeds)], axis=0)
                for filler in (FillMissing(), IterativeImputer())
            )
            errors = [f"{error:#.2g}", f"{peer_error:#.2g}"]
            times = [duration(seconds), duration(peer_seconds), f"{peer_seconds / seconds:.0f}×"]
            yield [f"{name}, {len(X):,} × {X.shape[1]}", f"{share:.0%}", *errors, *times]


if __name__ == "__main__":
    table("Data | Missing | Error | IterativeImputer's | Time | IterativeImputer's | Faster by", rows())
