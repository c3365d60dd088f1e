"""Finding a model's columns in a new table, and giving results back in that table's own form."""

from dataclasses import replace
from typing import Any

import numpy as np

from ._checks import Data, Header, NamedTable, as_array, as_matrix, column_names, column_types, is_missing, refuse_times
from ._indicators import indicator_matrix, indicator_names
from ._names import label_text, match_columns
from .equations.notation import Matrix


def matched_rows(X: Data, header: Header, model: str, what: str = "X") -> Matrix:
    """X as a matrix with the header's columns, picked by name when both have names."""
    names, width = header.names, header.width
    table = _with_indicators(X, header)
    given, types, array = column_names(table), column_types(table), as_array(table, what)
    if array.ndim == 1:
        is_column = width == 1 and (given is None or names is None or names[0] not in given)
        array, given = (array[:, None], None) if is_column else (array[None, :], given)
    if names is not None and given is not None and given != names and array.ndim == 2:
        positions = match_columns(names, given, "The new data" if what == "X" else what)
        array, given, types = array[:, positions], names, types and [types[n] for n in positions]
    refuse_times(types, given, what)
    matrix = as_matrix(array, what, names if array.shape[-1:] == (width,) else None)
    if matrix.shape[1] != width:
        raise ValueError(
            f"{what} has {matrix.shape[1]} features, but {model} is expecting {width} features as input. "
            "Give the same columns as the fit had, with one sample a row."
        )
    return matrix


def in_form_of(X: Any, values: Matrix, header: Header) -> Any:
    """New `values` for the header's columns of X: in X's order, and as a data frame or Table if X is one."""
    X = _with_indicators(X, header)
    names = column_names(X)
    if names is not None and header.names is not None and names != header.names and values.shape[1] <= len(names):
        positions = np.array(match_columns(header.names, names, "X"))
        values, kept = values[:, np.argsort(positions)], np.sort(positions).tolist()
    else:
        kept = list(range(values.shape[1]))
    if isinstance(X, NamedTable):
        return replace(X, values=values, columns=names and [names[n] for n in kept])  # type: ignore[type-var]
    if hasattr(X, "columns") and hasattr(X, "index"):  # pandas
        return type(X)(values, index=X.index, columns=X.columns[kept])
    if hasattr(X, "schema"):  # polars
        return type(X)(values, schema=[X.columns[n] for n in kept], orient="row")
    return values


def _with_indicators(X: Any, header: Header) -> Any:
    """X with the 0/1 variables that the training table made from its columns of text."""
    if header.indicators and isinstance(X, NamedTable):
        return X.with_indicators(header.indicators)
    for name, levels in (header.indicators or {}).items():
        if name in getattr(X, "columns", ()):
            text = np.array(["" if is_missing(cell) else label_text(cell).strip() for cell in X[name]])
            made = dict(zip(indicator_names(name, levels), indicator_matrix(name, text, levels).T))
            X = X.assign(**made) if hasattr(X, "assign") else X.with_columns(**made)  # pandas, or else polars
    return X
