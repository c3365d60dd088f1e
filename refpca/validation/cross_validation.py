"""Cross-validation: the error on rows that took no part in the fit, for every number of components."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._display import Displayed, Summary
from .._estimator import Progress
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from ..models.pca import PCA
from .resampling import full_fit, log_rank_loss, rank_note, refit, with_progress
from .splits import make_folds


@dataclass(eq=False, repr=False)
class CrossValidation(Displayed):
    """What `cross_validate` returns. Entry i of `error`, `standard_error` and `predictions` is for `components[i]`.

    `metric` is "RMSE", over all responses together, or for classes "error rate". `baseline` is the error of predicting
    the training mean or the commonest class. `reduced` counts the folds that held fewer components than asked for.
    """

    components: Vector
    metric: str
    error: Vector
    standard_error: Vector
    baseline: float
    predictions: Matrix
    n_folds: int
    reduced: int

    @property
    def rmse(self) -> Vector:
        """The `error` of a regression."""
        if self.metric != "RMSE":
            raise AttributeError("Classes have no RMSE. Use .error, the share predicted wrongly.")
        return self.error

    @property
    def best(self) -> int:
        """The number of components with the least error."""
        return int(self.components[self.error.argmin()])

    @property
    def one_standard_error(self) -> int:
        """The fewest components whose error is within one standard error of the least."""
        least = self.error.argmin()
        return int(self.components[np.argmax(self.error <= self.error[least] + self.standard_error[least])])

    def _summary(self) -> Summary:
        rows = [[str(h), f"{e:.4g}", f"{s:.2g}"] for h, e, s in zip(self.components, self.error, self.standard_error)]
        return Summary(
            f"{self.n_folds} folds: best with {self.best}, within one standard error with {self.one_standard_error}",
            [["components", self.metric, "standard error"], ["0", f"{self.baseline:.4g}", ""], *rows],
            rank_note(self.reduced, self.n_folds, "folds"),
        )


def cross_validate(
    model: Any,
    X: Any,
    y: Any,
    *,
    folds: Any = None,
    groups: Any = None,
    random_state: int = 0,
    progress: Progress = None,
) -> CrossValidation:
    """Fit `model` once a fold, preprocessing included, and read the smaller models off that fit.

    :param folds: a number (by default 10), "loo" to leave out one row or group at a time, or a list of (training,
        test) indices. Rows are shuffled by `random_state`, and classes are spread evenly over the folds.
    :param groups: a label for each row; rows with the same label stay in one fold.
    """
    if isinstance(model, PCA):
        raise ValueError("PCA predicts no response. To choose its number of components, use count_components(X).")
    full, X, y = full_fit(model, X, y)
    classes = full.kind == "classifier"
    splits = make_folds(folds, len(X), y if classes else None, groups, random_state)
    count = len(full.predict_each(X[:1]))
    predictions = np.zeros((count, *y.shape), y.dtype) if classes else np.full((count, *y.shape), np.nan)
    errors, sizes, reduced = [], [], 0
    for train, test in with_progress(splits, progress):
        fitted = refit(full, X, y, train)
        reduced += fitted.n_components_ < full.n_components_
        each = fitted.predict_each(X[test])
        predictions[:, test] = each = each[np.minimum(np.arange(count), len(each) - 1)]
        errors.append([_error(y[test], guess, classes) for guess in (_blind_guess(y[train], classes), *each)])
        sizes.append(len(test))
    log_rank_loss(reduced, len(splits), "folds")
    error, standard_error = pooled(np.array(errors), np.array(sizes), squared=not classes)
    components = np.arange(full.n_components_ - count, full.n_components_) + 1
    metric = "error rate" if classes else "RMSE"
    return CrossValidation(
        components, metric, error[1:], standard_error[1:], float(error[0]), predictions, len(splits), reduced
    )


def _blind_guess(y: Matrix, classes: bool) -> Any:
    if not classes:
        return y.mean(axis=0)
    labels, counts = np.unique(y, return_counts=True)
    return labels[counts.argmax()]


def _error(y: Matrix, guess: Any, classes: bool) -> float:
    return float(np.mean(y != guess)) if classes else overall_rmse(y, guess)


def overall_rmse(y: Matrix, y_hat: Any) -> float:
    """One RMSE for all the responses together."""
    return float(beyond.rmse(y.ravel(), np.broadcast_to(y_hat, y.shape).ravel()))


def pooled(errors: Matrix, sizes: Vector, squared: bool = True) -> tuple[Vector, Vector]:
    """The error over all folds from one row of errors a fold, and its standard error from their scatter."""
    unit, power = errors.max() or 1.0, 2 if squared else 1
    losses = (errors / unit) ** power
    mean = np.average(losses, axis=0, weights=sizes)
    scatter = np.sqrt(np.average((losses - mean) ** 2, axis=0, weights=sizes) / max(len(sizes) - 1, 1))
    error = mean ** (1 / power)
    slope = np.where(error > 0, power * error ** (power - 1), 1)  # carries the scatter through the square root
    return error * unit, scatter / slope * unit
