"""Cross-validation and the bootstrap, beside the fastest peers."""

import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial

import numpy as np
from ikpls.fast_cross_validation.numpy import PLS as FastCrossValidation
from sklearn import decomposition as sk
from sklearn.cross_decomposition import PLSRegression
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import Pipeline, make_pipeline

import refpca
from refpca import PCR, PLS, datasets

from . import data
from .contest import Contest, Peer


def their_pcr(h: int, solver: str = "auto") -> Pipeline:
    return make_pipeline(sk.PCA(h, svd_solver=solver, random_state=0), LinearRegression())


def resampling() -> Iterator[Contest]:
    meat = datasets.tecator()
    yield pls_cross_validation("60 x 401", *data.regression(60, 401), 10, None, 4)
    yield pls_cross_validation("Tecator", meat.values, meat["fat"], 10, None, 4)
    yield pls_cross_validation("1,000 x 60", *data.regression(1000, 60), 10, None, 4)
    yield pls_cross_validation("5,000 x 300", *data.regression(5000, 300), 15, 10, 1)
    X, y = data.regression(200, 700)
    yield _pcr_cross_validation(X, y)
    yield _bootstrap(
        PLS(8), X, y, PLSRegression(8, scale=False), {"BaggingRegressor": (PLSRegression(8, scale=False), 10)}
    )
    peers = {"BaggingRegressor": (their_pcr(4), 5), "on ARPACK": (their_pcr(4, "arpack"), 2)}
    yield _bootstrap(PCR(4), X, y, their_pcr(4, "full"), peers)


def pls_cross_validation(name: str, X: np.ndarray, y: np.ndarray, h: int, count: int | None, goal: float) -> Contest:
    """With no `count` of folds, it leaves out one row at a time."""
    fold = np.arange(len(X)) % (count or len(X))
    folds = [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)] if count else "loo"

    def squared_errors(measured: np.ndarray, predicted: np.ndarray) -> np.ndarray:
        return ((measured - predicted) ** 2).sum(axis=(1, 2))

    def theirs(algorithm: int) -> np.ndarray:
        model = FastCrossValidation(algorithm=algorithm, scale_X=False, scale_Y=False)
        with redirect_stdout(io.StringIO()):
            squares = model.cross_validate(X, y, h, fold, squared_errors, n_jobs=1, verbose=0)
        return np.sqrt(sum(squares.values()) / len(X))

    peers = [Peer(f"ikpls, algorithm {k}", partial(theirs, k), goal) for k in (1, 2)]
    title = f"PLS({h}), {f'{count} folds' if count else 'leave-one-out'}, {name}"
    return Contest(title, lambda: refpca.cross_validate(PLS(h), X, y, folds=folds).rmse, peers)


def _pcr_cross_validation(X: np.ndarray, y: np.ndarray) -> Contest:
    folds, sizes = list(KFold(10).split(X)), range(1, 16)

    def search() -> np.ndarray:
        grid = GridSearchCV(their_pcr(1), {"pca__n_components": sizes}, cv=folds, scoring="neg_mean_squared_error")
        return np.sqrt(-grid.fit(X, y).cv_results_["mean_test_score"])

    def loop(solver: str) -> np.ndarray:
        squares = np.zeros(len(sizes))
        for train, test in folds:
            pca = sk.PCA(15, svd_solver=solver, random_state=0)
            T, mean = pca.fit_transform(X[train]), y[train].mean()
            b = np.linalg.lstsq(T, y[train] - mean, rcond=None)[0]
            squares += ((mean + (pca.transform(X[test]) * b).cumsum(axis=1) - y[test, None]) ** 2).sum(axis=0)
        return np.sqrt(squares / len(X))

    peers = [Peer("GridSearchCV", search, 50, 1e-3), Peer("one fit a fold", partial(loop, "auto"), 4, 1e-3)]
    peers.append(Peer("on ARPACK", partial(loop, "arpack")))
    ours = partial(refpca.cross_validate, PCR(15), X, y, folds=folds)
    return Contest("PCR(15), 10 folds, 200 x 700", lambda: ours().rmse, peers, loop("full"))


def _bootstrap(model: PCR | PLS, X: np.ndarray, y: np.ndarray, exact: object, bagged: dict[str, tuple]) -> Contest:
    def bagging(estimator: object) -> np.ndarray:
        return BaggingRegressor(estimator, 100, random_state=0).fit(X, y).predict(X[:20])

    random = np.random.default_rng(0)  # our resamples; BaggingRegressor draws others, so it agrees only roughly
    draws = [random.integers(len(X), size=len(X)) for _ in range(100)]
    truth = np.mean([exact.fit(X[rows], y[rows]).predict(X[:20]) for rows in draws], axis=0)
    peers = [Peer(name, partial(bagging, estimator), goal, 0.1) for name, (estimator, goal) in bagged.items()]
    ours = partial(refpca.bootstrap, model, X, y, n_resamples=100)
    title = f"100 resamples of {type(model).__name__}({model.n_components}), 200 x 700"
    return Contest(title, lambda: ours().predict(X[:20]), peers, truth)
