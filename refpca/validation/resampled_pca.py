"""The bootstrap of a PCA, whose components must be found again in each resample."""

from collections.abc import Iterable

import numpy as np

from .. import equations as eq
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.pca import PCA
from ..models.refitting import Split, fold_fits
from .ensembles import PCAEnsemble
from .resampling import fit_at_most
from .splits import make_folds

SPARE_COMPONENTS = 2  # fitted beyond the last, so that one that slips down the order in a resample is still found
NOTHING_LEFT = 1e-9  # a share of the variance that is too small to hold spare components


def pca_ensemble(
    full: PCA, X: Matrix, resamples: Iterable[Split], count: int, group: Vector, random_state: int
) -> PCAEnsemble:
    """The eigenvalues and loadings of the components of `full` in each of `count` resamples."""
    h = full.n_components_
    spare = 0 if full.n_missing_ or 1 - full.explained_variance_ratio_.sum() < NOTHING_LEFT else SPARE_COMPONENTS
    wider = fit_at_most(full, h + spare, X, None, full.header_)
    eigenvalues, loadings = np.zeros((count, h)), np.full((count, *full.loadings_.shape), np.nan)
    T, errors = full.scores(X), np.ones((count, h))
    for b, fold in enumerate(fold_fits(wider, X, None, resamples, full.header_)):
        eigenvalues[b], loadings[b] = _matched(fold.model, full)
        errors[b] = _variance_error(T[fold.train], full)

    found, held_out = eigenvalues > 0, _held_out_variances(full, X, group, random_state)
    times_found = np.maximum(found.sum(axis=0), 1)
    typical = eigenvalues.sum(axis=0) / times_found
    cosines = np.sum(np.nansum(loadings, axis=0) * full.loadings_, axis=0) / times_found
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        factors = beyond.studentised_factors(eigenvalues, typical, errors, _variance_error(T, full))
        factors[~found] = np.inf  # a resample that lacks the component sets no bounds on it
        ends = beyond.eigenvalue_ends(full.eigenvalues_, held_out, factors)
    stretch = beyond.loading_stretch(cosines, full.eigenvalues_, held_out)
    return PCAEnsemble(full, eigenvalues, loadings, int((~found).any(axis=1).sum()), ends, stretch)


def _variance_error(T: Matrix, full: PCA) -> Vector:
    """Scores that are all the same have no variance to be wrong about; they count as having a relative error of 1."""
    with np.errstate(invalid="ignore"):
        return np.nan_to_num(beyond.relative_variance_error(T - eq.column_means(T) * full.center), nan=1)


def _held_out_variances(full: PCA, X: Matrix, group: Vector, random_state: int) -> Vector:
    """The variance of the rows along components that were fitted without them, in the units of the full fit."""
    h = full.n_components_
    variances = np.zeros(h)
    splits = make_folds(None, X, None, group, random_state)
    for fold in fold_fits(full.with_components(h), X, None, splits, full.header_):
        Xc = np.nan_to_num(full.preprocessor_.apply(X[fold.test]))
        T = eq.project(Xc, _loadings_on_columns_of(full, fold.model))
        variances[: T.shape[1]] += np.sum(T**2 / (len(X) - 1), axis=0)
    return variances


def _matched(fitted: PCA, full: PCA) -> tuple[Vector, Matrix]:
    """A resample's components in the order and signs of the full fit's, the most alike pair first."""
    lam, P = np.zeros(full.n_components_), np.full(full.loadings_.shape, np.nan)
    found = _loadings_on_columns_of(full, fitted)
    cosines = full.loadings_.T[: fitted.n_components_] @ found  # if the resample lacks some, they are the last
    likeness = np.abs(cosines)
    for _ in range(min(cosines.shape)):
        a, b = np.unravel_index(likeness.argmax(), likeness.shape)
        lam[a], P[:, a] = fitted.eigenvalues_[b], np.copysign(1, cosines[a, b]) * found[:, b]
        likeness[a], likeness[:, b] = -1, -1
    return lam, P


def _loadings_on_columns_of(full: PCA, fitted: PCA) -> Matrix:
    """A step that filters columns may drop other ones in a resample than in the full fit."""
    P = np.zeros((full.n_features_in_, fitted.n_components_))
    P[fitted.preprocessor_.chain.columns] = fitted.loadings_
    return P[full.preprocessor_.chain.columns]
