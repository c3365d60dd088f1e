"""The one input gate: whatever the user passes becomes an array of real numbers, or a message that says why not."""

import numbers
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from ._blocks import row_blocks
from ._names import default_names, find_columns
from .equations.notation import Matrix, Vector

Data: TypeAlias = ArrayLike  # what a user passes: an array, nested lists, a data frame or a Table
Names = Sequence[str] | None
ROUNDING = 16 * float(np.finfo(float).eps)  # a spread this small beside the values themselves is rounding error
Wanted = int | float | None  # a number of components, a share of the variance, or all that there are
MISSING_REMEDY = "Drop that row, or fit the model with `steps=[FillMissing()]`, which fills such cells."
FIRST_LOOK = 8  # rows, which are enough to tell most columns apart
_SHORT_FLOATS = {"float32": float(np.finfo(np.float32).eps), "float16": float(np.finfo(np.float16).eps)}
_TIME_TYPES = ("date", "time", "duration", "period")  # how pandas' and polars' names for such types start


class Header(NamedTuple):
    """What is known about the columns of a training table, besides their values."""

    width: int
    names: list[str] | None = None
    indicators: dict[str, list[str]] | None = None  # the levels of each text column that became 0/1 variables
    row_names_column: str | None = None
    epsilon: Vector | float = ROUNDING  # the rounding error of each column's type, as a share of the value
    inherited_rounding: Vector | float = 0.0  # the rounding error that each column carries from before the steps

    @property
    def labels(self) -> list[str]:
        """The names, or x1, x2, ... if there are none."""
        return self.names or default_names(self.width)


class NamedTable:
    """What the gate knows of `Table`, which lives on a higher floor and extends this."""

    values: Matrix
    columns: list[str] | None
    row_names: list[str] | None
    row_names_column: str | None
    indicators: dict[str, list[str]]

    @property
    def variable_names(self) -> list[str]:
        raise NotImplementedError

    def with_indicators(self, levels: Mapping[str, Sequence[str]]) -> "NamedTable":
        raise NotImplementedError


class RankError(ValueError):
    """More components were asked for than the data holds."""

    def __init__(self, message: str, rank: int = 0) -> None:
        super().__init__(message)
        self.rank = rank


def too_many_components(asked: int, rank: int) -> RankError:
    if rank == 0:
        return RankError("X varies by no more than the rounding of its values. Give rows that differ.")
    return RankError(
        f"{asked} components were asked for, but the preprocessed data has rank {rank}: any more would be rounding "
        f"error. Use `n_components={rank}` or fewer.",
        rank,
    )


def training_table(X: Data) -> tuple[Matrix, Header]:
    """X as a matrix, and what it says about its columns."""
    if isinstance(X, NamedTable):
        matrix = as_matrix(X.values, names=X.columns)
        header = Header(matrix.shape[1], X.columns, X.indicators or None, X.row_names_column, type_epsilon(matrix))
    elif type(X) is np.ndarray:
        matrix = as_matrix(X)
        header = Header(matrix.shape[1], epsilon=type_epsilon(matrix))
    else:
        matrix, header = _from_frame_or_lists(X)
    if np.isnan(matrix[0]).any():  # no way of handling missing cells can help a column that has nothing else
        refuse_empty_columns(~np.isnan(matrix), header.names)
    return matrix, header


def _from_frame_or_lists(X: Data) -> tuple[Matrix, Header]:
    names, types = column_names(X), column_types(X)
    refuse_times(types, names, "X")
    matrix = as_matrix(X, names=names)
    # A data frame becomes one array of its widest type, but its shorter floats are no more exact for that.
    epsilon = np.array([_SHORT_FLOATS.get(name, ROUNDING) for name in types]) if types else type_epsilon(matrix)
    return matrix, Header(matrix.shape[1], names, epsilon=epsilon)


def type_epsilon(X: Matrix) -> float:
    """The rounding error of X's type, as a share of the value."""
    return ROUNDING if X.dtype == float else _SHORT_FLOATS.get(X.dtype.name, ROUNDING)


