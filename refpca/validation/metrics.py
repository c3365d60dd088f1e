"""Errors of predictions, with their input checked."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .._checks import as_labels, as_response, check_same_kind, column_names, in_order
from .._display import Displayed, Summary
from .._names import label_text
from ..equations import beyond
from ..equations.notation import Matrix, Vector


def rmse(measured: Any, predicted: Any) -> Any:
    """Root mean squared error: a number, or one for each response.

    >>> float(rmse([1, 2, 3, 4], [1, 2, 3, 8]))
    2.0
    """
    return beyond.rmse(*_paired(measured, predicted))


def r2(measured: Any, predicted: Any) -> Any:
    """The share of the measured variance that is predicted: a number, or one for each response."""
    y, y_hat = _paired(measured, predicted)
    if not np.ptp(y, axis=0).all():
        raise ValueError("The measured response is constant, so R² is not defined. Use rmse.")
    return beyond.r_squared(y, y_hat)


def _paired(measured: Any, predicted: Any) -> tuple[Matrix, Matrix]:
    if np.ndim(measured) == 0 or np.ndim(predicted) == 0:
        raise ValueError("Give the measured and the predicted values as lists, one value for each row.")
    predicted = in_order(predicted, column_names(measured) if hasattr(measured, "columns") else None)
    y, y_hat = as_response(measured, len(measured)), as_response(predicted, len(predicted))
    if len(y) != len(y_hat) or y.size != y_hat.size:
        raise ValueError(f"Measured values have shape {y.shape} but predicted ones {y_hat.shape}. Give equal lengths.")
    return y, y_hat.reshape(y.shape)


@dataclass(eq=False, repr=False)
class Confusion(Displayed):
    """`counts[i, j]` rows of class `classes[i]` were predicted to be of class `classes[j]`."""

    classes: Vector
    counts: Matrix

    @property
    def accuracy(self) -> float:
        """The share of rows predicted rightly."""
        return float(np.trace(self.counts) / self.counts.sum())

    @property
    def names(self) -> list[str]:
        """The classes as text."""
        return [label_text(label) for label in self.classes.tolist()]

    def _summary(self) -> Summary:
        rows = [[name, *map(str, counts)] for name, counts in zip(self.names, self.counts)]
        title = f"{np.trace(self.counts)} of {self.counts.sum()} right ({self.accuracy:.1%})"
        return Summary(title, [["true \\ predicted", *self.names], *rows])


def confusion_matrix(true: Any, predicted: Any) -> Confusion:
    """Count the rows by true and predicted class."""
    if len(true) != len(predicted):
        raise ValueError(f"There are {len(true)} true classes but {len(predicted)} predicted. Give equal lengths.")
    both = as_labels(true, len(true), "true"), as_labels(predicted, len(true), "predicted")
    check_same_kind(*both)
    classes, codes = np.unique(np.concatenate(both), return_inverse=True)
    if len(classes) > 1000:
        raise ValueError(f"There are {len(classes):,} distinct values, so these are not classes. Use rmse.")
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
    return Confusion(classes, counts)
