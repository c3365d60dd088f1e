"""Fitting a model again on some of its rows. Every cross-validation and bootstrap runs the loop in `fold_fits`."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar, cast

import numpy as np

from .._checks import Data, Header, RankError, as_matrix
from .._estimator import Estimator
from ..equations.notation import Matrix, Vector
from .pca import PCA

Split = tuple[Vector, Vector]  # the indices of the training rows, and of the test rows
Model = TypeVar("Model", bound=Estimator)


@dataclass
class Fold(Generic[Model]):
    """A `model` fitted to the rows `train`. It is `reduced` if they held fewer components than were asked for."""

    train: Vector
    test: Vector
    model: Model
    reduced: bool


def fold_fits(
    model: Model, X: Matrix, y: Matrix | None, splits: Iterable[Split], header: Header | None = None
) -> Iterator[Fold[Model]]:
    """Fit the settings of `model`, preprocessing included, to the training rows of each split.

    If those rows do not vary, a regression predicts their mean. A PCA has nothing to find, so that split is left out.
    """
    for train, test in splits:
        try:
            fitted, reduced = refit(model, X[train], None if y is None else y[train], header)
        except RankError:
            continue
        except ValueError as error:
            raise ValueError(
                f"The fit to {len(train):,} of the {len(X):,} rows, in one fold or resample, was refused. Row numbers "
                f"in what follows count only those rows. {error}"
            ) from error
        yield Fold(train, test, fitted, reduced)


def refit(model: Model, X: Matrix, y: Matrix | None = None, header: Header | None = None) -> tuple[Model, bool]:
    """A fit with the settings of `model`, or with fewer components if X lacks some, and whether it has fewer."""
    reduced = False
    while True:
        try:
            return model.fitted_copy(X, y, header), reduced
        except RankError as error:
            if error.rank == 0 and isinstance(model, PCA):
                raise
            model, reduced = cast(Model, model.with_components(error.rank)), True


def for_each_size(each: Matrix, count: int) -> Matrix:
    """A fold's predictions with 1 to `count` components. The last is always from the whole of the fold's own model."""
    positions = np.minimum(np.arange(count), len(each) - 1)
    positions[-1] = len(each) - 1
    return each[positions]


@dataclass
class Folds:
    """The splits for a `fold` number for each row, made one at a time so that leave-one-out takes little memory.

    A row with the number -1 is never tested.
    """

    fold: Vector

    def __len__(self) -> int:
        return int(self.fold.max()) + 1

    def __iter__(self) -> Iterator[Split]:
        return ((np.flatnonzero(self.fold != k), np.flatnonzero(self.fold == k)) for k in range(len(self)))


def repeated_rows(X: Data) -> Vector:
    """A group number for each row, shared by identical rows. As `groups`, it stops a row from testing its own copy."""
    seen: dict[bytes, int] = {}
    return np.array([seen.setdefault((row + 0.0).tobytes(), len(seen)) for row in as_matrix(X)])