def column_types(X: object) -> list[str]:
    """The names of the types of a data frame's columns, in lower case. Anything else has none."""
    types = getattr(X, "dtypes", ()) if hasattr(X, "columns") else ()
    named = {kind: str(kind).lower() for kind in set(types)}  # str() is slow, and a wide frame has few distinct types
    return [named[kind] for kind in types]


def refuse_times(types: Sequence[str], names: Names, what: str) -> None:
    """A data frame would turn its dates into huge numbers without a word."""
    for n in (n for n, name in enumerate(types) if name.startswith(_TIME_TYPES)):
        raise ValueError(
            f"{what} holds dates or times in {column_place(n, names)}, not real numbers. "
            "Leave that column out, or turn it into a number, such as days since the start."
        )


def column_names(X: object) -> list[str] | None:
    """The column labels of a data frame or table, or the labels of a series that is one row."""
    labels = getattr(X, "columns", None)
    if labels is None and getattr(X, "ndim", 0) == 1:
        labels = getattr(X, "index", None)
    return None if labels is None else list(map(str, labels.tolist() if hasattr(labels, "tolist") else labels))


def column_place(n: int | np.integer, names: Names) -> str:
    return f"column {n + 1}" + (f" ({names[int(n)]!r})" if names is not None else "")


def cell_place(m: int, n: int, names: Names) -> str:
    return f"row {m + 1}, {column_place(n, names)}, which is index [{m}, {n}]"


def as_array(X: Any, what: str) -> Matrix:
    """X as an array of any shape and type, with NaN for its masked cells."""
    if isinstance(X, NamedTable):
        X = X.values
    if type(X) is np.ndarray:
        return X
    if hasattr(X, "toarray"):
        raise ValueError(f"{what} is a sparse matrix, which centring would fill. Pass {what}.toarray().")
    try:
        listed = isinstance(X, list | tuple)
        if any(isinstance(part, np.ma.MaskedArray) for part in (X if listed else [X])):
            masked = np.ma.array(X)
            return np.where(masked.mask, np.nan, masked.data if masked.dtype.kind in "biufc" else masked.astype(object))
        array = np.asarray(X)
        # NumPy turns a whole list into text for one word; keep the numbers, so that the word can be found.
        return np.array(X, dtype=object) if listed and array.dtype.kind in "US" else array
    except ValueError:
        lengths = [len(row) if hasattr(row, "__len__") else 1 for row in X]
        m = next((m for m, length in enumerate(lengths) if length != lengths[0]), None)
        cause = "some cells hold lists" if m is None else f"row {m + 1} has {lengths[m]} values, and row 1 {lengths[0]}"
        raise ValueError(f"{what} is not rectangular: {cause}. Give one number for each row and column.") from None


def as_matrix(X: object, what: str = "X", names: Names = None) -> Matrix:
    """X as a matrix of real numbers, not copied and in its own dtype. NaN is left for `refuse_bad_cells`."""
    array = X if type(X) is np.ndarray else as_array(X, what)
    if array.ndim != 2:
        raise ValueError(
            f"{what} must be a table with one sample a row, but it has shape {array.shape}. Reshape your data: "
            "reshape(-1, 1) for one variable, or reshape(len(X), -1) for a stack of images."
        )
    if array.size == 0:
        lacking = "no rows" if len(array) == 0 else "no columns"
        raise ValueError(f"{what} has {lacking} (shape {array.shape}). Check how it was read or filtered.")
    return array if array.dtype.kind in "biuf" else _real_cells(array, what, names)


def is_missing(cell: object) -> bool:
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return True
    return isinstance(cell, numbers.Number | np.generic) and bool(cell != cell)


