"""The bootstrap: fit a model again on rows drawn with replacement."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._checks import check_whole
from .._estimator import Progress
from ..equations.notation import Matrix, Vector
from ..models.classifier import Classifier
from ..models.pca import PCA
from ..models.regression import Regression
from .ensembles import ClassifierEnsemble, PCAEnsemble, RegressionEnsemble
from .resampling import fit_at_most, full_fit, log_rank_loss, refit, with_progress
from .splits import group_numbers


def bootstrap(
    model: Any,
    X: Any,
    y: Any = None,
    *,
    n_resamples: int = 200,
    groups: Any = None,
    random_state: int = 0,
    progress: Progress = None,
) -> Any:
    """Fit `model`, preprocessing included, on `n_resamples` resamples of the rows, or of whole `groups` of rows.

    A regression gives a `RegressionEnsemble`, a Classifier a `ClassifierEnsemble`, and a PCA a `PCAEnsemble`.
    """
    if not isinstance(model, PCA | Regression | Classifier):
        raise ValueError(f"bootstrap takes a PCA, a regression or a Classifier, and not {model!r}.")
    count = check_whole(n_resamples, "n_resamples", 2)
    full, X, y = full_fit(model, X, y)
    random = np.random.default_rng(check_whole(random_state, "random_state", 0))
    group = group_numbers(groups, len(X))
    draws = (_draw(group, random) for _ in with_progress(range(count), progress))
    ensemble = _of_pca(full, X, draws) if isinstance(full, PCA) else _of_predictor(full, X, y, draws)
    log_rank_loss(ensemble.reduced, count, "resamples")
    return ensemble


def _draw(group: Vector, random: np.random.Generator) -> Vector:
    """How often each row is drawn."""
    n = group.max() + 1
    return np.bincount(random.integers(n, size=n), minlength=n)[group]


def _rows(times: Vector) -> Vector:
    return np.repeat(np.arange(len(times)), times)


def _of_predictor(full: Any, X: Matrix, y: Matrix, draws: Iterator[Vector]) -> RegressionEnsemble | ClassifierEnsemble:
    kind = ClassifierEnsemble if isinstance(full, Classifier) else RegressionEnsemble
    models, votes = [], np.zeros(len(X))
    total = np.zeros((len(X), kind._output(full, full, X[:1]).shape[1]))
    for times in draws:
        models.append(refit(full, X, y, _rows(times)))
        if (out := times == 0).any():
            total[out] += kind._output(full, models[-1], X[out])
            votes[out] += 1
    if not (tested := votes > 0).any():
        raise ValueError("No resample left a row out, so there is no out-of-bag error. Give more rows or groups.")
    average, reduced = total[tested] / votes[tested, None], sum(m.n_components_ < full.n_components_ for m in models)
    if isinstance(full, Classifier):
        wrong = full.classes_[average.argmax(axis=1)] != y[tested]
        return ClassifierEnsemble(full, models, reduced, float(wrong.mean()))
    return RegressionEnsemble(full, models, reduced, y[tested] - full.shaped_like_y(average))


def _of_pca(full: PCA, X: Matrix, draws: Iterator[Vector]) -> PCAEnsemble:
    h = full.n_components_
    wider = full  # with spare components, one that slips down the order is still found
    if 1 - full.explained_variance_ratio_.sum() > 1e-9 and not full.n_missing_:
        wider = fit_at_most(full, h + 2, X, None, full.header_)
    matched = [_matched(refit(wider, X, None, _rows(times)), full) for times in draws]
    eigenvalues, loadings = (np.array(part) for part in zip(*matched))
    return PCAEnsemble(full, eigenvalues, loadings, int((eigenvalues == 0).any(axis=1).sum()))


def _matched(fitted: PCA | None, full: PCA) -> tuple[Vector, Matrix]:
    """A resample's components in the order and signs of the full fit's, the most alike pair first."""
    lam, P = np.zeros(full.n_components_), np.full(full.loadings_.shape, np.nan)
    if fitted is None:
        return lam, P
    found = np.zeros((full.n_features_in_, fitted.n_components_))  # a filter may drop other columns here
    found[fitted.preprocessor_.chain.columns] = fitted.loadings_
    found = found[full.preprocessor_.chain.columns]
    cosines = full.loadings_.T @ found
    likeness = np.abs(cosines)
    for _ in range(min(cosines.shape)):
        a, b = np.unravel_index(likeness.argmax(), likeness.shape)
        lam[a], P[:, a] = fitted.eigenvalues_[b], np.copysign(1, cosines[a, b]) * found[:, b]
        likeness[a], likeness[:, b] = -1, -1
    return lam, P
