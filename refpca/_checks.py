"""The one input gate: whatever the user passes becomes an array of real numbers, or a message that says why not."""

import numbers
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ._blocks import row_blocks
from ._names import default_names, find_columns, listing
from .equations.notation import Matrix, Vector

Data: TypeAlias = ArrayLike  # what a user passes: an array, nested lists, a data frame or a Table
Names = Sequence[str] | None
ROUNDING = 16 * np.finfo(float).eps  # a spread this small beside the values themselves is rounding error
MISSING_REMEDY = 'Drop or fill it. Only a PCA or PCR that was fitted with `solver="nipals"` skips missing cells.'


class Header(NamedTuple):
    """What a model remembers about the columns of its training table, so that it can find them in a new one."""

    width: int
    names: list[str] | None = None
    indicators: dict[str, list[str]] | None = None  # the levels of each text column that became 0/1 variables
    row_names_column: str | None = None

    @property
    def labels(self) -> list[str]:
        """The names, or x1, x2, ... if there are none."""
        return self.names or default_names(self.width)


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


def column_names(X: Any) -> list[str] | None:
    """The column labels of a data frame or table, or the labels of a series that is one row."""
    labels = getattr(X, "columns", None)
    if labels is None and getattr(X, "ndim", 0) == 1:
        labels = getattr(X, "index", None)
    return None if labels is None else list(map(str, labels.tolist() if hasattr(labels, "tolist") else labels))


def column_place(n: Any, names: Names) -> str:
    return f"column {n + 1}" + (f" ({names[n]!r})" if names is not None else "")


def cell_place(m: int, n: int, names: Names) -> str:
    return f"row {m + 1}, {column_place(n, names)}, which is index [{m}, {n}]"


def as_array(X: Any, what: str) -> Matrix:
    """X as an array of any shape and type, with NaN for its masked cells."""
    if hasattr(X, "toarray"):
        raise ValueError(f"{what} is a sparse matrix, which centring would fill. Pass {what}.toarray().")
    try:
        if type(X) is np.ndarray:
            return X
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


def as_matrix(X: Any, what: str = "X", names: Names = None) -> Matrix:
    """X as a matrix of real numbers, not copied and in its own dtype. NaN is left for `refuse_bad_cells`."""
    array = as_array(X, what)
    if array.ndim != 2:
        raise ValueError(
            f"{what} must be a table with one sample a row, but it has shape {array.shape}. Reshape your data: "
            "reshape(-1, 1) for one variable, or reshape(len(X), -1) for a stack of images."
        )
    if array.size == 0:
        lacking = "no rows" if len(array) == 0 else "no columns"
        raise ValueError(f"{what} has {lacking} (shape {array.shape}). Check how it was read or filtered.")
    return array if array.dtype.kind in "biuf" else _real_cells(array, what, names)


def is_missing(cell: Any) -> bool:
    return cell is None or type(cell).__name__ in ("NAType", "NaTType") or cell != cell


def _real_cells(array: Matrix, what: str, names: Names) -> Matrix:
    if array.dtype.kind == "c":
        m, n = np.unravel_index(np.argmax(array.imag != 0), array.shape)
        raise ValueError(
            f"Complex data not supported: {what} holds {array[m, n]} at {cell_place(int(m), int(n), names)}. "
            "Pass its real part or its magnitude."
        )
    kinds = set(map(type, array.flat))
    real = {kind for kind in kinds if issubclass(kind, numbers.Real | np.bool_) or kind.__name__ == "Decimal"}
    if kinds == real:
        return array.astype(float)
    odd = np.array([type(cell) not in real for cell in array.flat]).reshape(array.shape)
    for m, n in np.argwhere(odd):
        if not is_missing(array[m, n]):
            raise ValueError(
                f"{what} holds {str(array[m, n])!r} at {cell_place(m, n, names)}: a {type(array[m, n]).__name__}, not "
                "a real number. Correct the cell, or leave out columns of text, dates and labels."
            )
    return np.where(odd, np.nan, array).astype(float)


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


def one_for_each_row(values: Any, M: int, what: str) -> Matrix:
    """`values` as an array that is as long as X."""
    if values is None:
        raise ValueError(f"This model requires {what} to be passed, but the target {what} is None.")
    array = as_array(values, what)
    if array.ndim == 0 or len(array) != M:
        count = len(array) if array.ndim else 1
        raise ValueError(f"X has {M} rows but {what} has {count}: unequal lengths. Give one value for each row of X.")
    return array


def as_response(y: Any, M: int) -> Matrix:
    """One response (M,) or several (M, K), as finite floats."""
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


def in_order(y: Any, names: Names) -> Any:
    """Several responses in the order of `names`, if both have names."""
    if names is None or len(names) < 2 or getattr(y, "columns", None) is None:
        return y
    return as_array(y, "y")[:, find_columns(names, column_names(y) or [], "y")]


def check_same_kind(true: Vector, predicted: Vector) -> None:
    if (true.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("One list of classes is text and the other is numbers. Spell the classes alike.")


def as_labels(labels: Any, M: int, what: str = "y") -> Vector:
    """One class or group for each row: all numbers, or all text."""
    array = one_for_each_row(labels, M, what)
    if array.size != M:
        raise ValueError(f"{what} must hold one label for each row, but it has shape {array.shape}. Pass one column.")
    cells = array.ravel().tolist()
    for m in (m for m, cell in enumerate(cells) if is_missing(cell) or cell == ""):
        raise ValueError(f"{what} has a missing label (NaN or empty) in row {m + 1} (index {m}). Drop that row.")
    plain = np.array(cells)
    return plain if plain.dtype.kind in "biuf" else plain.astype(str)


def is_whole(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def check_whole(value: Any, name: str, least: int = 1) -> int:
    if not is_whole(value) or value < least:
        raise ValueError(f"`{name}` must be a whole number, {least} or more, but it is {value!r}.")
    return int(value)


def check_between(value: Any, name: str, low: float = 0, high: float = 1) -> float:
    if not isinstance(value, numbers.Real) or isinstance(value, bool) or not low < float(value) < high:
        bounds = f"between {low} and {high}" if high < np.inf else f"above {low}"
        raise ValueError(f"`{name}` must be a number {bounds}, but it is {value!r}.")
    return float(value)


def check_choice(value: Any, name: str, choices: Collection[Any]) -> None:
    if not isinstance(value, str | bool | np.bool_) or value not in choices:
        raise ValueError(f"`{name}` is {value!r}. Choose from {listing(choices)}.")


def check_components(chosen: Any, available: int, name: str) -> list[int]:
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