def _real_cells(array: Matrix, what: str, names: Names) -> Matrix:
    if array.dtype.kind == "c":
        m, n = np.unravel_index(np.argmax(array.imag != 0), array.shape)
        raise ValueError(
            f"Complex data not supported: {what} holds {array[m, n]} at {cell_place(int(m), int(n), names)}. "
            "Pass its real part or its magnitude."
        )
    kinds = set(map(type, array.flat))
    real = {kind for kind in kinds if issubclass(kind, numbers.Real | np.bool_) or kind.__name__ == "Decimal"}
    real.discard(np.timedelta64)  # NumPy counts it among the integers, and makes NaT a huge one
    if kinds == real:
        return array.astype(float)
    odd = np.array([type(cell) not in real for cell in array.flat]).reshape(array.shape)
    for m, n in np.argwhere(odd):
        if not is_missing(array[m, n]):
            raise ValueError(
                f"{what} holds {str(array[m, n])[:40]!r} at {cell_place(m, n, names)}: a "
                f"{type(array[m, n]).__name__}, not a real number. Give one number in each cell, and leave out columns "
                "of text, dates and labels."
            )
    return np.where(odd, np.nan, array.astype(object)).astype(float)


def refuse_bad_cells(
    X: Matrix, names: Names = None, *, what: str = "X", allow_missing: bool = False, remedy: str = MISSING_REMEDY
) -> None:
    """Raise at the first cell that is infinite, or missing when that is not allowed."""
    for rows, block in row_blocks(X) if X.dtype.kind == "f" else ():
        good = ~np.isinf(block) if allow_missing else np.isfinite(block)
        if not good.all():
            m, n = np.argwhere(~good)[0]
            place = cell_place(rows.start + m, n, names)
            if np.isnan(block[m, n]):
                raise ValueError(f"{what} has a missing value (NaN, empty or masked) at {place}. {remedy}")
            raise ValueError(f"{what} has an infinite value at {place}. Correct the cell or drop its row.")


def has_missing(X: Matrix) -> bool:
    return bool(np.isnan(X.min()))


def refuse_empty_rows(observed: Matrix) -> None:
    if not (seen := observed.any(axis=1)).all():
        m = seen.argmin()
        raise ValueError(f"Every cell that is used is missing in row {m + 1} (index {m}) of X. Drop that row.")


def refuse_empty_columns(observed: Matrix, names: Names) -> None:
    if not (seen := observed.any(axis=0)).all():
        raise ValueError(f"Every cell is missing in {column_place(seen.argmin(), names)} of X. Drop that column.")


def refuse_reordered_rows(X: object, values: object, what: str = "y") -> None:
    """Rows are paired by position. Two pandas indexes that would pair them otherwise leave that in doubt."""
    ours, theirs = getattr(X, "index", None), getattr(values, "index", None)
    if ours is None or theirs is None or not (hasattr(ours, "equals") and hasattr(theirs, "equals")):
        return
    if len(ours) == len(theirs) and not ours.equals(theirs) and set(ours) == set(theirs):
        raise ValueError(
            f"X and {what} have the same row labels in different orders, so it is not clear which rows belong "
            f"together. To pair them by label, pass {what}.loc[X.index]; by position, {what}.to_numpy()."
        )


def refuse_response_in_table(X: object, matrix: Matrix, y: Matrix) -> None:
    """A response that is also a predictor predicts itself perfectly, and means nothing."""
    names = X.variable_names if isinstance(X, NamedTable) else column_names(X)
    if names is None or y.dtype.kind not in "biuf":
        return
    for response in y.reshape(len(y), -1).T:
        alike = np.flatnonzero((matrix[:FIRST_LOOK] == response[:FIRST_LOOK, None]).all(axis=0))
        for name in (names[n] for n in alike if np.array_equal(matrix[:, n], response)):
            raise ValueError(
                f"The response is also among the predictors: column {name!r} of X equals y, so it would predict "
                f'itself. Read the table with `label="{name}"`, or drop that column from X.'
            )


def one_for_each_row(values: object, M: int, what: str) -> Matrix:
    """`values` as an array that is as long as X."""
    if values is None:
        raise ValueError(f"This model requires {what} to be passed, but the target {what} is None.")
    array = as_array(values, what)
    if array.ndim == 0 or len(array) != M:
        count = len(array) if array.ndim else 1
        raise ValueError(f"X has {M} rows but {what} has {count}: unequal lengths. Give one value for each row of X.")
    return array


