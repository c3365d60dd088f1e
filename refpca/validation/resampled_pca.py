"""The bootstrap of a PCA, whose components must be found again in each resample."""

from collections.abc import Iterable

import numpy as np

from ..equations.notation import Matrix, Vector
from ..models.pca import PCA
from ..models.refitting import Split, fold_fits
from .ensembles import PCAEnsemble
from .resampling import fit_at_most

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
    for b, fold in enumerate(fold_fits(wider, X, None, resamples, full.header_)):
        eigenvalues[b], loadings[b] = _matched(fold.model, full)
    return PCAEnsemble(full, eigenvalues, loadings, int((eigenvalues == 0).any(axis=1).sum()))


def _matched(fitted: PCA, full: PCA) -> tuple[Vector, Matrix]:
    """A resample's components in the order and signs of the full fit's, the most alike pair first."""
    lam, P = np.zeros(full.n_components_), np.full(full.loadings_.shape, np.nan)
    found = _loadings_on_columns_of(full, fitted)
    cosines = full.loadings_.T @ found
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
