"""Checking what a plot is given."""

from typing import Any

import numpy as np

from .._checks import as_array, is_whole, refuse_bad_cells
from .._estimator import Estimator
from ..equations.notation import Matrix, Vector


def require(value: Any, kinds: Any, wanted: str) -> Any:
    """`value`, if it is one of `kinds`, and fitted if it is a model."""
    if not isinstance(value, kinds):
        raise ValueError(f"This plot needs {wanted}, but it was given a {type(value).__name__}.")
    if isinstance(value, Estimator):
        value.require_fit()
    return value


def index(value: Any, count: int, name: str) -> int:
    if not is_whole(value) or not -count <= value < count:
        raise ValueError(f"`{name}` is {value!r}. Give an index from 0 to {count - 1}.")
    return int(value) % count


def column(values: Any, count: int | None, name: str, *, numbers: bool = False) -> Vector:
    """A vector of `count` values, or of any length."""
    array = as_array(values, f"`{name}`")
    array = array[:, 0] if array.ndim == 2 and array.shape[1] == 1 else array
    if array.ndim != 1 or not array.size or count not in (None, len(array)):
        raise ValueError(f"`{name}` has shape {array.shape}. Give one column of {count or 'some'} values.")
    if numbers and (array.dtype.kind not in "biuf" or not np.isfinite(array).all()):
        raise ValueError(f"`{name}` holds text, or a missing or infinite value. Give finite numbers.")
    return array.astype(float) if numbers else array


def held_out(test: Any, M: int) -> Vector:
    """Which rows are test rows, from a mask or from indices."""
    mask = np.zeros(M, dtype=bool)
    if test is not None and np.size(test):
        try:
            mask[np.asarray(test)] = True
        except IndexError as error:
            raise ValueError(f"`test` must be a mask of the {M} rows, or indices into them: {error}") from None
    return mask


def taken(model: Any, rows: Matrix, which: Any) -> Matrix:
    """Some of a model's rows. A bad cell among them is named by its place among all the rows."""
    part = np.asarray(rows[which], dtype=float)
    if (np.isinf(part) if model.takes_missing else ~np.isfinite(part)).any():
        refuse_bad_cells(rows, model.header_.names, allow_missing=model.takes_missing)
    return part