def as_response(y: object, M: int) -> Matrix:
    """One response (M,) or several (M, K), as finite floats."""
    refuse_times(column_types(y), column_names(y), "The response y")
    array = one_for_each_row(y, M, "y")
    if any(isinstance(cell, str) for cell in array[:1].flat):
        raise ValueError(
            f"y holds text ({str(array.flat[0])!r} in row 1), and a regression needs numbers. "
            "To predict classes, wrap the model: Classifier(PLS(2))."
        )
    names = column_names(y) if array.ndim == 2 else None
    Y = as_matrix(array[:, None] if array.ndim == 1 else array, "The response y", names)
    refuse_bad_cells(Y, names, what="The response y", remedy="Drop that row.")
    return Y.astype(float).reshape(array.shape)


def in_order(y: Data, names: Names) -> Data:
    """Several responses in the order of `names`, if both have names."""
    if names is None or len(names) < 2 or getattr(y, "columns", None) is None:
        return y
    return as_array(y, "y")[:, find_columns(names, column_names(y) or [], "y")]


def check_same_kind(true: Vector, predicted: Vector) -> None:
    if (true.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("One list of classes is text and the other is numbers. Spell the classes alike.")


def as_labels(labels: object, M: int, what: str = "y") -> Vector:
    """One class or group for each row: all numbers, or all text."""
    array = one_for_each_row(labels, M, what)
    if array.size != M:
        raise ValueError(f"{what} must hold one label for each row, but it has shape {array.shape}. Pass one column.")
    cells = array.ravel().tolist()
    for m in (m for m, cell in enumerate(cells) if is_missing(cell) or cell == ""):
        raise ValueError(f"{what} has a missing label (NaN or empty) in row {m + 1} (index {m}). Drop that row.")
    plain = np.array(cells)
    return plain if plain.dtype.kind in "biuf" else plain.astype(str)


def is_whole(value: object) -> TypeGuard[int]:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def check_whole(value: object, name: str, least: int = 1) -> int:
    if not is_whole(value) or value < least:
        raise ValueError(f"`{name}` must be a whole number, {least} or more, but it is {value!r}.")
    return int(value)


def check_between(value: object, name: str, low: float = 0, high: float = 1) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool) or not low < float(value) < high:
        bounds = f"between {low} and {high}" if high < np.inf else f"above {low}"
        raise ValueError(f"`{name}` must be a number {bounds}, but it is {value!r}.")
    return float(value)


def check_choice(value: object, name: str, choices: Collection[object]) -> None:
    if not isinstance(value, str | bool | np.bool_) or value not in choices:
        raise ValueError(f"`{name}` is {value!r}. Choose from {', '.join(map(repr, choices))}.")


def check_wanted(n_components: object) -> Wanted:
    if n_components is None:
        return None
    if is_whole(n_components) and n_components >= 1:
        return int(n_components)
    if isinstance(n_components, float | np.floating) and 0 < n_components < 1:
        return float(n_components)
    raise ValueError(
        f"`n_components` is {n_components!r}. Give a whole number (components start at 1), a share of the variance "
        "between 0 and 1 such as 0.95, or nothing for all of them."
    )


def check_enough(found: int, wanted: Wanted) -> None:
    """Refuse a request for more components than the data holds."""
    fewest = wanted if isinstance(wanted, int) else 1
    if found < fewest:
        raise too_many_components(fewest, found)


def check_components(chosen: Iterable[int], available: int, name: str) -> list[int]:
    """A list of component numbers, each from 1 to `available`."""
    if not np.iterable(chosen) or isinstance(chosen, str):
        raise ValueError(f"`{name}` must list component numbers, such as [1, 3], but it is {chosen!r}.")
    checked = []
    for a in chosen:
        if not is_whole(a) or a < 1:
            raise ValueError(f"`{name}` holds {a}, but component numbers are whole and start at 1: PC1 is 1.")
        if a > available:
            raise ValueError(f"`{name}` holds {a}, but the model has {available} components. Fit it with more.")
        checked.append(int(a))
    return checked
