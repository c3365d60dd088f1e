"""The bootstrap: fit a model again on rows drawn with replacement."""

from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import cast, overload

import numpy as np

from .._checks import Data
from .._estimator import Progress
from .._settings import check_whole
from ..equations.notation import Matrix, Vector
from ..models.classifier import Classifier
from ..models.pca import PCA
from ..models.refitting import Fold, Split, fold_fits
from ..models.regression import Regression
from .ensembles import ClassifierEnsemble, PCAEnsemble, RegressionEnsemble, is_linear_in_x, linear_terms, member_output
from .resampled_pca import pca_ensemble
from .resampling import full_fit, log_rank_loss, with_progress
from .splits import group_numbers

AT_ONCE = 32  # resamples whose predictions are found in one product


@overload
def bootstrap(
    model: PCA,
    X: Data,
    y: Data | None = ...,
    *,
    n_resamples: int = ...,
    groups: Data | None = ...,
    random_state: int = ...,
    progress: Progress = ...,
) -> PCAEnsemble: ...
@overload
def bootstrap(
    model: Classifier,
    X: Data,
    y: Data,
    *,
    n_resamples: int = ...,
    groups: Data | None = ...,
    random_state: int = ...,
    progress: Progress = ...,
) -> ClassifierEnsemble: ...
@overload
def bootstrap(
    model: Regression,
    X: Data,
    y: Data,
    *,
    n_resamples: int = ...,
    groups: Data | None = ...,
    random_state: int = ...,
    progress: Progress = ...,
) -> RegressionEnsemble: ...
def bootstrap(
    model: PCA | Regression | Classifier,
    X: Data,
    y: Data | None = None,
    *,
    n_resamples: int = 200,
    groups: Data | None = None,
    random_state: int = 0,
    progress: Progress = None,
) -> PCAEnsemble | RegressionEnsemble | ClassifierEnsemble:
    """Fit `model`, preprocessing included, on `n_resamples` resamples of the rows, or of whole `groups` of rows.

    A regression gives a `RegressionEnsemble`, a Classifier a `ClassifierEnsemble`, and a PCA a `PCAEnsemble`.
    """
    if not isinstance(model, PCA | Regression | Classifier):
        raise ValueError(f"bootstrap takes a PCA, a regression or a Classifier, and not {model!r}.")
    count = check_whole(n_resamples, "n_resamples", 2)
    full, rows, y = full_fit(model, X, y)
    random = np.random.default_rng(check_whole(random_state, "random_state", 0))
    group = group_numbers(groups, X)
    if group.max() == 0:
        raise ValueError("All the rows are in one group, so every resample is the same. Give two or more `groups`.")
    resamples = (_resample(group, random) for _ in with_progress(range(count), progress))
    ensemble: PCAEnsemble | RegressionEnsemble | ClassifierEnsemble
    if isinstance(full, PCA):
        ensemble = pca_ensemble(full, rows, resamples, count, group, random_state)
    else:
        ensemble = _predicting_ensemble(full, rows, y, resamples)
    log_rank_loss(ensemble.reduced, count, "resamples")
    return ensemble


def _resample(group: Vector, random: np.random.Generator) -> Split:
    """The rows that are drawn, each as often as it is drawn, and the rows that are left out of the bag."""
    n = group.max() + 1
    times = np.bincount(random.integers(n, size=n), minlength=n)[group]
    return np.repeat(np.arange(len(times)), times), np.flatnonzero(times == 0)


def _predicting_ensemble(
    full: Regression | Classifier, X: Matrix, y: Matrix, resamples: Iterable[Split]
) -> RegressionEnsemble | ClassifierEnsemble:
    members, reduced, votes = [], 0, np.zeros(len(X))
    total = np.zeros((len(X), member_output(full, full, X[:1]).shape[1]))
    Xc = X - full.mean_ if is_linear_in_x(full) else None
    folds = fold_fits(full, X, y, resamples, full.header_)
    while batch := list(islice(folds, AT_ONCE)):
        for fold, output in zip(batch, _out_of_bag_outputs(full, batch, Xc)):
            members.append(fold.model)
            reduced += fold.reduced
            total[fold.test] += output
            votes[fold.test] += 1
    if not (tested := votes > 0).any():
        raise ValueError("No resample left a row out, so there is no out-of-bag error. Give more rows or groups.")
    average = total[tested] / votes[tested, None]
    if isinstance(full, Classifier):
        wrong = full.classes_[average.argmax(axis=1)] != y[tested]
        return ClassifierEnsemble(full, cast(list[Classifier], members), reduced, float(wrong.mean()))
    return RegressionEnsemble(full, cast(list[Regression], members), reduced, y[tested] - full.shaped_like_y(average))


def _out_of_bag_outputs(
    full: Regression | Classifier, folds: list[Fold[Regression | Classifier]], Xc: Matrix | None
) -> list[Matrix | float]:
    """Each member's output for the rows that it left out. Xc, the centred rows, is given if the members are linear."""
    if Xc is None:
        return [fold.on_test_rows(partial(member_output, full, fold.model)) if len(fold.test) else 0 for fold in folds]
    W, at_origin = linear_terms([fold.model for fold in folds], full.mean_)
    outputs = (Xc @ W.reshape(-1, Xc.shape[1]).T).reshape(len(Xc), *at_origin.shape) + at_origin
    return [outputs[fold.test, b] for b, fold in enumerate(folds)]
