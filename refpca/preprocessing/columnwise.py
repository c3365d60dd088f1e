"""Steps that calibrate down the rows: centring, scaling, and filters that drop columns. Missing cells pass through."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import equations as eq
from .._checks import RankError, as_matrix, check_between, column_names, is_whole, refuse_bad_cells
from .._estimator import log
from .._names import default_names, find_columns
from ..equations import beyond
from ..equations.notation import Matrix, Vector
from .moments import Moments, extremes, moments
from .scale_types import calibrate_scale, scale_type
from .step import Chain, Step


def require_variation(varying: Vector) -> int:
    """How many columns vary, which must be some."""
    if not (count := int(np.count_nonzero(varying))):
        raise RankError("Every column of X is constant, so there is no variance to analyse. Give rows that differ.")
    return count


def log_low_variance(count: int, N: int) -> None:
    if count:
        log.warning("Filtered %d of %d columns for zero or very low variance.", count, N)


class ColumnStep(Step):
    invertible = True
    mixes_columns = False

    @property
    def takes_missing(self) -> bool:
        return True

    def _fit(self, X: Matrix, y: None) -> None:
        self._calibrate(X, moments(X, self.header_.names, allow_missing=True))

    def _calibrate(self, X: Matrix, found: Moments) -> None:
        raise NotImplementedError


class Rescaling(ColumnStep):
    origin_: Vector
    divisor_: Vector

    def _apply(self, X: Matrix) -> Matrix:
        return eq.rescale(X, self.origin_, self.divisor_)

    def _invert(self, Z: Matrix) -> Matrix:
        return beyond.unscale(Z, self.origin_, self.divisor_)

    def _pull_back(self, W: Matrix) -> Matrix:
        return W / self.divisor_[:, None]


@dataclass(eq=False, repr=False)
class Center(Rescaling):
    """Subtract each column's calibration mean, `origin_`."""

    def _calibrate(self, X: Matrix, found: Moments) -> None:
        self.origin_, self.divisor_ = found.mean, np.ones(X.shape[1])


@dataclass(eq=False, repr=False)
class Scale(Rescaling):
    """Subtract `origin_` and divide by `divisor_`, calibrated as "sd", "range", "matrix", "tsne" or "none"."""

    scale: str | bool = "sd"

    def _calibrate(self, X: Matrix, found: Moments) -> None:
        kind, varying = scale_type(self.scale), found.varying()
        require_variation(varying)
        self.origin_, self.divisor_ = calibrate_scale(kind, X, found, varying)


class ColumnFilter(ColumnStep):
    """Keeps the columns that `kept_` marks. Its inverse puts the calibration mean in the others."""

    def _calibrate(self, X: Matrix, found: Moments) -> None:
        self.kept_, self.mean_ = self._keep(X, found), found.mean

    def _keep(self, X: Matrix, found: Moments) -> Vector:
        raise NotImplementedError

    @property
    def kept_columns(self) -> Vector:
        return np.flatnonzero(self.kept_)

    def _apply(self, X: Matrix) -> Matrix:
        return X[:, self.kept_]

    def _invert(self, Z: Matrix) -> Matrix:
        X = np.tile(self.mean_, (len(Z), 1))
        X[:, self.kept_] = Z
        return X

    def _pull_back(self, W: Matrix) -> Matrix:
        full = np.zeros((len(self.kept_), W.shape[1]))
        full[self.kept_] = W
        return full


@dataclass(eq=False, repr=False)
class DropLowVariance(ColumnFilter):
    """Drop columns that vary by no more than the rounding of their own values."""

    def _keep(self, X: Matrix, found: Moments) -> Vector:
        require_variation(found.varying())
        return found.varying()

    def report(self) -> None:
        log_low_variance(int((~self.kept_).sum()), len(self.kept_))


@dataclass(eq=False, repr=False)
class DropOutlierColumns(ColumnFilter):
    """Drop columns that hold a calibration value more than `sigmas` standard deviations from their mean."""

    sigmas: float = 4.0

    def _keep(self, X: Matrix, found: Moments) -> Vector:
        reach = np.abs(eq.center(extremes(X), found.mean)).max(axis=0)
        kept = (reach <= check_between(self.sigmas, "sigmas", high=np.inf) * found.sd) | ~found.varying()
        if not kept.any():
            raise RankError(f"Every column holds a {self.sigmas:g}-sigma outlier, so none is left. Raise `sigmas`.")
        return kept

    def report(self) -> None:
        if dropped := int((~self.kept_).sum()):
            log.warning("Dropped %d of %d columns for a %g-sigma outlier.", dropped, len(self.kept_), self.sigmas)


@dataclass(eq=False, repr=False)
class KeepColumns(ColumnFilter):
    """Keep the `columns` given by name, or by index in the raw X, and drop the rest."""

    columns: Sequence[int] | Sequence[str]

    def _indices(self, names: Sequence[str] | None, width: int) -> list[Any]:
        if isinstance(self.columns, str) or not np.iterable(self.columns):
            raise ValueError(f"`columns` must be a list, such as [{self.columns!r}].")
        if all(isinstance(column, str) for column in self.columns):
            return find_columns(map(str, self.columns), names or default_names(width), "X")
        if not all(is_whole(n) and 0 <= int(n) < width for n in self.columns):
            raise ValueError(f"`columns` must hold column names, or indices from 0 to {width - 1}: {self.columns!r}.")
        return list(self.columns)

    def _after(self, earlier: Chain) -> Step:
        return KeepColumns(
            np.flatnonzero(np.isin(earlier.columns, self._indices(earlier.names, earlier.width))).tolist()
        )

    def _keep(self, X: Matrix, found: Moments) -> Vector:
        if not (indices := self._indices(self.header_.names, X.shape[1])):
            raise RankError("KeepColumns leaves no column. Name one that no earlier step drops.")
        return np.isin(np.arange(X.shape[1]), indices)


def scale(X: Any, scale: str | bool = "sd") -> Matrix:
    """sneer's preprocessing in one call: drop the low-variance columns, then scale the rest.

    >>> scale([[1, 10], [2, 30], [3, 50]], "r")
    array([[0. , 0. ],
           [0.5, 0.5],
           [1. , 1. ]])
    """
    names = column_names(X)
    matrix = as_matrix(X, names=names)
    refuse_bad_cells(matrix, names)
    chain = Chain(matrix.shape[1], names)
    scaled = chain.calibrate([DropLowVariance(), Scale(scale)], matrix)
    chain.steps[0].report()
    return scaled
