"""How a Classifier turns a regression's predictions into classes: linear discriminant analysis of the predictions.

A regression on many variables predicts its own training rows almost perfectly. Their scatter says nothing about new
rows, so the means and the scatter of the classes are taken from held-out predictions.
"""

import numpy as np

from .. import equations as eq
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from .kernel_pls import KernelPLS
from .refitting import Folds, fold_predictions, for_each_size, repeated_rows
from .regression import Regression
from .sharing import Sharing

FOLDS = 5
PLENTY = 20  # rows for each variable. A linear model then understates the scatter of new rows by a tenth at most.
LEAST_VARIANCE = 1e-8  # of a predicted 0 or 1, so that a perfect fit has a covariance that can be inverted
NO_VARIANCE = 1e-12  # beside the largest variance of the predictions, this is rounding error


def fit_discriminants(model: Regression, X: Matrix, Y: Matrix) -> list[tuple[Matrix, Vector]]:
    """The weights and bias that score the classes, for each size of a `model` that was fitted to the indicators Y."""
    fitted = model.predict_each(X)
    if len(X) >= PLENTY * X.shape[1] and not isinstance(model, KernelPLS):
        return [_discriminant(Z, Z, Y, len(X)) for Z in fitted]
    group, held_out = repeated_rows(X), fitted.copy()  # a row's own copy, as in a bootstrap, would vouch for it
    sharing = Sharing.of(model, X, Y, model.header_)
    for fold in fold_predictions(model, X, Y, _folds(group, Y.argmax(axis=1)), model.header_, sharing):
        held_out[:, fold.test] = for_each_size(fold.each, len(fitted))
    return [_discriminant(Z, H, Y, int(group.max()) + 1) for Z, H in zip(fitted, held_out)]


def _folds(group: Vector, classes: Vector) -> Folds:
    """Cut each class into runs of neighbouring rows, since replicates are usually next to each other.

    A class's only row is never held out: no model could learn that class without it.
    """
    class_of_group = classes[np.unique(group, return_index=True)[1]]
    sizes = np.bincount(class_of_group)
    count, fold = min(FOLDS, sizes.max()), np.full(len(class_of_group), -1)
    for k in np.flatnonzero(sizes > 1):
        runs = np.arange(sizes[k]) * count // sizes[k]
        fold[class_of_group == k] = (runs + k) % count  # so that small classes do not all share the first folds
    return Folds(fold[group])


def _discriminant(Z: Matrix, H: Matrix, Y: Matrix, distinct_rows: int) -> tuple[Matrix, Vector]:
    """From the model's predictions Z of its own rows, and the held-out predictions H of the same rows."""
    # With few components the predictions fill only some directions, and each fold may fill other ones.
    centre = eq.column_means(Z)
    variances, directions = np.linalg.eigh((Z - centre).T @ (Z - centre))
    V = directions[:, variances > NO_VARIANCE * variances.max()]
    priors = Y.mean(axis=0)
    if V.size == 0:
        return np.zeros_like(directions), np.log(priors)
    Z, H = eq.project(Z - centre, V), eq.project(H - centre, V)

    dof, means = max(distinct_rows - len(priors), 1), beyond.class_means(H, Y)
    noise = np.trace(beyond.within_covariance(H, Y, means)) * distinct_rows / dof
    means = beyond.shrunk_means(means, beyond.class_means(Z, Y), priors * distinct_rows, noise)
    within = beyond.shrunk_covariance(beyond.within_covariance(H, Y, means) * distinct_rows / dof, dof)
    W, bias = beyond.discriminant(means, within + LEAST_VARIANCE * np.eye(len(within)), priors)
    return V @ W, bias - centre @ V @ W
